//! Medians and other quantiles.

use super::reduce::along_an_axis;
use crate::kernels::sort::quantiles;
use crate::scalar::{Float, Scalar};
use crate::shape::{self, Axis, Layout, One, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{Op, Reduction, step};

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The middle cell in sorted order, or the mean of the two there. It is NaN if there are no cells,
    /// or any is NaN.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![9.0, 1.0, 4.0, 2.0].median(), 3.0);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn median(&self) -> T
    where
        T: Float,
    {
        self.quantile(0.5)
    }

    along_an_axis!(median, median_axis, median_keep: Float, quantile_along(0.5), T, "[2.0, 5.0]", "[3.5, 3.5]");

    /// The value `q` of the way from the least cell to the greatest in sorted order, interpolated
    /// linearly as in NumPy. It is NaN if there are no cells, or any is NaN.
    ///
    /// # Panics
    ///
    /// Unless `q` is from 0 to 1.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.0, 10.0, 20.0].quantile(0.75), 15.0);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "percentile")]
    pub fn quantile(&self, q: f64) -> T
    where
        T: Float,
    {
        let mut result = [T::ZERO];
        check_fraction(q);
        self.mark().refuse_if_live();
        self.with_flat(|cells| quantiles(&mut result, &cells.erased(), 0, q));
        result[0]
    }

    /// [`quantile`](Self::quantile) along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[0.0, 8.0], [4.0, 4.0]].quantile_axis::<1>(0.25), tensor![2.0, 4.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn quantile_axis<const A: isize>(&self, q: f64) -> Tensor<T, S::Without>
    where
        T: Float,
        S: Axis<A>,
    {
        self.quantile_along(S::POSITION, q)
    }

    /// [`quantile`](Self::quantile) along axis `A`, which stays as [`One`].
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[0.0, 8.0], [4.0, 4.0]];
    /// assert_eq!(&x - x.quantile_keep::<1>(0.25), tensor![[-2.0, 6.0], [0.0, 0.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn quantile_keep<const A: isize>(&self, q: f64) -> Tensor<T, S::With<One>>
    where
        T: Float,
        S: Axis<A>,
    {
        self.quantile_along(S::POSITION, q)
    }

    #[track_caller]
    fn quantile_along<O: Shape>(&self, axis: usize, q: f64) -> Tensor<T, O> {
        check_fraction(q);
        let mut results = Tensor::zeros_shaped(shape::resized::<S, O>(self.shape(), axis, 1));
        quantiles(results.as_mut_slice(), &self.detached(), axis, q);
        step!(Op::Reduce(Reduction::Quantile(q), axis, axis + 1), self).finish(results)
    }
}

#[track_caller]
fn check_fraction(q: f64) {
    assert!(
        (0.0..=1.0).contains(&q),
        "a quantile must be from 0 to 1, but is {q:?}"
    );
}
