//! The array API beyond arithmetic: its shapes and sums, random numbers, linear algebra and spectra.

#[cfg(feature = "algebra")]
mod complex;
mod einsum;
#[cfg(feature = "algebra")]
mod fft;
#[cfg(feature = "algebra")]
mod linalg;
mod namespace;
mod random;

use tensor::prelude::*;

type Matrix<T> = Tensor<T, Shape![_, _]>;

/// Equality that tells the zeros apart, and holds for NaN.
#[track_caller]
fn assert_same<T: std::fmt::Debug>(found: T, expected: T) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}
