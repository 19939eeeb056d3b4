//! Products of integers. They are exact in any order, so the compiler vectorises plain loops.

use super::product::cost;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::matrix::Matrix;
use crate::kernels::reduce::dot;
use crate::kernels::{parallel, uninit};
use crate::scalar::{Number, cast};

/// Fewer columns than this leave a vector mostly empty, so each cell is a dot product.
const NARROW: usize = 8;
/// Fewer rows than this do not pay for gathering the rows of `b`.
const FEW_ROWS: usize = 4;

/// Fills `c`, which holds zeros.
pub(super) fn multiply<'c, T: Number>(
    c: &'c mut [T],
    a: Matrix<'_, T>,
    b: Matrix<'_, T>,
) -> &'c mut [T] {
    let sizes @ [m, _, n] = [a.height(), a.width(), b.width()];
    if n < NARROW || (m < FEW_ROWS && b.strides()[1] != 1) {
        for j in 0..n {
            for i in 0..m {
                c[i * n + j] = cast(dot(a.row(i), b.column(j)));
            }
        }
        return c;
    }
    // Integers have no fused multiply, and take several times as long.
    parallel::for_each_chunk_mut(c, n, cost::<T>(sizes).saturating_mul(4), |start, c| {
        let a = a.rows(start / n, c.len() / n);
        dispatch::integer_gemm(IntegerGemm { c, a, b });
    });
    c
}

/// `c += a × b`.
struct IntegerGemm<'a, T> {
    c: &'a mut [T],
    a: Matrix<'a, T>,
    b: Matrix<'a, T>,
}

impl<T: Number> Loop for IntegerGemm<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        /// A block of `b` of this depth and width stays in the second cache.
        const DEPTH: usize = 64;
        const STRIP: usize = 512;
        let Self { c, a, b } = self;
        let (k, n, mut copy) = (a.width(), b.width(), Vec::new());
        for first in (0..n).step_by(STRIP) {
            let width = STRIP.min(n - first);
            for step in (0..k).step_by(DEPTH) {
                let depth = DEPTH.min(k - step);
                let b = with_contiguous_rows(b.rows(step, depth).columns(first, width), &mut copy);
                for (i, c) in c.chunks_exact_mut(n).enumerate() {
                    let (c, a) = (&mut c[first..][..width], a.row(i).part(step, depth));
                    for p in (0..depth / 4).map(|four| 4 * four) {
                        let [w, x, y, z] = [a.get(p), a.get(p + 1), a.get(p + 2), a.get(p + 3)];
                        let early = b.row_slice(p).iter().zip(b.row_slice(p + 1));
                        let late = b.row_slice(p + 2).iter().zip(b.row_slice(p + 3));
                        for (sum, ((&d, &e), (&f, &g))) in c.iter_mut().zip(early.zip(late)) {
                            *sum = add_product(
                                add_product(add_product(add_product(*sum, w, d), x, e), y, f),
                                z,
                                g,
                            );
                        }
                    }
                    for p in depth / 4 * 4..depth {
                        let x = a.get(p);
                        for (sum, &y) in c.iter_mut().zip(b.row_slice(p)) {
                            *sum = add_product(*sum, x, y);
                        }
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn with_contiguous_rows<'a, T: Number>(b: Matrix<'a, T>, copy: &'a mut Vec<T>) -> Matrix<'a, T> {
    if b.strides()[1] == 1 {
        return b;
    }
    uninit::refill(copy, b.height() * b.width(), |slots| {
        uninit::fill_chunks(slots, b.width(), |row, slots| b.row(row).copy_to(slots))
    });
    Matrix::from_slice(copy, [b.height(), b.width()])
}

#[inline(always)]
fn add_product<T: Number>(sum: T, x: T, y: T) -> T {
    T::plus(sum, T::times(x, y))
}
