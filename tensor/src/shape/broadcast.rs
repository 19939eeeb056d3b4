//! Shapes align at their last axis. A missing axis or a `One` takes the other side's length.

use super::dim::Length;
use super::tuple::Same;
use super::{Const, Dim, Dyn, Insert, Inserted, MAX_RANK, One, Shape, ranks};

/// The dimension is `D`, or one of the two is [`One`].
#[diagnostic::on_unimplemented(message = "cannot broadcast an axis of `{Self}` with one of `{D}`")]
pub trait BroadcastDim<D>: Length {
    /// The one that does not stretch.
    type Output: Dim;
}

#[diagnostic::do_not_recommend]
impl<D: Dim> BroadcastDim<D> for One {
    type Output = D;
}

macro_rules! keeps_its_length {
    ($([$($generics:tt)*] $left:ty, $right:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> BroadcastDim<$right> for $left {
            type Output = Self;
        }
    )*};
}
keeps_its_length! {
    [const N: usize] Const<N>, Const<N>;
    [const N: usize] Const<N>, One;
    [Name: 'static] Dyn<Name>, Dyn<Name>;
    [Name: 'static] Dyn<Name>, One;
}

/// The shape broadcasts with `R`: aligned at the end, each two axes are equal or one is [`One`].
#[diagnostic::on_unimplemented(
    message = "the shapes `{Self}` and `{R}` do not match",
    label = "counting from the last axis, lengths and names must be equal",
    note = "only a missing axis or `One` broadcasts: `unsqueeze` inserts a `One`",
    note = "`try_into_shape` changes a run-time axis's name, or makes it static",
    note = "`concat`, `pad` and `slice` give a `Dyn` with no name: `into_dyn::<AXIS, Name>()` names it"
)]
pub trait Broadcast<R>: Tuple {
    /// The shape that both stretch to.
    type Output: Shape;
}

/// Seals [`Broadcast`], whose impls say nothing of the items of a tuple.
pub trait Tuple {}

impl Tuple for () {}

/// The shape that `S` and `R` both stretch to.
pub type Broadcasted<S, R> = <S as Broadcast<R>>::Output;

/// `R` broadcasts to the shape without making it larger, so it can be written into it.
#[diagnostic::on_unimplemented(
    message = "cannot write a value of shape `{R}` into a tensor of shape `{Self}`",
    label = "the value must have the tensor's shape, or broadcast to it",
    note = "only a missing axis or `One` broadcasts: `unsqueeze` inserts a `One`",
    note = "`try_into_shape` changes a run-time axis's name, or makes it static",
    note = "`concat`, `pad` and `slice` give a `Dyn` with no name: `into_dyn::<AXIS, Name>()` names it"
)]
pub trait Absorb<R>: Shape {}

#[diagnostic::do_not_recommend]
impl<S: Shape + Broadcast<R>, R> Absorb<R> for S where Broadcasted<S, R>: Same<S> {}

#[diagnostic::do_not_recommend]
impl<R: Shape> Broadcast<R> for () {
    type Output = R;
}

// Each pair of ranks peels the last axis off both sides.
macro_rules! broadcasts {
    ($first:ident $_:ident $($D:ident $_rest:ident)*) => {
        impl<$first, $($D),*> Tuple for ($first, $($D,)*) {}

        #[diagnostic::do_not_recommend]
        impl<$first: Dim, $($D: Dim),*> Broadcast<()> for ($first, $($D,)*) {
            type Output = Self;
        }
        broadcasts!(@with [$($D)*] E0 E1 E2 E3 E4 E5 E6);
    };
    (@with $left:tt) => { broadcasts!(@pair $left []); };
    (@with $left:tt $first:ident $($E:ident)*) => {
        broadcasts!(@pair $left [$first $($E)*]);
        broadcasts!(@with $left $($E)*);
    };
    (@pair [$($D:ident)*] [$($E:ident)*]) => {
        #[diagnostic::do_not_recommend]
        impl<$($D,)* $($E,)* X: BroadcastDim<Y>, Y> Broadcast<($($E,)* Y,)> for ($($D,)* X,)
        where
            ($($D,)*): Broadcast<($($E,)*), Output: Insert<-1>>,
        {
            type Output = Inserted<Broadcasted<($($D,)*), ($($E,)*)>, -1, X::Output>;
        }
    };
}
ranks!(broadcasts);

/// The shape `O` that two shapes stretch to.
///
/// # Panics
///
/// If two run-time lengths differ. A run-time length of 1 does not stretch, so that the bug shows.
#[inline]
#[track_caller]
pub(crate) fn broadcast_shapes<S: Shape, R: Shape, O: Shape>(left: S, right: R) -> O {
    // The bound that gave `O` has compared static lengths already.
    if const { S::STATIC.is_some() && R::STATIC.is_some() && O::STATIC.is_some() } {
        return O::STATIC.expect("the shape is static");
    }
    let (left, right) = (left.sizes(), right.sizes());
    let (left, right) = (left.as_ref(), right.as_ref());
    let (sizes, agree) = broadcast_sizes((left, S::STRETCHES), (right, R::STRETCHES));
    match O::with_sizes(&sizes[MAX_RANK - O::RANK..]) {
        Some(shape) if agree => shape,
        _ => mismatch(left, right),
    }
}

/// The lengths, aligned at the end of the array, and whether both sides agree on them.
#[inline(always)]
fn broadcast_sizes(
    left: (&[usize], &[bool]),
    right: (&[usize], &[bool]),
) -> ([usize; MAX_RANK], bool) {
    let (mut sizes, mut agree) = ([1; MAX_RANK], true);
    let (left_start, right_start) = (MAX_RANK - left.0.len(), MAX_RANK - right.0.len());
    sizes[left_start..].copy_from_slice(left.0);
    #[expect(clippy::needless_range_loop, reason = "`axis` indexes four arrays")]
    for axis in right_start..MAX_RANK {
        if !right.1[axis - right_start] {
            let size = right.0[axis - right_start];
            agree &= axis < left_start || left.1[axis - left_start] || sizes[axis] == size;
            sizes[axis] = size;
        }
    }
    (sizes, agree)
}

#[cold]
#[track_caller]
fn mismatch(left: &[usize], right: &[usize]) -> ! {
    panic!("the shapes {left:?} and {right:?} do not match: their run-time lengths differ")
}

/// Fills in `stretched` with the strides that read a tensor as one of the lengths `to`.
///
/// Gives `false` unless each of its axes has the length of its counterpart, or length 1.
#[inline]
pub(crate) fn stretch_strides(
    sizes: &[usize],
    strides: &[isize],
    to: &[usize],
    stretched: &mut [isize],
) -> bool {
    let Some(added) = to.len().checked_sub(sizes.len()) else {
        return false;
    };
    stretched.fill(0);
    for (axis, &size) in sizes.iter().enumerate() {
        if size == to[added + axis] {
            stretched[added + axis] = strides[axis];
        } else if size != 1 {
            return false;
        }
    }
    true
}
