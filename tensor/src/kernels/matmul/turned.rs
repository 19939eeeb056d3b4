//! A few rows times a large `b` whose columns are contiguous, as a network's weights are stored.
//!
//! It computes the transpose, `bᵀ × aᵀ`. Only the small `a` is then packed, and `b` is read once,
//! where it lies, while the multipliers work.
#![allow(unsafe_code)]

use super::choice::LONGEST_CHAIN;
use super::pack::{self, Scratch};
use super::tile::{self, ROWS, Strip};
use super::{Matrix, Product};
use crate::kernels::copy::copy;
use crate::kernels::lanes::{Lanes, Native};
use crate::kernels::walk::Walk;
use pulp::{Simd, WithSimd};

/// The columns of the result that are finished, and turned back, at once.
const BAND: usize = 8 * ROWS;
/// The packed `a` is read again for each tile, so it has to stay in the caches.
const PANEL_BYTES: usize = 1 << 20;

/// A product whose `b` has contiguous columns.
pub(super) struct Turned<T>(pub(super) Product<T>);

impl<T: Native> Turned<T> {
    /// Whether this kernel is the fastest. Fewer rows leave its vectors half empty, and a short
    /// inner axis does not pay for turning the result.
    #[inline(always)]
    pub(super) fn suits(Product { b, m, k, n, .. }: Product<T>) -> bool {
        b.row_stride == 1
            && (256..=4096).contains(&k)
            && (7..=n.min(256)).contains(&m)
            && m * k * size_of::<T>() <= PANEL_BYTES
    }
}

impl<T: Native> WithSimd for Turned<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Product { a, b, m, k, n, .. } = self.0;
        let (full, vector) = (tile::columns::<T, S>(), T::Lanes::<S>::WIDTH);
        let padded = m.next_multiple_of(full);
        let mut scratch = Scratch::<T>::new(padded * (k + BAND));
        let panels = scratch.first();
        let turned = panels.wrapping_add(padded * k);
        // SAFETY: `aᵀ` is `k × m`, and its panels hold `k × padded` values.
        unsafe { pack::block::<T, S>(panels, a.transposed(), k, m) };

        // Restating the stride as a constant lets the tile use fixed offsets.
        let b = Matrix {
            column_stride: 1,
            ..b.transposed()
        };
        for first in (0..n).step_by(BAND) {
            let band = BAND.min(n - first);
            for row in (0..band).step_by(ROWS) {
                for j in (0..m).step_by(full) {
                    for step in (0..k).step_by(LONGEST_CHAIN) {
                        let strip = Strip::<T, true> {
                            c: turned.wrapping_add(row * padded + j),
                            c_stride: padded,
                            a: b.skip(first + row, step),
                            b: panels.wrapping_add(j * k + step * full),
                            b_stride: full as isize,
                            rows: ROWS.min(band - row),
                            depth: LONGEST_CHAIN.min(k - step),
                            width: full.min(m - j).next_multiple_of(vector),
                            accumulate: step > 0,
                        };
                        // SAFETY: the strip lies within `b`, and within the panels and `turned`, which
                        // are padded. The first step initialises `turned`.
                        unsafe { strip.run_fetching(simd, b.at(first + row + ROWS, step * ROWS)) };
                    }
                }
            }
            let strides = [[self.0.c_stride as isize, 1], [1, padded as isize]];
            let walk = Walk::new(&[m, band], [&strides[0], &strides[1]]);
            let to = self.0.cell(0, first);
            // SAFETY: these are `band` columns of `c`, and their transpose has just been written.
            unsafe { copy(walk, size_of::<T>(), 1, to.cast(), turned.cast()) };
        }
    }
}
