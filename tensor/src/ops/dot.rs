//! The dot product.

use crate::kernels::reduce::dot;
use crate::scalar::{Number, Scalar, cast};
use crate::shape::{Layout, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::{Operand, Tensor};

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The dot product of two vectors, which is as accurate as a [`sum`](Self::sum).
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3].dot(tensor![4, 5, 6]), 32);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn dot<R: Operand<T>>(&self, other: R) -> T
    where
        T: Number,
        S: Matmul<R::Shape, Output = ()>,
    {
        let other = other.as_view();
        let len = self.len();
        if len != other.len() {
            mismatch(len, other.len());
        }
        cast(dot(self.erased().line(), other.erased().line()))
    }
}

#[cold]
#[track_caller]
fn mismatch(left: usize, right: usize) -> ! {
    panic!("cannot take the dot product of [{left}] and [{right}]: their run-time lengths differ")
}
