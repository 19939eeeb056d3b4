//! Running sums and products, and differences of neighbours.

use super::apply::binary;
use crate::kernels::reduce::{cumprod, cumsum};
use crate::scalar::{Number, Scalar};
use crate::shape::{self, Axis, Diff, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{Binary, Op, step};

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
        let (mut sums, sizes) = (self.detach().to_dense(), self.sizes());
        let sizes = &sizes.as_ref()[S::POSITION..];
        let (len, inner) = (sizes[0], shape::count(&sizes[1..]));
        cumsum(sums.as_mut_slice(), len, inner, &|| self.detach().to_vec());
        step!(Op::Cumsum(S::POSITION), self).finish(sums)
    }

    /// The running products along axis `A`, as a new tensor. Integers wrap. A float overflows or
    /// underflows only where its own product does.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2, 3], [4, 5, 6]].cumprod::<1>(), tensor![[1, 2, 6], [4, 20, 120]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "cumulative_prod")]
    pub fn cumprod<const A: isize>(&self) -> Tensor<T, S>
    where
        T: Number,
        S: Axis<A>,
    {
        let (mut products, sizes) = (self.detach().to_dense(), self.sizes());
        let sizes = &sizes.as_ref()[S::POSITION..];
        cumprod(products.as_mut_slice(), sizes[0], shape::count(&sizes[1..]));
        step!(Op::Cumprod(S::POSITION), self).finish(products)
    }

    /// Each cell minus the one before it along axis `A`, which gets shorter by one unless it is empty.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 4, 9, 16].diff::<0>(), tensor![3, 5, 7]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn diff<const A: isize>(&self) -> Tensor<T, S::Shorter>
    where
        T: Number,
        S: Diff<A>,
    {
        let len = self.sizes().as_ref()[S::POSITION];
        let part = |range| self.view().narrowed::<S::Shorter>(S::POSITION, range);
        binary(
            &Op::Binary(Binary::Sub),
            part(len.min(1)..len),
            part(0..len.saturating_sub(1)),
            T::minus,
        )
    }
}
