//! The fields of a tensor, and the few ways to make one.
#![allow(unsafe_code)]

use crate::element::{Element, Pointers, Tree};
use crate::shape::{self, Dense, Layout, Shape, Strided};
use crate::storage::{Allocator, Mut, Owned, Ref, Shared, Storage, Writable};
use std::marker::PhantomData;

/// An N-dimensional array whose shape is part of its type.
///
/// | Parameter | Says | Choices |
/// |---|---|---|
/// | `T` | what a cell holds | any [`Element`] |
/// | `S` | the axes | any [`Shape`](trait@Shape), written with [`Shape!`](macro@crate::Shape) |
/// | `B` | who holds the memory | [`Owned`], [`Shared`], [`Ref`], [`Mut`] |
/// | `L` | how the cells lie in it | [`Dense`], [`Strided`] |
///
/// The cells live on the heap, as one column for each scalar in `T`. Shape operations take `self`,
/// keep the storage and copy nothing, so call them on a [`view`](Self::view) to keep the original.
///
/// ```
/// use tensor::prelude::*;
///
/// let x = tensor![[1, 2, 3], [4, 5, 6]];
/// let columns: View<i32, Shape![3, 2], Strided> = x.t();
/// assert_eq!(columns.to_vec(), [1, 4, 2, 5, 3, 6]);
/// ```
// Invariants. The cell at index `i` is at offset `sum(i[k] * strides[k])` from the pointers.
//
// 1. `shape::checked_count` accepts the shape.
// 2. A column's cells lie in one allocation. Each is aligned, initialised, and alive as long as
//    `storage`.
// 3. If `B` is `Writable`, no two cells overlap, and nothing else reaches them. If it is not,
//    nothing writes them.
// 4. If `B` has owners, it has one for each column, in order.
//
// An empty tensor has no cells, so its pointers and strides are arbitrary. `B` is a plain field,
// which keeps views covariant, and there is no `Drop` impl, which lets them be `Copy`.
pub struct Tensor<T: Element, S: Shape, B: Storage = Owned, L: Layout = Dense> {
    pointers: Pointers<T>,
    shape: S,
    strides: L::Stored<S>,
    storage: B,
}

/// A tensor that borrows its cells to read them. It is `Copy`, and making one allocates nothing.
pub type View<'a, T, S, L = Dense> = Tensor<T, S, Ref<'a>, L>;

/// A tensor that borrows its cells to write them.
pub type ViewMut<'a, T, S, L = Dense> = Tensor<T, S, Mut<'a>, L>;

// SAFETY: only scalars are stored, and invariant 3 rules out races.
unsafe impl<T: Element, S: Shape, B: Storage, L: Layout> Send for Tensor<T, S, B, L> {}
// SAFETY: as for `Send`; a shared reference only reads.
unsafe impl<T: Element, S: Shape, B: Storage, L: Layout> Sync for Tensor<T, S, B, L> {}

impl<T: Element, S: Shape, L: Layout> Copy for View<'_, T, S, L> {}

impl<T: Element, S: Shape, L: Layout> Clone for View<'_, T, S, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Element, S: Shape, L: Layout> Clone for Tensor<T, S, Shared, L> {
    fn clone(&self) -> Self {
        Self {
            storage: self.storage.clone(),
            ..*self
        }
    }
}

impl<T: Element, S: Shape> Tensor<T, S> {
    /// Allocates a tensor for `write` to fill in. If `write` panics, the memory is freed unread.
    ///
    /// # Safety
    ///
    /// Unless `zeroed`, `write` initialises every cell, in row-major order from the pointers.
    ///
    /// # Panics
    ///
    /// If a column would be larger than `isize::MAX` bytes.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn allocate(shape: S, zeroed: bool, write: impl FnOnce(Pointers<T>)) -> Self {
        let (pointers, storage) = allocate_columns::<T::Leaves>(shape.sizes().as_ref(), zeroed);
        write(pointers);
        Self {
            pointers,
            shape,
            strides: (),
            storage,
        }
    }
}

#[inline]
#[track_caller]
fn allocate_columns<T: Tree>(sizes: &[usize], zeroed: bool) -> (T::Pointers, Owned) {
    let (mut pointers, mut widest) = (T::NULL, 0);
    T::visit(&mut pointers, 1, &mut |column, _| {
        widest = column
            .width
            .saturating_mul(column.scalar.size())
            .max(widest);
    });
    let count = match shape::checked_count(sizes) {
        Some(count) if count.saturating_mul(widest) <= Allocator::MAX_BYTES => count,
        _ => too_large(sizes),
    };
    let mut allocator = Allocator::new();
    T::visit(&mut pointers, 1, &mut |column, pointer| {
        *pointer = allocator.column(count * column.width * column.scalar.size(), zeroed);
    });
    (pointers, Owned(allocator.finish()))
}

#[cold]
#[track_caller]
pub(super) fn too_large(sizes: &[usize]) -> ! {
    panic!("a tensor of shape {sizes:?} is too large: its cells and bytes must each fit an isize")
}

impl<T: Element, S: Shape, B: Storage> Tensor<T, S, B> {
    /// # Safety
    ///
    /// With row-major strides, the parts meet the invariants of `Tensor`.
    #[inline(always)]
    pub(crate) unsafe fn from_dense_parts(pointers: Pointers<T>, shape: S, storage: B) -> Self {
        Self {
            pointers,
            shape,
            strides: (),
            storage,
        }
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// # Safety
    ///
    /// The parts meet the invariants of `Tensor`, and if `L` is `Dense`, so are the strides.
    #[inline(always)]
    pub(crate) unsafe fn from_parts(
        pointers: Pointers<T>,
        shape: S,
        strides: S::Strides,
        storage: B,
    ) -> Self {
        debug_assert!(!L::DENSE || shape::is_dense(shape.sizes().as_ref(), strides.as_ref()));
        Self {
            pointers,
            shape,
            strides: L::store::<S>(strides),
            storage,
        }
    }

    #[inline(always)]
    pub(crate) fn into_parts(self) -> (Pointers<T>, S, S::Strides, B) {
        (self.pointers, self.shape, self.strides(), self.storage)
    }

    /// Where each column has the cell whose indices are all zero.
    #[inline(always)]
    pub(crate) fn pointers(&self) -> Pointers<T> {
        self.pointers
    }

    #[inline(always)]
    pub(crate) fn storage(&self) -> &B {
        &self.storage
    }

    /// The shape, as a tuple of dimensions.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = Tensor::<f32, _>::zeros_shaped(shape![_ = 5, 3]);
    /// let (rows, _) = x.shape();
    /// assert_eq!(Tensor::<u8, _>::zeros_shaped(shape![(rows)]).len(), 5);
    /// ```
    #[inline(always)]
    pub fn shape(&self) -> S {
        self.shape
    }

    /// How many cells apart the neighbours along each axis lie in memory.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = Tensor::<f32, Shape![2, 3]>::zeros();
    /// assert_eq!(x.strides(), [3, 1]);
    /// assert_eq!(x.t().strides(), [1, 3]);
    /// ```
    #[inline(always)]
    pub fn strides(&self) -> S::Strides {
        L::load(self.shape, self.strides)
    }

    /// Borrows the cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2], [3, 4]];
    /// assert_eq!(x.view().flatten(), tensor![1, 2, 3, 4]);
    /// assert_eq!(x.sizes(), [2, 2]);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn view(&self) -> View<'_, T, S, L> {
        let Self {
            pointers,
            shape,
            strides,
            ..
        } = *self;
        Tensor {
            pointers,
            shape,
            strides,
            storage: Ref(PhantomData),
        }
    }

    /// Borrows the cells to write them.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![[1, 2], [3, 4]];
    /// x.view_mut().index_axis::<1>(0).fill(0);
    /// assert_eq!(x, tensor![[0, 2], [0, 4]]);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S, L>
    where
        B: Writable,
    {
        let Self {
            pointers,
            shape,
            strides,
            ..
        } = *self;
        Tensor {
            pointers,
            shape,
            strides,
            storage: Mut(PhantomData),
        }
    }

    /// Forgets that the tensor is dense, so that dense and strided tensors can have one type.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2], [3, 4]];
    /// let both = [x.view().into_strided(), x.t()];
    /// assert_eq!(both.map(|view| view[[0, 1]]), [2, 3]);
    /// ```
    #[inline]
    #[must_use]
    pub fn into_strided(self) -> Tensor<T, S, B, Strided> {
        let (pointers, shape, strides, storage) = self.into_parts();
        Tensor {
            pointers,
            shape,
            strides,
            storage,
        }
    }

    /// Gives the tensor the type `Dense` if its cells already lie that way, and otherwise hands it
    /// back. It never copies.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2], [3, 4]];
    /// assert!(x.t().try_into_dense().is_err());
    /// assert_eq!(x.t().transpose().try_into_dense().unwrap().as_slice(), [1, 2, 3, 4]);
    /// ```
    #[inline]
    pub fn try_into_dense(self) -> Result<Tensor<T, S, B>, Self> {
        if !self.is_dense() {
            return Err(self);
        }
        let Self {
            pointers,
            shape,
            storage,
            ..
        } = self;
        Ok(Tensor {
            pointers,
            shape,
            strides: (),
            storage,
        })
    }

    /// Whether the cells lie in row-major order with no gaps, whatever `L` says.
    #[inline(always)]
    pub(crate) fn is_dense(&self) -> bool {
        L::DENSE || shape::is_dense(self.shape.sizes().as_ref(), self.strides().as_ref())
    }

    /// The same cells as an owned dense tensor, if that needs no copy.
    #[inline(always)]
    pub(crate) fn try_into_owned(self) -> Result<Tensor<T, S>, Self> {
        if !self.is_dense() {
            return Err(self);
        }
        let Self {
            pointers,
            shape,
            strides,
            storage,
        } = self;
        // Dense cells are distinct, and `Owned` vouches that nothing else reaches them.
        match storage.try_into_owned() {
            Ok(storage) => Ok(Tensor {
                pointers,
                shape,
                strides: (),
                storage,
            }),
            Err(storage) => Err(Self {
                pointers,
                shape,
                strides,
                storage,
            }),
        }
    }
}

impl<T: Element, S: Shape, L: Layout> Tensor<T, S, Owned, L> {
    /// Makes the tensor read-only and cheap to clone. It never copies.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let first = tensor![1, 2, 3].into_shared();
    /// let second = first.clone();
    /// assert_eq!(first.as_slice().as_ptr(), second.as_slice().as_ptr());
    /// ```
    #[must_use]
    pub fn into_shared(self) -> Tensor<T, S, Shared, L> {
        let Self {
            pointers,
            shape,
            strides,
            storage,
        } = self;
        Tensor {
            pointers,
            shape,
            strides,
            storage: Shared(storage.0),
        }
    }
}

impl<T: Element, S: Shape, L: Layout> Clone for Tensor<T, S, Owned, L> {
    fn clone(&self) -> Self {
        let (pointers, shape, strides, storage) = self.to_dense().into_parts();
        Self {
            pointers,
            shape,
            strides: L::store::<S>(strides),
            storage,
        }
    }
}
