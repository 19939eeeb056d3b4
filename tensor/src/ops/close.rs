//! Equality within a tolerance.

use super::apply::binary_to;
use crate::kernels::DynView;
use crate::scalar::{Float, Scalar, cast, is_nan};
use crate::shape::{self, Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::{Operand, Tensor};

/// How many times the tolerance `found` is from `expected`. For NaN that is infinite.
#[inline(always)]
fn excess<T: Float>(found: T, expected: T, [rtol, atol]: [f64; 2]) -> f64 {
    let (found, expected): (f64, f64) = (cast(found), cast(expected));
    let ratio = (found - expected).abs() / (atol + rtol * expected.abs());
    let ratio = if ratio >= 0.0 { ratio } else { f64::INFINITY };
    if found == expected { 0.0 } else { ratio }
}

fn within<T: Float>(tolerances: [f64; 2]) -> impl Fn(T, T) -> bool + Sync {
    #[inline(always)]
    move |found, expected| excess(found, expected, tolerances) <= 1.0
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Where `|self - expected| <= atol + rtol * |expected|`, with broadcasting.
    ///
    /// An infinity is close only to itself, and NaN to nothing. NumPy's defaults are 1e-5 and 1e-8.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.001, 1.1].isclose(1.0, 0.01, 0.0), tensor![true, false]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn isclose<R: Operand<T>>(
        &self,
        expected: R,
        rtol: f64,
        atol: f64,
    ) -> Tensor<bool, Broadcasted<S, R::Shape>>
    where
        T: Float,
        S: Broadcast<R::Shape>,
    {
        binary_to(self.view(), expected, within([rtol, atol]))
    }

    /// Whether every cell [is close](Self::isclose).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert!(tensor![0.1 + 0.2].allclose(0.3, 1e-15, 0.0));
    /// ```
    #[must_use]
    #[track_caller]
    pub fn allclose<R: Operand<T>>(&self, expected: R, rtol: f64, atol: f64) -> bool
    where
        T: Float,
        S: Broadcast<R::Shape>,
    {
        self.isclose(expected, rtol, atol).all()
    }

    /// Panics unless every cell [is close](Self::isclose), or is NaN on both sides, as in NumPy's
    /// assertion. The message counts the cells that are not, and shows the worst.
    ///
    /// ```should_panic
    /// # use tensor::prelude::*;
    /// // 2 of 3 cells are not close (rtol 0.01, atol 0.0). The worst is at [2]: expected 3.0, found 4.0
    /// tensor![1.0, 2.1, 4.0].assert_allclose(tensor![1.0, 2.0, 3.0], 0.01, 0.0);
    /// ```
    #[track_caller]
    pub fn assert_allclose<R: Operand<T>>(&self, expected: R, rtol: f64, atol: f64)
    where
        T: Float,
        S: Broadcast<R::Shape>,
    {
        let shape: Broadcasted<S, R::Shape> =
            shape::broadcast_shapes(self.shape(), expected.as_view().shape());
        let (found, expected) = (
            self.detach().stretch(shape),
            expected.as_view().into_detached().stretch(shape),
        );
        assert_close([found.erased(), expected.erased()], [rtol, atol]);
    }
}

#[track_caller]
fn assert_close<T: Float>([found, expected]: [DynView<'_, T>; 2], [rtol, atol]: [f64; 2]) {
    let (mut count, mut worst) = (0, ((1.0, 0.0), 0, T::ZERO, T::ZERO));
    for (at, (x, y)) in found.values().zip(expected.values()).enumerate() {
        // With no tolerance every excess is infinite, and the distance decides.
        let badness = (excess(x, y, [rtol, atol]), cast::<T, f64>(x - y).abs());
        if badness.0 > 1.0 && !(is_nan(x) && is_nan(y)) {
            count += 1;
            worst = if badness > worst.0 {
                (badness, at, x, y)
            } else {
                worst
            };
        }
    }
    if count > 0 {
        let ((_, mut at, x, y), mut index) = (worst, found.sizes().to_vec());
        for place in index.iter_mut().rev() {
            (*place, at) = (at % *place, at / *place);
        }
        panic!(
            "{count} of {} cells are not close (rtol {rtol:?}, atol {atol:?}). \
             The worst is at {index:?}: expected {y:?}, found {x:?}",
            found.len()
        );
    }
}
