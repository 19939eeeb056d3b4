//! Sums in another type than the cells'.

use super::reduce::Reduction;
use crate::kernels::folds::SumAs;
use crate::scalar::{Number, Scalar, cast};
use crate::shape::{Axis, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::{Tensor, trace};

impl<T: Scalar, U: Number> Reduction<T> for SumAs<U> {
    type Fold = Self;
    type Output = U;
    const NEEDS_VALUES: Option<&str> = None;
    const RULE: Option<trace::Reduction> = if U::TYPE.is_float() {
        Some(trace::Reduction::Sum)
    } else {
        None
    };

    #[inline(always)]
    fn finish(sum: U::Wide, _: usize) -> U {
        cast(sum)
    }
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The sum of the cells, each converted to `U` as by [`astype`](Self::astype), with no copy.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![60_000u16, 60_000].sum_as::<u64>(), 120_000);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sum_as<U: Number>(&self) -> U {
        self.reduce::<SumAs<U>>()
    }

    /// [`sum_as`](Self::sum_as) along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let seen = tensor![[true, false], [true, true]];
    /// assert_eq!(seen.sum_axis_as::<0, u32>(), tensor![2, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sum_axis_as<const A: isize, U: Number>(&self) -> Tensor<U, S::Without>
    where
        S: Axis<A>,
    {
        self.reduce_axis::<SumAs<U>, _>(S::POSITION)
    }
}
