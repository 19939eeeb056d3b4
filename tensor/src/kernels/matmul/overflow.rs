//! Computes again the cells of a product in which a partial sum overflowed.
#![allow(unsafe_code)]

use super::{Matrix, Product, other};
use crate::kernels::reduce::{can_overflow, largest_finite, sum_of_products};
use crate::kernels::walk::Walk;
use crate::scalar::{Number, ScalarType, is_finite};

/// Corrects a product that has been computed. 16-bit floats were corrected while they were wide.
#[inline]
pub(super) fn mend<T: Number>(product: Product<T>) {
    if const { matches!(T::TYPE, ScalarType::F32) } {
        mend_f32(product.cast());
    } else if const { matches!(T::TYPE, ScalarType::F64) } {
        mend_f64(product.cast());
    }
}

#[cold]
#[inline(never)]
fn mend_f32(product: Product<f32>) {
    if has_overflowed(product) {
        other::widened::<f32, f64>(product);
    }
}

#[cold]
#[inline(never)]
fn mend_f64(product: Product<f64>) {
    if has_overflowed(product) {
        let Product { a, b, k, .. } = product;
        for (i, j) in not_finite(product) {
            // SAFETY: a row of `a`, a column of `b`, and their cell of `c`.
            unsafe {
                let terms = (0..k).map(|p| (*a.at(i, p), *b.at(p, j)));
                *product.cell(i, j) = sum_of_products(terms, 1.0);
            }
        }
    }
}

/// The row and the column of each result that is not finite.
fn not_finite<T: Number>(product: Product<T>) -> impl Iterator<Item = (usize, usize)> {
    let cells = (0..product.m).flat_map(move |i| (0..product.n).map(move |j| (i, j)));
    // SAFETY: the product has written each of its cells.
    cells.filter(move |&(i, j)| !is_finite(unsafe { *product.cell(i, j) }))
}

/// Whether a result is not finite, and a NaN or an infinity in an operand need not be the cause.
fn has_overflowed<T: Number>(product @ Product { a, b, m, k, n, .. }: Product<T>) -> bool {
    let largest = |matrix: Matrix<T>, sizes: [usize; 2]| {
        let walk = Walk::new(&sizes, [&[matrix.row_stride, matrix.column_stride]]);
        // SAFETY: the walk visits the cells of an operand.
        unsafe { largest_finite(matrix.first, walk) }
    };
    not_finite(product).next().is_some()
        && can_overflow::<T>(largest(a, [m, k]) * largest(b, [k, n]), k)
}
