//! Products in a wider type than that of their operands.

use crate::kernels::convert::append_converted;
use crate::kernels::matrix::Matrix;
use crate::kernels::uninit::{self, Writer};
use crate::scalar::{Number, Scalar};
use std::mem::MaybeUninit;

/// Overwrites `c` with the product. It multiplies in `W` a block at a time, so memory stays bounded
/// and each sum rounds to `T` once.
pub(super) fn multiply<'c, T: Number, W: Number>(
    c: &'c mut [T],
    a: Matrix<'_, T>,
    b: Matrix<'_, T>,
) -> &'c mut [T] {
    /// Values in one widened block, unless a single row or column has more.
    const BLOCK: usize = 1 << 20;
    let (m, k, n) = (a.height(), a.width(), b.width());
    let side = (BLOCK / k).clamp(1, 1024);
    let [mut a_values, mut b_values, mut sums] = [const { Vec::<W>::new() }; 3];
    for row in (0..m).step_by(side) {
        let a = converted(a.rows(row, side.min(m - row)), &mut a_values);
        for column in (0..n).step_by(side) {
            let b = converted(b.columns(column, side.min(n - column)), &mut b_values);
            uninit::refill(&mut sums, a.height() * b.width(), |sums| {
                super::multiply(sums, a, b)
            });
            for (c, sums) in c[row * n + column..]
                .chunks_mut(n)
                .zip(sums.chunks(b.width()))
            {
                append_converted(&mut Writer::over(c), sums);
            }
        }
    }
    c
}

/// A copy of `from` in `values`, which is transposed in memory if `from` is.
fn converted<'a, T: Scalar, U: Scalar>(
    from: Matrix<'_, T>,
    values: &'a mut Vec<U>,
) -> Matrix<'a, U> {
    const STAGE: usize = 1024;
    if let [1, ..=0 | 2..] = from.strides() {
        return converted(from.transposed(), values).transposed();
    }
    let sizes @ [height, width] = [from.height(), from.width()];
    uninit::refill(values, height * width, |slots| {
        let (mut writer, mut stage) = (Writer::new(slots), [MaybeUninit::uninit(); STAGE]);
        let from = from.joined(height).unwrap_or(from);
        for row in (0..from.height()).map(|row| from.row(row)) {
            for start in (0..row.len()).step_by(STAGE) {
                append_converted(&mut writer, row.part(start, STAGE).gather(&mut stage));
            }
        }
        writer.finish()
    });
    Matrix::from_slice(values, sizes)
}
