//! Copying cells, column by column.

use super::trace::{Op, step};
use super::{Operand, Tensor, View};
use crate::element::Element;
use crate::kernels::DynView;
use crate::kernels::uninit::{Filled, Uninit};
use crate::shape::{self, Absorb, Dyn, Layout, Shape, Strided};
use crate::storage::{OutOfMemory, Storage, Writable};

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Copies the cells into a new dense tensor.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].t().to_dense().as_slice(), [1, 3, 2, 4]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "to_owned", alias = "copy", alias = "contiguous")]
    pub fn to_dense(&self) -> Tensor<T, S> {
        step!(Op::Copy, self).finish(Tensor::build(self.shape(), copying(&self.detached())))
    }

    /// [`to_dense`](Self::to_dense), unless the copy does not fit in memory.
    pub(crate) fn try_to_dense(&self) -> Result<Tensor<T, S>, OutOfMemory> {
        Tensor::try_build(self.shape(), copying(&self.erased()))
    }

    /// An owned dense tensor. It copies only cells that are borrowed, still shared or not dense.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(x.transpose().into_dense().flatten(), tensor![1, 4, 2, 5, 3, 6]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn into_dense(self) -> Tensor<T, S> {
        match self.try_into_owned() {
            Ok(owned) => owned,
            Err(this) => this.to_dense(),
        }
    }

    /// [`into_dense`](Self::into_dense) without the mark, for an operation that has started a step.
    #[inline]
    #[track_caller]
    pub(crate) fn into_unmarked(self) -> Tensor<T, S> {
        match self.try_into_unmarked() {
            Ok(owned) => owned,
            Err(this) => Tensor::build(this.shape(), copying(&this.detached())),
        }
    }

    /// Overwrites the cells with those of `source`, which broadcasts.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = Tensor::<i32, Shape![2, 2]>::zeros();
    /// x.assign(tensor![1, 2]);
    /// assert_eq!(x, tensor![[1, 2], [1, 2]]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn assign<R: Operand<T>>(&mut self, source: R)
    where
        B: Writable,
        S: Absorb<R::Shape>,
    {
        let source = source.as_view().stretch_to_fit(self.shape());
        self.erased_mut().assign(&source.erased());
    }

    /// Gives `f` the cells along one axis, in row-major order. They are copied if no stride reaches them.
    pub(crate) fn with_flat<R>(&self, f: impl FnOnce(View<'_, T, (Dyn,), Strided>) -> R) -> R {
        match self.view().try_into_dense() {
            Ok(dense) => f(dense.into_flat().into_strided()),
            Err(view) if S::RANK == 1 => f(view.narrowed(0, 0..view.len())),
            Err(view) => f(view.to_dense().view().into_flat().into_strided()),
        }
    }
}

impl<T: Element> Tensor<T, (Dyn,)> {
    /// [`to_dense`](Self::to_dense) of an erased view, with its axes merged.
    #[track_caller]
    pub(crate) fn copy_of(cells: &DynView<'_, T>) -> Self {
        step!(Op::Copy, cells).finish(Self::build((Dyn::new(cells.len()),), copying(cells)))
    }
}

impl<'a, T: Element, S: Shape, L: Layout> View<'a, T, S, L> {
    /// The view as it is read when it is written into `shape`. It panics if run-time lengths differ.
    #[inline]
    #[track_caller]
    pub(crate) fn stretch_to_fit<O: Shape>(self, shape: O) -> View<'a, T, O, Strided> {
        let _: O = shape::broadcast_shapes(shape, self.shape());
        self.stretch(shape)
    }
}

/// Written where no shape is in scope, so that all shapes share it.
pub(super) fn copying<T: Element>(
    source: &DynView<'_, T>,
) -> impl FnOnce(Uninit<'_, T>) -> Filled<'_> {
    move |output| output.copy(source)
}
