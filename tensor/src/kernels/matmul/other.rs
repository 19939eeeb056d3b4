//! Products of the numbers that processors have no fused vector arithmetic for.
#![allow(unsafe_code)]

use super::{Matrix, Product, matmul};
use crate::kernels::dispatch::{Loop, dispatch_loop};
use crate::kernels::parallel;
use crate::kernels::reduce::{Line, dot};
use crate::scalar::{Number, Scalar, cast};
use std::mem::MaybeUninit;
use std::slice;

/// Multiplies in the wider type `W`, a block at a time, so memory stays bounded and each sum rounds
/// to `T` once.
pub(super) fn widened<T: Number, W: Number>(product: Product<T>) {
    /// Values in one widened block, unless a single row or column has more.
    const BLOCK: usize = 1 << 20;
    let Product { a, b, m, k, n, .. } = product;
    let side = (BLOCK / k).clamp(1, 1024);
    for row in (0..m).step_by(side) {
        let height = side.min(m - row);
        // SAFETY: these rows lie within `a`.
        let (_a_values, a) = unsafe { converted::<T, W>(a.skip(row, 0), height, k) };
        for column in (0..n).step_by(side) {
            let width = side.min(n - column);
            let mut c = Box::<[W]>::new_uninit_slice(height * width);
            // SAFETY: these columns lie within `b`, and the block within `c`, which `matmul` fills.
            unsafe {
                let (_b_values, b) = converted::<T, W>(b.skip(0, column), k, width);
                matmul(&mut c, a, b, [height, k, width]);
                let from = Matrix::dense(c.as_ptr().cast::<W>(), width);
                dispatch_loop(Convert {
                    to: product.cell(row, column),
                    stride: product.c_stride,
                    from,
                    sizes: [height, width],
                });
            }
        }
    }
}

/// A copy of `rows × columns` cells as `U`, transposed in memory if they are.
///
/// # Safety
/// The cells must be readable. The matrix lives as long as the vector.
unsafe fn converted<T: Scalar, U: Scalar>(
    from: Matrix<T>,
    rows: usize,
    columns: usize,
) -> (Vec<MaybeUninit<U>>, Matrix<U>) {
    let by_columns = from.column_stride != 1 && from.row_stride == 1;
    let (from, sizes) = match by_columns {
        true => (from.transposed(), [columns, rows]),
        false => (from, [rows, columns]),
    };
    let mut values = Box::<[U]>::new_uninit_slice(rows * columns).into_vec();
    let to = values.as_mut_ptr().cast::<U>();
    dispatch_loop(Convert {
        to,
        stride: sizes[1],
        from,
        sizes,
    });
    let matrix = Matrix::dense(to, sizes[1]);
    (
        values,
        if by_columns {
            matrix.transposed()
        } else {
            matrix
        },
    )
}

/// Whoever makes one vouches that `from` is readable and `to` writable, in rows `stride` apart.
struct Convert<T, U> {
    to: *mut U,
    stride: usize,
    from: Matrix<T>,
    sizes: [usize; 2],
}

impl<T: Scalar, U: Scalar> Loop for Convert<T, U> {
    #[inline(always)]
    fn run<Level>(self) {
        let Self {
            to,
            stride,
            from,
            sizes,
        } = self;
        for i in 0..sizes[0] {
            for j in 0..sizes[1] {
                // SAFETY: the indices are within the sizes.
                unsafe { to.add(i * stride + j).write(cast(*from.at(i, j))) };
            }
        }
    }
}

/// Integers are exact in any order, so the compiler vectorises plain loops.
pub(super) fn integers<T: Number>(product: Product<T>) {
    let Product { a, b, m, k, n, .. } = product;
    if n < 8 || (m < 4 && b.column_stride != 1) {
        for j in 0..n {
            for i in 0..m {
                // SAFETY: a row of `a`, a column of `b`, and their cell of `c`.
                unsafe {
                    let row = Line::new(a.at(i, 0), k, a.column_stride);
                    let column = Line::new(b.at(0, j), k, b.row_stride);
                    product.cell(i, j).write(cast(dot(row, column)));
                }
            }
        }
        return;
    }
    // Integers have no fused multiply, and take several times as long.
    let cost = product.cost().saturating_mul(4);
    parallel::for_each(m, cost, |rows| dispatch_loop(Plain(product.rows(rows))));
}

struct Plain<T>(Product<T>);

impl<T: Number> Loop for Plain<T> {
    #[inline(always)]
    fn run<Level>(self) {
        /// A block of `b` of this depth and width stays in the second cache.
        const DEPTH: usize = 64;
        const STRIP: usize = 512;
        let product @ Product { a, b, m, k, n, .. } = self.0;
        let mut copy = Vec::new();
        for first in (0..n).step_by(STRIP) {
            let width = STRIP.min(n - first);
            for step in (0..k).step_by(DEPTH) {
                let (depth, mut b) = (DEPTH.min(k - step), b.skip(step, first));
                if b.column_stride != 1 {
                    copy.resize(depth * width, T::ZERO);
                    // SAFETY: the block lies within `b`, and `copy` has room for it.
                    unsafe { super::pack::panel(copy.as_mut_ptr(), width, b, depth, width) };
                    b = Matrix::dense(copy.as_ptr(), width);
                }
                for i in 0..m {
                    // SAFETY: all lies within the product, and the first step initialises `c`.
                    unsafe {
                        if step == 0 {
                            product.cell(i, first).write_bytes(0, width);
                        }
                        let (c, a) = (
                            slice::from_raw_parts_mut(product.cell(i, first), width),
                            a.skip(i, step),
                        );
                        for four in 0..depth / 4 {
                            add_rows::<T, 4>(c, a, b, 4 * four);
                        }
                        for p in depth / 4 * 4..depth {
                            add_rows::<T, 1>(c, a, b, p);
                        }
                    }
                }
            }
        }
    }
}

/// Adds `K` rows of `b` from number `step` on to `c`, each times its value in the first row of `a`.
///
/// # Safety
/// Those values and rows must be readable, and the rows contiguous and as long as `c`.
#[inline(always)]
unsafe fn add_rows<T: Number, const K: usize>(
    c: &mut [T],
    a: Matrix<T>,
    b: Matrix<T>,
    step: usize,
) {
    // SAFETY: the caller's promise.
    unsafe {
        let xs: [T; K] = std::array::from_fn(|p| *a.at(0, step + p));
        for (j, sum) in c.iter_mut().enumerate() {
            for (p, &x) in xs.iter().enumerate() {
                *sum = T::plus(*sum, T::times(x, *b.at(step + p, 0).add(j)));
            }
        }
    }
}
