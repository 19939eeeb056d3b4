//! Rows of `f32` times a matrix of 16-bit floats, which is widened in registers as it streams past.

use super::widen::Widener;
use crate::kernels::dispatch;
use crate::kernels::matrix::Matrix;
use crate::kernels::vector::{F32s, Vector};
use crate::scalar::{Scalar, cast};
use pulp::{Simd, WithSimd};

/// With more rows, converting the matrix block by block costs less than reading it for each.
const MOST_ROWS: usize = 4;
/// Lines of the matrix that are read side by side.
const LINES: usize = 8;
/// Past this, the sums would be longer than the documented accuracy allows.
const MOST_TERMS: usize = 1 << 13;

/// Whether [`multiply`] takes so many rows and this matrix, and is worth it.
pub(super) fn streams<W: Scalar>(rows: usize, b: Matrix<'_, W>) -> bool {
    rows <= MOST_ROWS
        && b.strides().contains(&1)
        && b.height() <= MOST_TERMS
        && b.height().min(b.width()) >= 16
}

/// The product, row by row.
pub(super) fn multiply<A: Scalar, W: Scalar>(a: Matrix<'_, A>, b: Matrix<'_, W>) -> Vec<f32> {
    let mut c = vec![0.0; a.height() * b.width()];
    let a: Vec<f32> = (0..a.height())
        .flat_map(|row| a.row(row).iter().map(cast))
        .collect();
    dispatch::half_gemv(Gemv {
        c: &mut c,
        a: &a,
        b,
    });
    c
}

struct Gemv<'a, W> {
    c: &'a mut [f32],
    a: &'a [f32],
    b: Matrix<'a, W>,
}

impl<W: Scalar> WithSimd for Gemv<'_, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (k, n, has_rows) = (self.b.height(), self.b.width(), self.b.strides()[1] == 1);
        let b = if has_rows {
            self.b
        } else {
            self.b.transposed()
        };
        for first in (0..b.height()).step_by(LINES) {
            // A short last group repeats a line, whose second result is dropped.
            let (count, mut lines) = (LINES.min(b.height() - first), [b.row_slice(first); LINES]);
            for (at, line) in lines.iter_mut().enumerate().take(count) {
                *line = b.row_slice(first + at);
            }
            for (c, a) in self.c.chunks_exact_mut(n).zip(self.a.chunks_exact(k)) {
                if !has_rows {
                    c[first..][..count]
                        .iter_mut()
                        .zip(dots(simd, a, lines))
                        .for_each(|(c, dot)| *c += dot);
                } else if let Some(&factors) = a[first..].first_chunk() {
                    add_multiples(simd, c, factors, lines);
                } else {
                    (0..count).for_each(
                        #[inline(always)]
                        |at| add_multiples(simd, c, [a[first + at]], [lines[at]]),
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn dots<S: Simd, W: Scalar>(simd: S, a: &[f32], mut lines: [&[W]; LINES]) -> [f32; LINES] {
    let (widener, width, mut sums) = (
        Widener::new(simd),
        F32s::<S>::WIDTH,
        [F32s::splat(simd, 0.0); LINES],
    );
    lines.iter_mut().for_each(|line| *line = &line[..a.len()]);
    for at in 0..a.len() / width {
        let x = F32s::load(simd, a, at);
        for (sum, line) in sums.iter_mut().zip(lines) {
            *sum = x.mul_add(widener.load(line, at), *sum);
        }
    }
    let mut dots = [0.0; LINES];
    for ((dot, sum), line) in dots.iter_mut().zip(sums).zip(lines) {
        *dot = (a.len() / width * width..a.len()).fold(sum.reduce_sum(), |dot, at| {
            dot + a[at] * cast::<W, f32>(line[at])
        });
    }
    dots
}

#[inline(always)]
fn add_multiples<S: Simd, W: Scalar, const N: usize>(
    simd: S,
    c: &mut [f32],
    factors: [f32; N],
    mut lines: [&[W]; N],
) {
    let (widener, width, len) = (Widener::new(simd), F32s::<S>::WIDTH, c.len());
    lines.iter_mut().for_each(|line| *line = &line[..len]);
    for at in 0..len / width {
        let mut sum = F32s::splat(simd, 0.0);
        for (factor, line) in factors.into_iter().zip(lines) {
            sum = F32s::splat(simd, factor).mul_add(widener.load(line, at), sum);
        }
        sum.add(F32s::load(simd, c, at)).store(c, at);
    }
    for at in len / width * width..len {
        c[at] += factors
            .into_iter()
            .zip(lines)
            .map(|(factor, line)| factor * cast::<W, f32>(line[at]))
            .sum::<f32>();
    }
}
