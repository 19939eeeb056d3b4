//! Matrix products, for any sizes and strides.
//!
//! [`matmul`] cuts a batch into single products. Those of `f32` and `f64` go to the kernel that
//! `choice` picks. The gemm crate and faer are not used: they would add their own dispatch and
//! threads, and far more to the build than these kernels do.

mod batch;
mod blocked;
mod bytes;
mod choice;
mod half_weights;
mod inline;
mod integers;
mod overflow;
mod packed;
mod points;
mod product;
#[cfg(test)]
mod tests;
mod thin;
mod tile;
mod widen;
mod widened;

pub(crate) use inline::{SMALL_BYTES, inline_product, small_product};
pub(super) use packed::multiply_packed;
pub(crate) use packed::{Panels, Rows, panel_width};
pub(crate) use widened::{matmul_bytes, matmul_into_f32};

use super::DynView;
use super::matrix::Matrix;
use super::reduce::may_have_overflowed;
use super::uninit::{self, Slots};
use crate::scalar::{Number, Precision, same_type};

/// Fills `c` with the product in row-major order. Leading axes are batches, which broadcast, and a
/// vector is a row on the left and a column on the right. Sizes that do not agree give a panic or a wrong result.
pub(crate) fn matmul<'c, T: Number>(
    c: &'c mut Slots<T>,
    a: &DynView<'_, T>,
    b: &DynView<'_, T>,
) -> &'c mut [T] {
    match (a.sizes().len(), b.sizes().len()) {
        (..=2, 1) => multiply(c, a.matrix(), b.matrix().transposed()),
        (..=2, 2) => multiply(c, a.matrix(), b.matrix()),
        _ => batch::multiply_batches(c, a, b),
    }
}

/// Fills `c` with one product, row by row.
pub(super) fn multiply<'c, T: Number>(
    c: &'c mut Slots<T>,
    a: Matrix<'_, T>,
    b: Matrix<'_, T>,
) -> &'c mut [T] {
    assert!(a.width() == b.height() && Some(c.len()) == a.height().checked_mul(b.width()));
    if c.is_empty() || a.width() == 0 {
        return uninit::fill(c, T::ZERO);
    }
    type Kernel<T> = for<'c> fn(&'c mut Slots<T>, Matrix<'_, T>, Matrix<'_, T>) -> &'c mut [T];
    // With `if const`, a program compiles only the kernels of the types that it uses.
    let c = if const { T::TYPE.has(Precision::Single) } {
        same_type::<Kernel<f32>, Kernel<T>>(product::multiply_f32)(c, a, b)
    } else if const { T::TYPE.has(Precision::Double) } {
        same_type::<Kernel<f64>, Kernel<T>>(product::multiply_f64)(c, a, b)
    } else if const { T::TYPE.has(Precision::Half) } {
        widened::multiply(uninit::fill(c, T::ZERO), a, b)
    } else {
        integers::multiply(uninit::fill(c, T::ZERO), a, b)
    };
    if a.width() > 1 && may_have_overflowed(c) {
        overflow::mend(c, a, b);
    }
    c
}
