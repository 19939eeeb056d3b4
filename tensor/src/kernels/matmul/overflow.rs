//! Computes again the cells of a product in which a partial sum overflowed.

use super::widened;
use crate::kernels::matrix::Matrix;
use crate::kernels::reduce::{can_overflow, largest_finite, sum_of_products};
use crate::scalar::{Number, Precision, is_finite, same_type};

/// Corrects a product that has been computed.
#[inline]
pub(super) fn mend<T: Number>(c: &mut [T], a: Matrix<'_, T>, b: Matrix<'_, T>) {
    type Mend<T> = fn(&mut [T], Matrix<'_, T>, Matrix<'_, T>);
    match T::TYPE.precision() {
        Precision::Single => same_type::<Mend<f32>, Mend<T>>(mend_f32)(c, a, b),
        Precision::Double => same_type::<Mend<f64>, Mend<T>>(mend_f64)(c, a, b),
        // 16-bit floats were corrected while they were wide, and integers wrap.
        Precision::Half | Precision::Exact => {}
    }
}

#[cold]
#[inline(never)]
fn mend_f32(c: &mut [f32], a: Matrix<'_, f32>, b: Matrix<'_, f32>) {
    if has_overflowed(c, a, b) {
        widened::in_blocks::<f64, _, _, _>(c, a, b);
    }
}

#[cold]
#[inline(never)]
fn mend_f64(c: &mut [f64], a: Matrix<'_, f64>, b: Matrix<'_, f64>) {
    if has_overflowed(c, a, b) {
        for (at, cell) in c
            .iter_mut()
            .enumerate()
            .filter(|(_, cell)| !cell.is_finite())
        {
            let (row, column) = (a.row(at / b.width()), b.column(at % b.width()));
            *cell = sum_of_products(row.iter().zip(column.iter()), 1.0);
        }
    }
}

/// Whether a result is not finite, and a NaN or an infinity in an operand need not be the cause.
fn has_overflowed<T: Number>(c: &[T], a: Matrix<'_, T>, b: Matrix<'_, T>) -> bool {
    !c.iter().all(|&x| is_finite(x))
        && can_overflow::<T>(
            largest_finite(&a.erased()) * largest_finite(&b.erased()),
            a.width(),
        )
}
