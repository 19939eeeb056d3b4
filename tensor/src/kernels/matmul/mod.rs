//! Matrix products, for any sizes and strides.
#![allow(unsafe_code)]

mod blocked;
mod inline;
mod pack;
mod tile;

pub(crate) use inline::inline_product;

use super::dispatch::dispatch;
use crate::scalar::{Arithmetic, Number, Scalar, ScalarType, cast};
use std::mem::MaybeUninit;

/// A matrix in someone else's memory. Strides count elements.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<T> {
    pub(crate) first: *const T,
    pub(crate) row_stride: isize,
    pub(crate) column_stride: isize,
}

impl<T: Copy> Matrix<T> {
    #[inline(always)]
    fn at(self, row: usize, column: usize) -> *const T {
        let offset = row as isize * self.row_stride + column as isize * self.column_stride;
        self.first.wrapping_offset(offset)
    }

    /// The part from `[row, column]` on.
    #[inline(always)]
    fn skip(self, row: usize, column: usize) -> Self {
        Self {
            first: self.at(row, column),
            ..self
        }
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        Self {
            row_stride: self.column_stride,
            column_stride: self.row_stride,
            ..self
        }
    }

    fn cast<U>(self) -> Matrix<U> {
        Matrix {
            first: self.first.cast(),
            row_stride: self.row_stride,
            column_stride: self.column_stride,
        }
    }
}

/// `c = a × b`. Whoever makes one vouches that `a` is a readable `m × k` matrix, `b` a readable
/// `k × n` one, `c` room for `m × n` dense values that overlap neither, and that no size is zero.
#[derive(Clone, Copy)]
struct Product<T> {
    c: *mut T,
    a: Matrix<T>,
    b: Matrix<T>,
    m: usize,
    k: usize,
    n: usize,
}

impl<T: Copy> Product<T> {
    fn cast<U>(self) -> Product<U> {
        let Self { c, a, b, m, k, n } = self;
        Product {
            c: c.cast(),
            a: a.cast(),
            b: b.cast(),
            m,
            k,
            n,
        }
    }
}

/// Fills `c` with the product of `a` and `b`, row by row.
///
/// # Safety
/// `a` must be a readable `m × k` matrix and `b` a readable `k × n` one.
pub(crate) unsafe fn matmul<T: Number>(
    c: &mut [MaybeUninit<T>],
    a: Matrix<T>,
    b: Matrix<T>,
    [m, k, n]: [usize; 3],
) {
    assert_eq!(Some(c.len()), m.checked_mul(n));
    if c.is_empty() || k == 0 {
        return c.fill(MaybeUninit::new(T::ZERO));
    }
    let product = Product {
        c: c.as_mut_ptr().cast::<T>(),
        a,
        b,
        m,
        k,
        n,
    };
    match T::TYPE {
        ScalarType::F32 => product_f32(product.cast()),
        ScalarType::F64 => product_f64(product.cast()),
        _ => plain(product),
    }
}

// Not generic, so that they are compiled once, in this crate.
#[inline(never)]
fn product_f32(product: Product<f32>) {
    dispatch(product);
}

#[inline(never)]
fn product_f64(product: Product<f64>) {
    dispatch(product);
}

/// For the numbers without a tuned kernel. Sums run in the wide type.
fn plain<T: Number>(Product { c, a, b, m, k, n }: Product<T>) {
    const STRIP: usize = 64;
    for i in 0..m {
        for first in (0..n).step_by(STRIP) {
            let sums = &mut [T::Wide::ZERO; STRIP][..STRIP.min(n - first)];
            for p in 0..k {
                for (j, sum) in sums.iter_mut().enumerate() {
                    // SAFETY: the indices are within the sizes that `Product` vouches for.
                    let (x, y) = unsafe { (*a.at(i, p), *b.at(p, first + j)) };
                    *sum = Arithmetic::plus(*sum, Arithmetic::times(cast(x), cast(y)));
                }
            }
            for (j, &sum) in sums.iter().enumerate() {
                // SAFETY: as above.
                unsafe { c.add(i * n + first + j).write(cast(sum)) };
            }
        }
    }
}
