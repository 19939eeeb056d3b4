//! Running sums, and sums of products.
#![allow(unsafe_code)]

use crate::kernels::reduce::{Line, cumsum, dot};
use crate::scalar::{Number, Scalar, cast};
use crate::shape::{self, Axis, Layout, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::{Operand, Tensor};

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The running sums along axis `A`, as a new tensor.
    ///
    /// Floats carry extra digits from cell to cell, so long sums stay accurate. Integers wrap.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(x.cumsum::<1>(), tensor![[1, 3, 6], [4, 9, 15]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn cumsum<const A: isize>(&self) -> Tensor<T, S>
    where
        T: Number,
        S: Axis<A>,
    {
        let (mut sums, sizes) = (self.to_dense(), self.sizes());
        let sizes = &sizes.as_ref()[S::POSITION..];
        let (len, inner) = (sizes[0], shape::count(&sizes[1..]));
        cumsum(sums.as_mut_slice(), len, inner, &|| self.to_vec());
        sums
    }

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
        // SAFETY: only two vectors have a product with no axes, so these are their cells.
        cast(unsafe {
            dot(
                Line::new(self.pointers(), len, self.strides().as_ref()[0]),
                Line::new(other.pointers(), len, other.strides().as_ref()[0]),
            )
        })
    }
}

#[cold]
#[track_caller]
fn mismatch(left: usize, right: usize) -> ! {
    panic!("cannot take the dot product of [{left}] and [{right}]: their run-time lengths differ")
}
