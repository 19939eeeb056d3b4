//! Running sums.

use crate::kernels::reduce::cumsum;
use crate::scalar::{Number, Scalar};
use crate::shape::{self, Axis, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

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
}
