//! The variance and the standard deviation of a sample.

use super::apply::unary;
use crate::scalar::{Float, Scalar, cast};
use crate::shape::{Axis, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{Op, Unary};

/// What turns a variance of `count` values into one that divides by `count - correction`.
fn factor(count: usize, correction: f64) -> f64 {
    let freedom = count as f64 - correction;
    if freedom > 0.0 {
        count as f64 / freedom
    } else {
        f64::NAN
    }
}

/// The factor need not fit a `T`, nor keep its digits in one.
fn times<T: Float>(factor: f64) -> impl Fn(T) -> T + Sync {
    move |x| cast(cast::<T, f64>(x) * factor)
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`var`](Self::var), divided by `n - correction` and not by `n`. It is NaN unless that is positive.
    ///
    /// A correction of 1 gives the variance of a sample, as PyTorch and pandas do by default.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.0, 5.0].var_corrected(1.0), 8.0);
    /// ```
    #[must_use]
    #[doc(alias = "ddof")]
    #[track_caller]
    pub fn var_corrected(&self, correction: f64) -> T
    where
        T: Float,
    {
        times(factor(self.len(), correction))(self.var())
    }

    /// [`var_corrected`](Self::var_corrected) along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 0.0], [5.0, 2.0]].var_corrected_axis::<0>(1.0), tensor![8.0, 2.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn var_corrected_axis<const A: isize>(&self, correction: f64) -> Tensor<T, S::Without>
    where
        T: Float,
        S: Axis<A>,
    {
        let factor = factor(self.sizes().as_ref()[S::POSITION], correction);
        unary(
            &Op::Unary(Unary::Scale(factor)),
            self.var_axis::<A>(),
            times(factor),
        )
    }

    /// The root of [`var_corrected`](Self::var_corrected).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.0, 0.0, 0.0, 4.0].std_corrected(3.0), 12f64.sqrt());
    /// ```
    #[must_use]
    #[track_caller]
    pub fn std_corrected(&self, correction: f64) -> T
    where
        T: Float,
    {
        times(factor(self.len(), correction).sqrt())(self.std())
    }

    /// [`std_corrected`](Self::std_corrected) along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 3.0]].std_corrected_axis::<1>(1.0), tensor![2f64.sqrt()]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn std_corrected_axis<const A: isize>(&self, correction: f64) -> Tensor<T, S::Without>
    where
        T: Float,
        S: Axis<A>,
    {
        let factor = factor(self.sizes().as_ref()[S::POSITION], correction);
        unary(
            &Op::Unary(Unary::Scale(factor.sqrt())),
            self.std_axis::<A>(),
            times(factor.sqrt()),
        )
    }
}
