//! Copying cells, column by column.

use super::{Operand, Tensor};
use crate::element::Element;
use crate::kernels::DynView;
use crate::kernels::uninit::{Filled, Uninit};
use crate::shape::{self, Absorb, Layout, Shape};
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
        Tensor::build(self.shape(), copying(&self.erased()))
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
        let source = source.as_view();
        let _: S = shape::broadcast_shapes(self.shape(), source.shape());
        let source = source.stretch(self.shape());
        self.erased_mut().assign(&source.erased());
    }
}

/// Written where no shape is in scope, so that all shapes share it.
fn copying<T: Element>(source: &DynView<'_, T>) -> impl FnOnce(Uninit<'_, T>) -> Filled<'_> {
    move |output| output.copy(source)
}
