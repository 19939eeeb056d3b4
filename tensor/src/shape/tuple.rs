use super::dim::Length;
use super::nested::{Deeper, Depth, Flat};
use super::{Broadcast, Dim, Name, Pattern, ShapeError};
use std::fmt::Debug;
use std::hash::Hash;

pub(crate) const MAX_RANK: usize = 8;

/// A tuple of up to eight [`Dim`]s. Write the type with [`Shape!`](macro@crate::Shape) and a value
/// with [`shape!`](crate::shape!).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    note = "a shape has up to eight axes, and is written like `Shape![2, N, dyn Batch]`"
)]
pub trait Shape:
    Dims
    + Copy
    + Eq
    + Hash
    + Debug
    + Send
    + Sync
    + 'static
    + Broadcast<Self, Output = Self>
    + Broadcast<(), Output = Self>
{
    /// The number of axes.
    const RANK: usize;

    /// `[usize; RANK]`: a position in a tensor, or its lengths.
    type Index: Copy + Default + Debug + Eq + Hash + Send + Sync + AsRef<[usize]> + AsMut<[usize]>;

    /// `[isize; RANK]`: how many cells apart the neighbours along each axis lie.
    type Strides: Copy + Default + Debug + Eq + Hash + Send + Sync + AsRef<[isize]> + AsMut<[isize]>;

    /// The length of each axis.
    ///
    /// ```
    /// use tensor::prelude::*;
    ///
    /// assert_eq!(shape![2, One, _ = 5].sizes(), [2, 1, 5]);
    /// ```
    fn sizes(self) -> Self::Index;
}

/// The working half of [`Shape`].
pub trait Dims: Sized {
    /// Each length that is known at compile time.
    const LENGTHS: &'static [Option<usize>];
    /// The type's only value, if every length is static.
    const STATIC: Option<Self>;
    /// The number of cells, if every length is static and [`checked_count`] accepts them.
    const COUNT: Option<usize> = static_count(Self::LENGTHS);
    /// Which axes are `One`.
    const STRETCHES: &'static [bool];
    /// Gives the name of each axis that has one.
    const NAMES: &'static [fn() -> Option<Name>];

    /// The names of the run-time axes, in order, as `(First, (Second, ()))`.
    type Names;
    type Depth: Depth;
    /// An array with an item for each axis.
    type PerAxis<T>;

    fn per_axis<T>(item: impl FnMut(usize) -> T) -> Self::PerAxis<T>;

    /// The shape with these lengths, if its rank and its static lengths agree with them.
    fn with_sizes(sizes: &[usize]) -> Option<Self>;
}

/// The shape has the same run-time axes as `R`, in the same order, so it can be reshaped to it.
#[diagnostic::on_unimplemented(
    message = "cannot reshape `{Self}` to `{R}`: their run-time axes differ",
    label = "each run-time axis must stay, with its name and in its order",
    note = "`reshape_to(shape![..])` makes any shape, and checks it at run time",
    note = "`concat`, `pad` and `slice` give a `Dyn` with no name: `into_dyn::<AXIS, Name>()` names it"
)]
pub trait Reshape<R>: Shape {}

#[diagnostic::do_not_recommend]
impl<S: Shape, R: Shape> Reshape<R> for S where S::Names: Same<R::Names> {}

/// Equality as a bound. Unlike `Assoc = T`, its failure can be reported in our words.
pub trait Same<T> {}

impl<T> Same<T> for T {}

/// The number of cells in the axes before `axes`, in those, and in the ones after.
#[inline]
pub(crate) fn around(sizes: &[usize], axes: std::ops::Range<usize>) -> [usize; 3] {
    [
        &sizes[..axes.start],
        &sizes[axes.clone()],
        &sizes[axes.end..],
    ]
    .map(count)
}

/// The number of cells, of a shape that [`checked_count`] has accepted.
#[inline(always)]
pub(crate) fn count(sizes: &[usize]) -> usize {
    // Only the other lengths of an empty shape can overflow, and its product still ends as zero.
    let mut count = 1usize;
    for &size in sizes {
        count = count.wrapping_mul(size);
    }
    count
}

/// The number of cells, if it and each length fit an `isize`.
#[inline]
pub(crate) fn checked_count(sizes: &[usize]) -> Option<usize> {
    let (mut count, mut longest) = (1usize, 0);
    for &size in sizes {
        // Saturating lets a zero on a later axis bring the product back.
        count = count.saturating_mul(size);
        longest = longest.max(size);
    }
    (count.max(longest) <= isize::MAX as usize).then_some(count)
}

const fn static_count(mut lengths: &[Option<usize>]) -> Option<usize> {
    let mut count = 1usize;
    while let [length, rest @ ..] = lengths {
        match *length {
            Some(size) if size <= isize::MAX as usize => count = count.saturating_mul(size),
            _ => return None,
        }
        lengths = rest;
    }
    if count <= isize::MAX as usize {
        Some(count)
    } else {
        None
    }
}

/// The shape with these lengths, which the caller has derived from a shape of the right type.
#[inline(always)]
pub(crate) fn from_sizes<S: Shape>(sizes: &[usize]) -> S {
    S::with_sizes(sizes).expect("the lengths follow from the shape's type")
}

/// The static lengths, and 0 for each run-time one.
pub(crate) fn least_sizes<S: Shape>() -> S::Index {
    let mut sizes = S::Index::default();
    for (size, length) in sizes.as_mut().iter_mut().zip(S::LENGTHS) {
        *size = length.unwrap_or(0);
    }
    sizes
}

/// The shape with lengths that come from outside. Axes of one name must have one length.
pub(crate) fn fit<S: Shape>(sizes: &[usize]) -> Result<S, ShapeError> {
    match S::with_sizes(sizes) {
        Some(shape) if names_agree(S::NAMES, sizes) => Ok(shape),
        _ => Err(ShapeError::new(
            "wrong shape",
            Pattern::of::<S>(),
            format!("{sizes:?}"),
        )),
    }
}

fn names_agree(names: &[fn() -> Option<Name>], sizes: &[usize]) -> bool {
    let named = || {
        names
            .iter()
            .zip(sizes)
            .filter_map(|(name, size)| Some((name()?.id, size)))
    };
    named().all(|(id, size)| named().all(|other| other.0 != id || other.1 == size))
}

/// Calls `$each!` once for each rank from 1 to 8, with a type name and a const name for each axis.
macro_rules! ranks {
    ($each:ident) => {
        $each!(D0 A0);
        $each!(D0 A0 D1 A1);
        $each!(D0 A0 D1 A1 D2 A2);
        $each!(D0 A0 D1 A1 D2 A2 D3 A3);
        $each!(D0 A0 D1 A1 D2 A2 D3 A3 D4 A4);
        $each!(D0 A0 D1 A1 D2 A2 D3 A3 D4 A4 D5 A5);
        $each!(D0 A0 D1 A1 D2 A2 D3 A3 D4 A4 D5 A5 D6 A6);
        $each!(D0 A0 D1 A1 D2 A2 D3 A3 D4 A4 D5 A5 D6 A6 D7 A7);
    };
}
pub(crate) use ranks;

macro_rules! rank {
    ($($D:ident)*) => { <[&str]>::len(&[$(stringify!($D)),*]) };
}
pub(super) use rank;

macro_rules! names {
    () => { () };
    ($D:ident $($rest:ident)*) => { <$D as Length>::Names<names!($($rest)*)> };
}

macro_rules! depth {
    () => { Flat };
    ($D:ident $($rest:ident)*) => { Deeper<depth!($($rest)*)> };
}

/// `[T; RANK]`: an item for each axis of `S`.
pub type PerAxis<S, T> = <S as Dims>::PerAxis<T>;

/// `shape` with another length at `axis`, or without that axis if `O` has one fewer.
#[inline]
pub(crate) fn resized<S: Shape, O: Shape>(shape: S, axis: usize, len: usize) -> O {
    let mut sizes = shape.sizes();
    sizes.as_mut()[axis] = len;
    if O::RANK < S::RANK {
        sizes.as_mut().copy_within(axis + 1.., axis);
    }
    from_sizes(&sizes.as_ref()[..O::RANK])
}

macro_rules! shape_of {
    ($($D:ident $size:ident)*) => {
        #[allow(non_snake_case)]
        #[diagnostic::do_not_recommend]
        impl<$($D: Dim),*> Shape for ($($D,)*) {
            const RANK: usize = rank!($($D)*);
            type Index = [usize; rank!($($D)*)];
            type Strides = [isize; rank!($($D)*)];

            #[inline(always)]
            fn sizes(self) -> Self::Index {
                let ($($D,)*) = self;
                [$($D.size()),*]
            }
        }

        #[allow(non_snake_case)]
        impl<$($D: Dim),*> Dims for ($($D,)*) {
            const LENGTHS: &'static [Option<usize>] = &[$($D::LENGTH),*];
            const STATIC: Option<Self> = if true $(&& $D::STATIC.is_some())* {
                Some(($($D::STATIC.unwrap(),)*))
            } else {
                None
            };
            const STRETCHES: &'static [bool] = &[$($D::STRETCHES),*];
            const NAMES: &'static [fn() -> Option<Name>] = &[$($D::dyn_name),*];
            type Names = names!($($D)*);
            type Depth = depth!($($D)*);
            type PerAxis<T> = [T; rank!($($D)*)];

            fn per_axis<T>(item: impl FnMut(usize) -> T) -> Self::PerAxis<T> {
                std::array::from_fn(item)
            }

            #[inline(always)]
            fn with_sizes(sizes: &[usize]) -> Option<Self> {
                let [$($size),*] = *sizes else { return None };
                Some(($($D::from_size($size)?,)*))
            }
        }
    };
}
shape_of!();
ranks!(shape_of);
