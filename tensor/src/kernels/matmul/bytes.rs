//! Products of bytes, added up in `i32`.

use super::widened::converted;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::matrix::Matrix;
use crate::kernels::uninit::copy_into;
use crate::scalar::{Scalar, cast};

/// The bytes of `b` in one block, which stays in the second cache.
const BLOCK: usize = 128 << 10;

/// Fills `c`. Each cell is a dot product of 16-bit values, for which processors have an instruction.
pub(super) fn multiply<A: Scalar>(c: &mut [i32], a: Matrix<'_, A>, b: Matrix<'_, i8>) {
    let (m, k, n) = (a.height(), a.width(), b.width());
    let (mut values, mut rows, mut columns) = (Vec::new(), vec![0i16; m * k], Vec::new());
    copy_into(&mut rows, &converted(a, &mut values).erased());
    let side = (BLOCK / k).next_multiple_of(4).max(4);
    for first in (0..n).step_by(side) {
        let mut b = b.columns(first, side.min(n - first)).transposed();
        if b.strides()[1] != 1 {
            columns.resize(b.height() * k, 0);
            copy_into(&mut columns, &b.erased());
            b = Matrix::from_slice(&columns, [b.height(), k]);
        }
        dispatch::byte_gemm(Dots {
            c: &mut c[first..],
            n,
            rows: &rows,
            columns: b,
        });
    }
}

struct Dots<'a> {
    c: &'a mut [i32],
    n: usize,
    rows: &'a [i16],
    columns: Matrix<'a, i8>,
}

impl Loop for Dots<'_> {
    #[inline(always)]
    fn run<Level>(mut self) {
        let m = self.rows.len() / self.columns.width();
        for row in (0..m).step_by(2) {
            if row + 1 < m {
                self.rows::<2>(row)
            } else {
                self.rows::<1>(row)
            }
        }
    }
}

impl Dots<'_> {
    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "constant ranges unroll into registers"
    )]
    fn rows<const M: usize>(&mut self, row: usize) {
        let (count, k) = (self.columns.height(), self.columns.width());
        let a: [&[i16]; M] = std::array::from_fn(|i| &self.rows[(row + i) * k..][..k]);
        for first in (0..count).step_by(4) {
            let line = |j: usize| &self.columns.row_slice((first + j).min(count - 1))[..k];
            let (b, mut sums) = ([line(0), line(1), line(2), line(3)], [[0i32; 4]; M]);
            for p in 0..k {
                for i in 0..M {
                    for j in 0..4 {
                        sums[i][j] = sums[i][j]
                            .wrapping_add(i32::from(a[i][..k][p]) * cast::<i8, i32>(b[j][p]));
                    }
                }
            }
            for i in 0..M {
                for j in 0..4.min(count - first) {
                    self.c[(row + i) * self.n + first + j] = sums[i][j];
                }
            }
        }
    }
}
