//! Matrix products, for any sizes and strides.
#![allow(unsafe_code)]

mod batch;
mod blocked;
mod choice;
mod inline;
mod other;
mod overflow;
mod pack;
#[cfg(test)]
mod tests;
mod thin;
mod tile;
mod turned;

pub(crate) use batch::matmul_batch;
pub(crate) use inline::inline_product;

use super::reduce::may_have_overflowed;
use crate::scalar::{Number, ScalarType};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

/// A matrix in someone else's memory. Strides count elements.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<T> {
    pub(crate) first: *const T,
    pub(crate) row_stride: isize,
    pub(crate) column_stride: isize,
}

impl<T: Copy> Matrix<T> {
    fn dense(first: *const T, columns: usize) -> Self {
        Self {
            first,
            row_stride: columns as isize,
            column_stride: 1,
        }
    }

    /// The matrix that lies `offset` further on.
    #[inline(always)]
    fn moved(self, offset: isize) -> Self {
        Self {
            first: self.first.wrapping_offset(offset),
            ..self
        }
    }

    /// It wraps, since kernels look past the edge, and an axis of length 1 may have any stride.
    #[inline(always)]
    fn at(self, row: usize, column: usize) -> *const T {
        let down = self.row_stride.wrapping_mul(row as isize);
        let along = self.column_stride.wrapping_mul(column as isize);
        self.first.wrapping_offset(down.wrapping_add(along))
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
/// `k × n` one, `c` room for `m` rows of `n` values that nothing else reaches, and that no size is
/// zero.
#[derive(Clone, Copy)]
struct Product<T> {
    c: *mut T,
    c_stride: usize,
    a: Matrix<T>,
    b: Matrix<T>,
    m: usize,
    k: usize,
    n: usize,
}

// SAFETY: `a` and `b` are only read, and threads are given parts that share no cell of `c`.
unsafe impl<T: Send + Sync> Send for Product<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for Product<T> {}

impl<T: Copy> Product<T> {
    #[inline(always)]
    fn new(c: &mut [MaybeUninit<T>], a: Matrix<T>, b: Matrix<T>, [m, k, n]: [usize; 3]) -> Self {
        Self {
            c: c.as_mut_ptr().cast(),
            c_stride: n,
            a,
            b,
            m,
            k,
            n,
        }
    }

    #[inline(always)]
    fn cell(self, row: usize, column: usize) -> *mut T {
        self.c.wrapping_add(row * self.c_stride + column)
    }

    fn rows(self, rows: Range<usize>) -> Self {
        assert!(!rows.is_empty() && rows.end <= self.m);
        Self {
            c: self.cell(rows.start, 0),
            a: self.a.skip(rows.start, 0),
            m: rows.len(),
            ..self
        }
    }

    fn columns(self, columns: Range<usize>) -> Self {
        assert!(!columns.is_empty() && columns.end <= self.n);
        Self {
            c: self.cell(0, columns.start),
            b: self.b.skip(0, columns.start),
            n: columns.len(),
            ..self
        }
    }

    /// The bytes that would take as long to stream. Each value of `b` serves about sixteen rows in
    /// the time that it takes to arrive.
    #[inline(always)]
    fn cost(self) -> usize {
        let b_bytes = self.k.saturating_mul(self.n * size_of::<T>());
        b_bytes.saturating_mul(1 + self.m / 16)
    }

    /// Names the type that `T` is known to be.
    fn cast<U: Number>(self) -> Product<U>
    where
        T: Number,
    {
        assert!(T::TYPE == U::TYPE);
        let Self {
            c,
            c_stride,
            a,
            b,
            m,
            k,
            n,
        } = self;
        Product {
            c: c.cast(),
            c_stride,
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
    let product = Product::new(c, a, b, [m, k, n]);
    product.multiply();
    // SAFETY: the product has filled `c`, which is dense.
    if k > 1 && may_have_overflowed(unsafe { slice::from_raw_parts(product.c, m * n) }) {
        overflow::mend(product);
    }
}

impl<T: Number> Product<T> {
    #[inline(always)]
    fn multiply(self) {
        if const { matches!(T::TYPE, ScalarType::F32) } {
            product_f32(self.cast());
        } else if const { matches!(T::TYPE, ScalarType::F64) } {
            product_f64(self.cast());
        } else if const { T::TYPE.is_float() } {
            other::widened::<T, f32>(self);
        } else {
            other::integers(self);
        }
    }
}

// Not generic, so that they are compiled once, in this crate.
#[inline(never)]
fn product_f32(product: Product<f32>) {
    product.run(product_f32);
}

#[inline(never)]
fn product_f64(product: Product<f64>) {
    product.run(product_f64);
}
