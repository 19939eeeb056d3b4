//! The fields of a tensor, and the few ways to make one.
#![allow(unsafe_code)]

use super::allocate::{allocate, has_room, try_allocate};
use crate::element::{Element, Pointers, Tree};
use crate::kernels::geometry::{Geometry, too_large};
use crate::kernels::uninit::{Filled, Slots, Uninit};
use crate::kernels::{DynView, DynViewMut};
use crate::scalar::Scalar;
use crate::shape::{self, Dense, Layout, Shape, Strided};
use crate::storage::{Mark, Mut, OutOfMemory, Owned, Ref, Shared, Storage, Writable};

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
// 5. A live mark is on floats only, which lie in the block of the mark's node. The tape may read
//    them, so nothing writes them, whatever `B` is: `pointers` and `into_parts` refuse the tensor.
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

/// These panic if a column would be larger than `isize::MAX` bytes. If a kernel panics, the memory
/// is freed unread.
impl<T: Element, S: Shape> Tensor<T, S> {
    /// Allocates a tensor for `kernel` to fill, which it must do to get a `Filled` of that lifetime.
    ///
    /// All shapes share the work if `kernel` was written where no shape is in scope.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn build(shape: S, kernel: impl FnOnce(Uninit<'_, T>) -> Filled<'_>) -> Self {
        let (pointers, storage) = build_columns(shape.sizes().as_ref(), kernel);
        Self {
            pointers,
            shape,
            strides: (),
            storage,
        }
    }

    /// [`build`](Self::build), unless the tensor does not fit in memory.
    #[inline]
    pub(crate) fn try_build(
        shape: S,
        kernel: impl FnOnce(Uninit<'_, T>) -> Filled<'_>,
    ) -> Result<Self, OutOfMemory> {
        let sizes = shape.sizes();
        let (pointers, storage) = try_allocate::<T::Leaves>(sizes.as_ref())?;
        // SAFETY: the columns are new, and were made for these sizes.
        kernel(unsafe { Uninit::new(pointers, sizes.as_ref()) });
        Ok(Self {
            pointers,
            shape,
            strides: (),
            storage,
        })
    }

    /// Zero bytes in every cell, which are a value of every scalar.
    #[inline(always)]
    #[track_caller]
    pub(super) fn zeroed(shape: S) -> Self {
        let (pointers, storage) = allocate::<T::Leaves>(shape.sizes().as_ref(), true);
        Self {
            pointers,
            shape,
            strides: (),
            storage,
        }
    }
}

impl<T: Element, S: Shape> Tensor<T, S> {
    /// Takes on `shape`, which has no fewer cells. The cells stay first in row-major order, and
    /// `kernel` fills those after them. If it panics, the tensor keeps its old shape.
    #[inline]
    #[track_caller]
    pub(super) fn grow(&mut self, shape: S, kernel: impl FnOnce(Uninit<'_, T>) -> Filled<'_>) {
        self.mark().refuse_if_live();
        let (len, sizes) = (self.len(), shape.sizes());
        let Some(new_len) = shape::checked_count(sizes.as_ref()) else {
            too_large(sizes.as_ref())
        };
        let added = [new_len.checked_sub(len).expect("the shape is no smaller")];
        if len == 0 || !has_room::<T::Leaves>(self.pointers, &self.storage, new_len) {
            // Doubling makes appending take constant time on average.
            let capacity = new_len.max(len.saturating_mul(2).min(isize::MAX as usize));
            let ((pointers, storage), kept) = (allocate::<T::Leaves>(&[capacity], false), [len]);
            // SAFETY: the columns are new, and have room for more than these cells.
            unsafe { Uninit::new(pointers, &kept) }.copy(&self.erased());
            (self.pointers, self.storage) = (pointers, storage);
        }
        // SAFETY: each column has room for `new_len` cells, which only this tensor reaches.
        kernel(unsafe { Uninit::new(T::Leaves::offset(self.pointers, len as isize), &added) });
        self.shape = shape;
    }
}

#[inline]
#[track_caller]
fn build_columns<T: Element>(
    sizes: &[usize],
    kernel: impl FnOnce(Uninit<'_, T>) -> Filled<'_>,
) -> (Pointers<T>, Owned) {
    let (pointers, storage) = allocate::<T::Leaves>(sizes, false);
    // SAFETY: the columns are new, and were made for these sizes.
    kernel(unsafe { Uninit::new(pointers, sizes) });
    (pointers, storage)
}

fn filling<T: Scalar>(
    kernel: impl FnOnce(&mut Slots<T>) -> &mut [T],
) -> impl FnOnce(Uninit<'_, T>) -> Filled<'_> {
    |output| output.fill(kernel)
}

impl<T: Scalar, S: Shape> Tensor<T, S> {
    /// [`build`](Self::build), for a kernel that fills slots and gives them back.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn from_kernel(shape: S, kernel: impl FnOnce(&mut Slots<T>) -> &mut [T]) -> Self {
        Self::build(shape, filling(kernel))
    }
}

impl<'a, T: Element, S: Shape, L: Layout> View<'a, T, S, L> {
    /// The cells as kernels take them.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn into_erased(self) -> DynView<'a, T> {
        self.mark().refuse_if_live();
        self.into_detached().into_marked_erased()
    }

    /// [`detach`](Self::detach), for as long as the view borrows.
    #[inline(always)]
    pub(crate) fn into_detached(self) -> Self {
        Self {
            storage: Ref::UNMARKED,
            ..self
        }
    }

    /// The cells and their mark, for an operation that records all that it does with them.
    #[inline(always)]
    pub(crate) fn into_marked_erased(self) -> DynView<'a, T> {
        let (geometry, dense_len) = if const { L::DENSE && S::COUNT.is_some() } {
            const { (Geometry::of_static(S::LENGTHS), S::COUNT) }
        } else {
            let geometry = Geometry::new(self.sizes().as_ref(), self.strides().as_ref());
            (
                geometry,
                if self.is_dense() {
                    Some(self.len())
                } else {
                    None
                },
            )
        };
        // SAFETY: these are the view's cells, which by invariants 2 and 3 can be read for `'a`.
        unsafe { DynView::new(self.pointers, geometry, dense_len).with_mark(self.mark()) }
    }
}

impl<'a, T: Element, S: Shape> View<'a, T, S, Strided> {
    /// Undoes [`into_erased`](Self::into_erased). It panics unless the lengths fit `S`.
    pub(crate) fn from_erased(cells: &DynView<'a, T>) -> Self {
        let (shape, mut strides) = (shape::from_sizes(cells.sizes()), S::Strides::default());
        strides.as_mut().copy_from_slice(cells.strides());
        // SAFETY: the cells of a `DynView` meet invariants 1 to 3 and 5 for `'a`, and `Ref` has no owners.
        unsafe { Self::from_parts(cells.first(), shape, strides, Ref::marked(cells.mark())) }
    }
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
    #[track_caller]
    pub(crate) fn into_parts(self) -> (Pointers<T>, S, S::Strides, B) {
        self.mark().refuse_if_live();
        self.into_marked_parts()
    }

    /// The parts, past the gate, for a tensor of the same element and storage.
    #[inline(always)]
    pub(super) fn into_marked_parts(self) -> (Pointers<T>, S, S::Strides, B) {
        (self.pointers, self.shape, self.strides(), self.storage)
    }

    /// Less than [`into_marked_parts`](Self::into_marked_parts), for the same purpose.
    #[inline(always)]
    pub(super) fn into_cells(self) -> (Pointers<T>, B) {
        (self.pointers, self.storage)
    }

    /// Where each column has the cell whose indices are all zero.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn pointers(&self) -> Pointers<T> {
        self.mark().refuse_if_live();
        self.pointers
    }

    /// The cells as kernels take them.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn erased(&self) -> DynView<'_, T> {
        self.view().into_erased()
    }

    /// [`erased`](Self::erased), for an operation that has started a step or has no gradient.
    #[inline(always)]
    pub(crate) fn detached(&self) -> DynView<'_, T> {
        self.detach().into_marked_erased()
    }

    pub(crate) const MAY_BE_MARKED: bool =
        cfg!(feature = "grad") && matches!(T::Leaves::SCALAR, Some(scalar) if scalar.is_float());

    #[inline(always)]
    pub(crate) fn mark(&self) -> Mark {
        if const { Self::MAY_BE_MARKED } {
            self.storage.mark()
        } else {
            Mark::NONE
        }
    }

    #[inline(always)]
    pub(crate) fn is_marked(&self) -> bool {
        self.mark().is_some()
    }

    /// Borrows the cells as a constant, through which `grad` sends no gradient. Outside `grad` it is
    /// [`view`](Self::view).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1.0, 2.0];
    /// assert_eq!(x.detach().sum(), 3.0);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias = "stop_gradient", alias = "no_grad")]
    pub fn detach(&self) -> View<'_, T, S, L> {
        Tensor {
            pointers: self.pointers,
            shape: self.shape,
            strides: self.strides,
            storage: Ref::UNMARKED,
        }
    }

    /// The cells as kernels take them to write.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn erased_mut(&mut self) -> DynViewMut<'_, T>
    where
        B: Writable,
    {
        // SAFETY: by invariant 3 the cells are distinct, and reached only through `self`.
        unsafe { DynViewMut::new(self.erased()) }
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
            storage: Ref::marked(self.mark()),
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
            storage: Mut::marked(self.mark()),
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
        let (pointers, shape, strides, storage) = self.into_marked_parts();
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
        if const { L::DENSE } {
            true
        } else {
            shape::is_dense(self.shape.sizes().as_ref(), self.strides().as_ref())
        }
    }

    /// The same cells as a shared dense tensor, which copies them only if they are strided or borrowed.
    #[cfg(feature = "arrow")]
    pub(crate) fn try_into_shared_dense(self) -> Result<Tensor<T, S, Shared>, OutOfMemory> {
        let Tensor {
            pointers,
            shape,
            strides,
            storage,
        } = match self.try_into_dense() {
            Ok(dense) => dense,
            Err(strided) => return Ok(strided.try_to_dense()?.into_shared()),
        };
        match storage.try_into_shared() {
            Ok(storage) => Ok(Tensor {
                pointers,
                shape,
                strides,
                storage,
            }),
            Err(storage) => Ok(Tensor::<T, S, B> {
                pointers,
                shape,
                strides,
                storage,
            }
            .try_to_dense()?
            .into_shared()),
        }
    }

    /// The same cells without their mark, to be written over, if that needs no copy.
    #[inline(always)]
    pub(crate) fn try_into_unmarked(self) -> Result<Tensor<T, S>, Self> {
        // With the only reference to the block, no tape keeps it and no other tensor has its mark.
        if self.is_marked() && !self.storage.is_unique() {
            return Err(self);
        }
        let mut owned = self.try_into_owned()?;
        owned.storage.0.mark = Mark::NONE;
        Ok(owned)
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

#[cfg(feature = "grad")]
impl<T: Element, S: Shape> Tensor<T, S> {
    /// # Safety
    ///
    /// The tensor has no live mark, and with this one it meets invariant 5.
    #[inline(always)]
    pub(super) unsafe fn set_mark(&mut self, mark: Mark) {
        self.storage.0.mark = mark;
    }

    /// Drops a mark whose tape has ended, so that the gate has nothing to look up.
    pub(crate) fn forget_ended_mark(&mut self) {
        if !self.storage.0.mark.is_live() {
            self.storage.0.mark = Mark::NONE;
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
    #[track_caller]
    fn clone(&self) -> Self {
        let (pointers, shape, strides, storage) = self.to_dense().into_marked_parts();
        Self {
            pointers,
            shape,
            strides: L::store::<S>(strides),
            storage,
        }
    }
}
