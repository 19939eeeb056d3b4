//! Copying cells, column by column.
#![allow(unsafe_code)]

use super::{Operand, Tensor};
use crate::element::{Element, Tree};
use crate::kernels::{copy::copy, walk::Walk};
use crate::shape::{self, Absorb, Arrangement, Dense, Layout, Shape};
use crate::storage::{Storage, Writable};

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
        let shape = self.shape();
        // SAFETY: the new columns have the same shape, and the copy writes each of their cells.
        unsafe {
            Tensor::allocate(shape, false, |to| {
                self.copy_to(to, Dense::load(shape, ()).as_ref())
            })
        }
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
        // SAFETY: the shapes are equal, and by invariant 3 the source has none of our cells.
        unsafe { source.copy_to(self.pointers(), self.strides().as_ref()) }
    }

    /// # Safety
    ///
    /// With this tensor's lengths, `to` and `strides` describe distinct cells that nothing else
    /// reaches. They need not be initialised.
    #[inline]
    pub(super) unsafe fn copy_to(&self, to: crate::element::Pointers<T>, strides: &[isize]) {
        let walk = Walk::new(self.sizes().as_ref(), [strides, self.strides().as_ref()]);
        // SAFETY: the caller's promise, and invariants 2 and 3 for the source.
        unsafe {
            T::Leaves::zip(to, self.pointers(), 1, &mut |column, to, from| {
                copy(walk, column.scalar.size(), column.width, to, from)
            })
        }
    }
}
