//! Products in a wider type than that of their operands.

use super::{bytes, half_weights};
use crate::kernels::DynView;
use crate::kernels::convert::append_converted;
use crate::kernels::matrix::Matrix;
use crate::kernels::reduce::may_have_overflowed;
use crate::kernels::uninit::{self, Writer};
use crate::scalar::{Number, Scalar};
use crate::shape::{self, MAX_RANK};
use std::mem::MaybeUninit;

/// [`matmul`](super::matmul) of floats, into the zeros of `c`.
pub(crate) fn matmul_into_f32<A: Scalar, B: Scalar>(
    c: &mut [f32],
    a: &DynView<'_, A>,
    b: &DynView<'_, B>,
) {
    each_product(c, *a, *b, |c, a, b| {
        multiply(c, a, b);
    });
}

/// [`matmul`](super::matmul) of bytes, into the zeros of `c`.
pub(crate) fn matmul_bytes<A: Scalar>(c: &mut [i32], a: &DynView<'_, A>, b: &DynView<'_, i8>) {
    each_product(c, *a, *b, bytes::multiply);
}

/// Has `multiply` fill each matrix of `c`, unless an operand is empty.
fn each_product<A: Scalar, B: Scalar, C>(
    c: &mut [C],
    mut a: DynView<'_, A>,
    mut b: DynView<'_, B>,
    multiply: fn(&mut [C], Matrix<'_, A>, Matrix<'_, B>),
) {
    if a.len() == 0 || b.len() == 0 {
        return;
    }
    if b.sizes().len() == 1 {
        b = b.unsqueeze(1);
    }
    // Beside one matrix, all the rows of `a` make one product if they can.
    if b.sizes().len() == 2 {
        a = a.merged(&[a.sizes().len() - 1, 1]).unwrap_or(a);
    }
    let (mut batch, rank) = ([1; MAX_RANK], a.sizes().len().max(b.sizes().len()) - 2);
    for sizes in [a.sizes(), b.sizes()] {
        batch[..rank]
            .iter_mut()
            .rev()
            .zip(sizes.iter().rev().skip(2))
            .for_each(|(len, &own)| *len = own.max(*len));
    }
    let (batch, len) = (&batch[..rank], c.len());
    for (c, (a, b)) in c
        .chunks_exact_mut(len / shape::count(batch))
        .zip(a.matrices(batch).zip(b.matrices(batch)))
    {
        multiply(c, a, b);
    }
}

/// Overwrites `c` with the product, which is added up in `f32`. `b` has a 16-bit type.
pub(super) fn multiply<'c, A: Scalar, B: Scalar, C: Scalar>(
    c: &'c mut [C],
    a: Matrix<'_, A>,
    b: Matrix<'_, B>,
) -> &'c mut [C] {
    let (m, n) = (a.height(), b.width());
    // A matrix times a vector is the transpose of that vector times a matrix, with the same cells.
    let streamed = if half_weights::streams(m, b) {
        Some(half_weights::multiply(a, b))
    } else {
        (n == 1 && size_of::<A>() == 2 && half_weights::streams(1, a.transposed()))
            .then(|| half_weights::multiply(b.transposed(), a.transposed()))
    };
    if let Some(sums) = streamed.filter(|sums| !may_have_overflowed(sums)) {
        append_converted(&mut Writer::over(c), &sums);
        return c;
    }
    in_blocks::<f32, _, _, _>(c, a, b)
}

/// Overwrites `c` with the product. It multiplies in `W` a block at a time, so memory stays bounded
/// and each sum is rounded once.
pub(super) fn in_blocks<'c, W: Number, A: Scalar, B: Scalar, C: Scalar>(
    c: &'c mut [C],
    a: Matrix<'_, A>,
    b: Matrix<'_, B>,
) -> &'c mut [C] {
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
pub(super) fn converted<'a, T: Scalar, U: Scalar>(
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
