use super::BroadcastDim;
use std::any::{TypeId, type_name};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// The length of one axis: [`Const`], [`Dyn`] or [`One`].
// The `BroadcastDim` supertraits let generic code broadcast with no where-clause.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dimension",
    note = "a dimension is `Const<N>`, `Dyn<Name>` or `One`; in `Shape![..]`, write a name as `dyn Name`",
    note = "as a value, it is `Const::<3>`, `Dyn::<()>::new(n)` or an item of `x.shape()`"
)]
pub trait Dim:
    Length
    + Copy
    + Eq
    + Hash
    + fmt::Debug
    + Send
    + Sync
    + 'static
    + BroadcastDim<Self, Output = Self>
    + BroadcastDim<One, Output = Self>
{
    /// The length.
    ///
    /// ```
    /// use tensor::prelude::*;
    ///
    /// assert_eq!(Const::<3>.size(), 3);
    /// assert_eq!(Dyn::<()>::new(5).size(), 5);
    /// ```
    fn size(self) -> usize;
}

/// A [`Dim`] whose length is known at compile time.
#[diagnostic::on_unimplemented(message = "the length of `{Self}` is known only at run time")]
pub trait StaticDim: Dim + Default {
    #[doc(hidden)]
    type Array<T: Copy + Send + Sync>: Copy + Send + Sync;
}

/// The working half of [`Dim`].
pub trait Length: Sized {
    const LENGTH: Option<usize>;
    /// The type's only value, if the length is static.
    const STATIC: Option<Self> = None;
    /// Whether the axis broadcasts.
    const STRETCHES: bool = false;

    /// `Tail`, with this axis in front if its length is a run-time one. For a generic dimension
    /// the projection stays opaque but equals itself, which is all that `reshape` asks.
    type Names<Tail>;

    fn from_size(size: usize) -> Option<Self>;

    /// `None` for a static length and for `_`.
    fn dyn_name() -> Option<Name> {
        None
    }
}

/// The name of a run-time length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub(crate) id: TypeId,
    /// The type's name, without its module.
    pub(crate) text: &'static str,
}

/// A length known at compile time. In [`Shape!`](macro@crate::Shape) it is the bare number.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Const<const N: usize>;

/// The axis of length 1 that broadcasts. `unsqueeze` and the `_keep` reductions make it.
///
/// `Const<1>` does not broadcast by itself, since that rule would overlap the one for equal
/// lengths. It stretches through `broadcast_to`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct One;

/// A length known at run time. In [`Shape!`](macro@crate::Shape) it is `dyn Name`, or `_`.
///
/// Any type can be the name. Different names never mix, and equal names are still compared when
/// the program runs.
pub struct Dyn<Name = ()>(usize, PhantomData<fn() -> Name>);

impl<Name> Dyn<Name> {
    /// An axis of `size` cells.
    ///
    /// ```
    /// use tensor::prelude::*;
    ///
    /// struct Rows;
    /// let rows = Dyn::<Rows>::new(4);
    /// assert_eq!(shape![(rows), 3].sizes(), [4, 3]);
    /// ```
    pub const fn new(size: usize) -> Self {
        Self(size, PhantomData)
    }
}

impl<const N: usize> Length for Const<N> {
    const LENGTH: Option<usize> = Some(N);
    const STATIC: Option<Self> = Some(Self);
    type Names<Tail> = Tail;

    #[inline(always)]
    fn from_size(size: usize) -> Option<Self> {
        if size == N { Some(Self) } else { None }
    }
}

#[diagnostic::do_not_recommend]
impl<const N: usize> Dim for Const<N> {
    #[inline(always)]
    fn size(self) -> usize {
        N
    }
}

impl<const N: usize> StaticDim for Const<N> {
    type Array<T: Copy + Send + Sync> = [T; N];
}

impl Length for One {
    const LENGTH: Option<usize> = Some(1);
    const STATIC: Option<Self> = Some(Self);
    const STRETCHES: bool = true;
    type Names<Tail> = Tail;

    #[inline(always)]
    fn from_size(size: usize) -> Option<Self> {
        if size == 1 { Some(Self) } else { None }
    }
}

#[diagnostic::do_not_recommend]
impl Dim for One {
    #[inline(always)]
    fn size(self) -> usize {
        1
    }
}

impl StaticDim for One {
    type Array<T: Copy + Send + Sync> = [T; 1];
}

impl<N: 'static> Length for Dyn<N> {
    const LENGTH: Option<usize> = None;
    type Names<Tail> = (N, Tail);

    #[inline(always)]
    fn from_size(size: usize) -> Option<Self> {
        Some(Self::new(size))
    }

    fn dyn_name() -> Option<Name> {
        let (id, full) = (TypeId::of::<N>(), type_name::<N>());
        let path = full.split('<').next().unwrap_or(full);
        let text = &full[path.rfind(':').map_or(0, |colon| colon + 1)..];
        (id != TypeId::of::<()>()).then_some(Name { id, text })
    }
}

#[diagnostic::do_not_recommend]
impl<Name: 'static> Dim for Dyn<Name> {
    #[inline(always)]
    fn size(self) -> usize {
        self.0
    }
}

// Derives would ask the same of `Name`, which is only a label.
impl<Name> Copy for Dyn<Name> {}

impl<Name> Clone for Dyn<Name> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Name> Eq for Dyn<Name> {}

impl<Name> PartialEq for Dyn<Name> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<Name> Hash for Dyn<Name> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<Name: 'static> fmt::Debug for Dyn<Name> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::dyn_name() {
            Some(name) => write!(f, "dyn {} = {}", name.text, self.0),
            None => write!(f, "_ = {}", self.0),
        }
    }
}

impl<const N: usize> fmt::Debug for Const<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{N}")
    }
}
