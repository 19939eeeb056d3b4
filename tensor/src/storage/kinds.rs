use super::{Mark, Owners};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

/// How a tensor holds its memory: [`Owned`], [`Shared`], [`Ref`] or [`Mut`].
pub trait Storage: Holder {}

/// Storage whose cells nobody else can reach: [`Owned`] and [`Mut`].
#[diagnostic::on_unimplemented(
    message = "cannot write to a tensor whose storage is `{Self}`",
    label = "this tensor is read-only",
    note = "`view`, `t`, `broadcast_to` and `into_shared` give read-only tensors",
    note = "write through `view_mut()`, or to a copy made by `to_dense()`"
)]
pub trait Writable: Storage {}

/// The working half of [`Storage`]. Its methods are harmless in a user's hands, because only this
/// crate can make a tensor of what they return.
pub trait Holder: Send + Sync + Sized {
    /// Whether [`try_into_owned`](Self::try_into_owned) can succeed.
    const MAY_OWN: bool = true;

    /// What ties the cells to a tape.
    fn mark(&self) -> Mark;

    /// Whether this owns the cells, and no other tensor or tape has a reference to their block.
    fn is_unique(&self) -> bool;

    /// The storage of some of the columns.
    fn select(&self, columns: Range<usize>) -> Self;

    /// The storage of all the columns of `parts`, which have no live mark.
    fn gather(parts: impl IntoIterator<Item = Self>) -> Self;

    /// Takes ownership, if nothing else can reach the cells.
    fn try_into_owned(self) -> Result<Owned, Self>;

    /// Makes owning storage read-only, and hands back a borrow.
    fn try_into_shared(self) -> Result<Shared, Self> {
        self.try_into_owned().map(|owned| Shared(owned.0))
    }
}

/// The tensor owns its cells, and cloning it copies them.
///
/// The pieces of a tensor that has been split own different cells of one allocation.
pub struct Owned(pub(crate) Owners);

/// The tensor shares read-only cells, and cloning it only adds to a reference count.
#[derive(Clone)]
pub struct Shared(pub(crate) Owners);

/// The tensor borrows its cells to read them. See [`View`](crate::View).
#[derive(Clone, Copy)]
pub struct Ref<'a>(PhantomData<&'a ()>, Mark);

/// The tensor borrows its cells to write them. See [`ViewMut`](crate::ViewMut).
pub struct Mut<'a>(PhantomData<&'a mut ()>, Mark);

impl Holder for Owned {
    #[inline(always)]
    fn mark(&self) -> Mark {
        self.0.mark
    }

    fn is_unique(&self) -> bool {
        self.0.is_unique()
    }

    fn select(&self, columns: Range<usize>) -> Self {
        Self(self.0.select(columns))
    }

    fn gather(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(Owners::gather(parts.into_iter().map(|part| part.0)))
    }

    #[inline]
    fn try_into_owned(self) -> Result<Owned, Self> {
        Ok(self)
    }
}

impl Holder for Shared {
    #[inline(always)]
    fn mark(&self) -> Mark {
        self.0.mark
    }

    fn is_unique(&self) -> bool {
        self.0.is_unique()
    }

    fn select(&self, columns: Range<usize>) -> Self {
        Self(self.0.select(columns))
    }

    fn gather(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(Owners::gather(parts.into_iter().map(|part| part.0)))
    }

    fn try_into_owned(self) -> Result<Owned, Self> {
        if self.0.is_unique() {
            Ok(Owned(self.0))
        } else {
            Err(self)
        }
    }

    fn try_into_shared(self) -> Result<Shared, Self> {
        Ok(self)
    }
}

macro_rules! borrowed {
    ($($name:ident)*) => {$(
        impl $name<'_> {
            pub(crate) const UNMARKED: Self = Self::marked(Mark::NONE);

            #[inline(always)]
            pub(crate) const fn marked(mark: Mark) -> Self {
                Self(PhantomData, mark)
            }
        }

        impl Holder for $name<'_> {
            const MAY_OWN: bool = false;

            #[inline(always)]
            fn mark(&self) -> Mark {
                self.1
            }

            fn is_unique(&self) -> bool {
                false
            }

            #[inline]
            fn select(&self, _: Range<usize>) -> Self {
                Self::marked(self.1)
            }

            #[inline]
            fn gather(_: impl IntoIterator<Item = Self>) -> Self {
                Self::UNMARKED
            }

            #[inline]
            fn try_into_owned(self) -> Result<Owned, Self> {
                Err(self)
            }
        }
    )*};
}
borrowed!(Ref Mut);

macro_rules! storages {
    ($($name:ident $(<$life:lifetime>)?),*) => {$(
        impl Storage for $name $(<$life>)? {}

        impl fmt::Debug for $name $(<$life>)? {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($name))
            }
        }
    )*};
}
storages!(Owned, Shared, Ref<'_>, Mut<'_>);

#[diagnostic::do_not_recommend]
impl Writable for Owned {}
#[diagnostic::do_not_recommend]
impl Writable for Mut<'_> {}
