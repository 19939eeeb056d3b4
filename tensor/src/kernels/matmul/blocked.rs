//! Cuts a product of native floats into strips that suit the caches.
#![allow(unsafe_code)]

use super::pack::{self, CacheLine, Scratch};
use super::tile::{self, ROWS, Strip};
use super::{Matrix, Product};
use crate::kernels::dispatch::dispatch;
use crate::kernels::lanes::prefetch;
use crate::kernels::lanes::{Lanes, Native};
use pulp::{Simd, WithSimd};
use std::mem::MaybeUninit;

/// Steps of the inner dimension in one pass. Six rows of `a` this long stay in the first cache.
pub(super) const DEPTH: usize = 256;
/// The bytes of `b` that are packed at once, and stay in the second cache.
const BLOCK_BYTES: usize = 256 << 10;
/// Packing up to this size needs no allocation.
const STACK_BYTES: usize = 8 << 10;

/// The lanes of the widest vector.
pub(super) const WIDEST: usize = 16;

/// A product whose `b` is small, and has contiguous rows.
impl<T: Native> WithSimd for Product<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if self.n >= T::Lanes::<S>::WIDTH {
            self.unpacked(simd);
        } else {
            dispatch(Packed(self));
        }
    }
}

impl<T: Native> Product<T> {
    /// Reads `b` where it lies. Its rows must be contiguous and at least one vector long.
    #[inline(always)]
    fn unpacked<S: Simd>(self, simd: S) {
        let Self {
            c,
            c_stride,
            a,
            b,
            m,
            k,
            n,
        } = self;
        let (full, vector) = (tile::columns::<T, S>(), T::Lanes::<S>::WIDTH);
        for step in (0..k).step_by(DEPTH) {
            let mut column = 0;
            while column < n {
                // Leave the last strip at least one vector.
                let left = n - column;
                let width = if left <= full {
                    left
                } else {
                    full.min(left - vector)
                };
                let strip = Strip::<T, false> {
                    c: c.wrapping_add(column),
                    c_stride,
                    a: a.skip(0, step),
                    b: b.at(step, column),
                    b_stride: b.row_stride,
                    rows: m,
                    depth: DEPTH.min(k - step),
                    width,
                    accumulate: step > 0,
                };
                // SAFETY: the strip lies within the product, and is one vector wide or more, since
                // `full` is at least two. The first pass initialises `c`.
                unsafe { strip.run(simd) };
                column += width;
            }
        }
    }
}

/// A product whose `b` is copied, block by block, into panels one tile wide. It is a kernel of its
/// own so that small products do not pay for its stack frame.
pub(super) struct Packed<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for Packed<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Product {
            c_stride,
            a,
            b,
            m,
            k,
            n,
            ..
        } = self.0;
        let full = tile::columns::<T, S>();
        let max_depth = k.div_ceil(k.div_ceil(DEPTH));
        let max_width = (BLOCK_BYTES / size_of::<T>() / DEPTH).min(n.next_multiple_of(full));
        let far = m * n > BLOCK_BYTES / size_of::<T>();

        let mut stack = [MaybeUninit::<CacheLine>::uninit(); STACK_BYTES / size_of::<CacheLine>()];
        let mut heap;
        let panels: *mut T = if max_depth * max_width <= STACK_BYTES / size_of::<T>() {
            stack.as_mut_ptr().cast()
        } else {
            heap = Scratch::new(max_depth * max_width);
            heap.first()
        };
        let mut a_panel = [MaybeUninit::<T>::uninit(); ROWS * DEPTH];
        let a_panel = a_panel.as_mut_ptr().cast::<T>();

        for first in (0..n).step_by(max_width) {
            let block_width = max_width.min(n - first);
            for step in (0..k).step_by(max_depth) {
                let depth = max_depth.min(k - step);
                // SAFETY: the block lies within `b`. `max_width` is a multiple of `full`, so the
                // buffer has room for it.
                unsafe { pack::block::<T, S>(panels, b.skip(step, first), depth, block_width) };
                for row in (0..m).step_by(ROWS) {
                    let (rows, mut a) = (ROWS.min(m - row), a.skip(row, step));
                    if a.column_stride != 1 && block_width > 2 * full {
                        // SAFETY: these rows lie within `a`, and `depth` is at most `DEPTH`.
                        unsafe { pack::panel(a_panel, ROWS, a.transposed(), depth, rows) };
                        a = Matrix {
                            first: a_panel,
                            row_stride: 1,
                            column_stride: ROWS as isize,
                        };
                    }
                    let (mut ahead, next) = (0, self.0.a.skip(row + ROWS, step));
                    for j in (0..block_width).step_by(full) {
                        // Rows this far apart and this short defeat the processor's own guesses.
                        if far {
                            for i in 0..ROWS {
                                prefetch(self.0.cell(row + i, first + j + full - 1));
                                prefetch(next.at(i, ahead));
                            }
                            ahead += size_of::<CacheLine>() / size_of::<T>();
                        }
                        let strip = Strip {
                            c: self.0.cell(row, first + j),
                            c_stride,
                            a,
                            b: panels.wrapping_add(j * depth),
                            b_stride: full as isize,
                            rows,
                            depth,
                            width: full.min(block_width - j),
                            accumulate: step > 0,
                        };
                        // SAFETY: the strip lies within the product and the panels, which are
                        // padded. The first pass initialises `c`.
                        unsafe { run_padded(simd, strip) };
                    }
                }
            }
        }
    }
}

/// [`Strip::run`] for a strip that may be narrower than a vector.
///
/// # Safety
/// As for `run`, but `b` must be readable to a whole vector, and `rows` at most [`ROWS`].
#[inline(always)]
unsafe fn run_padded<T: Native, S: Simd>(simd: S, strip: Strip<T, true>) {
    const { assert!(T::Lanes::<S>::WIDTH <= WIDEST) };
    let narrow = strip.width < T::Lanes::<S>::WIDTH;
    let mut spare = [MaybeUninit::<T>::uninit(); ROWS * WIDEST];
    let spare = spare.as_mut_ptr().cast::<T>();
    let mut padded = strip;
    if narrow {
        padded = Strip {
            c: spare,
            c_stride: WIDEST,
            width: T::Lanes::<S>::WIDTH,
            accumulate: false,
            ..strip
        };
    }
    // SAFETY: the caller's promise; `spare` has room for a vector in each row, and is written
    // before it is read.
    unsafe {
        padded.run(simd);
        for i in 0..if narrow { strip.rows } else { 0 } {
            for j in 0..strip.width {
                let (to, sum) = (
                    strip.c.add(i * strip.c_stride + j),
                    *spare.add(i * WIDEST + j),
                );
                to.write(if strip.accumulate {
                    T::plus(*to, sum)
                } else {
                    sum
                });
            }
        }
    }
}
