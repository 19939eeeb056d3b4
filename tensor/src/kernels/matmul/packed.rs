//! Products with weights that were packed beforehand, and may be narrower than what they multiply.
//!
//! A row of the left side is gathered from several runs of memory as it is read, so a convolution is
//! such a product with no unfolded copy of its input.
#![allow(unsafe_code)]
#![allow(
    clippy::needless_range_loop,
    reason = "constant ranges unroll into registers"
)]

use super::choice::LONGEST_CHAIN;
use super::tile::{ROWS, write};
use super::widen::Widener;
use crate::kernels::uninit::{self, Slots};
use crate::kernels::vector::{Native, Vector, prefetch};
use crate::kernels::{SimdLevel, dispatch};
use crate::scalar::{Float, Scalar};
use pulp::{Simd, WithSimd};
use std::mem::MaybeUninit;

/// The columns of one panel of a weight that has so many, when it multiplies values of `T`.
pub(crate) fn panel_width<T>(columns: usize) -> usize {
    let level = SimdLevel::current();
    let most = if matches!(level, SimdLevel::Avx512 | SimdLevel::Neon) {
        4
    } else {
        2
    };
    let lanes = level.lanes::<T>();
    columns.div_ceil(lanes).clamp(1, most).next_power_of_two() * lanes
}

/// The left side. Row `i` is the `len` values from `starts[i] + run` on, for each of the `runs` in turn.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T> {
    pub(crate) values: &'a [T],
    pub(crate) starts: &'a [usize],
    pub(crate) runs: &'a [usize],
    pub(crate) len: usize,
}

/// The right side, as `[panel][depth][width]`, and a bias that is padded in the same way. A product may
/// use only the first of its rows, and of its columns.
#[derive(Clone, Copy)]
pub(crate) struct Panels<'a, W, T> {
    pub(crate) weights: &'a [W],
    pub(crate) bias: &'a [T],
    pub(crate) columns: usize,
    pub(crate) depth: usize,
    /// What [`panel_width`] gave.
    pub(crate) width: usize,
}

/// Fills `c` with the product plus the bias, row by row. It panics unless the sizes agree.
pub(in crate::kernels) fn multiply_packed<'c, T: Native, W: Float>(
    c: &'c mut Slots<T>,
    a: Rows<'_, T>,
    b: Panels<'_, W, T>,
) -> &'c mut [T] {
    let (width, padded) = (b.width, b.columns.next_multiple_of(b.width));
    let reach = |offsets: &[usize]| offsets.iter().copied().max().unwrap_or(0);
    let end = reach(a.starts)
        .checked_add(reach(a.runs))
        .and_then(|start| start.checked_add(a.len));
    assert!(end.is_some_and(|end| end <= a.values.len() || a.len == 0 || c.is_empty()));
    assert!(a.starts.len().checked_mul(b.columns) == Some(c.len()) && padded <= b.bias.len());
    assert!(
        a.runs
            .len()
            .checked_mul(a.len)
            .is_some_and(|depth| depth <= b.depth)
    );
    assert!(
        padded
            .checked_mul(b.depth)
            .is_some_and(|len| len <= b.weights.len())
    );
    dispatch::prepacked_gemm(Gemm { c, a, b, width });
    // SAFETY: the tiles cover each row and each column.
    unsafe { uninit::assume_init(c) }
}

/// Operands whose sizes [`multiply_packed`] has checked.
struct Gemm<'a, T, W> {
    c: &'a mut Slots<T>,
    a: Rows<'a, T>,
    b: Panels<'a, W, T>,
    width: usize,
}

impl<T: Native, W: Float> WithSimd for Gemm<'_, T, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        match self.width / T::Vector::<S>::WIDTH {
            4 if const { S::REGISTER_COUNT >= 32 } => self.panels::<T::Vector<S>, 4>(simd),
            2 => self.panels::<T::Vector<S>, 2>(simd),
            _ => self.panels::<T::Vector<S>, 1>(simd),
        }
    }
}

impl<T: Native, W: Float> Gemm<'_, T, W> {
    #[inline(always)]
    fn panels<V: Vector<Scalar = T>, const VECTORS: usize>(mut self, simd: V::Simd) {
        assert_eq!(self.width, VECTORS * V::WIDTH);
        let (rows, panel) = (self.a.starts.len(), self.b.depth * self.width);
        // While the tiles work on one panel, each fetches its share of the next from memory.
        let share = (self.width * size_of::<W>()).div_ceil(rows.div_ceil(ROWS).max(1));
        for (number, column) in (0..self.b.columns).step_by(self.width).enumerate() {
            let weights = &self.b.weights[number * panel..][..panel];
            let (mut row, mut next) = (0, weights.as_ptr_range().end);
            while row < rows {
                let place = (weights, row, column);
                row += match rows - row {
                    1 => self.tile::<V, 1, VECTORS>(simd, place, &mut next, share),
                    2 | 3 => self.tile::<V, 2, VECTORS>(simd, place, &mut next, share),
                    4 | 5 | 8 => self.tile::<V, 4, VECTORS>(simd, place, &mut next, share),
                    _ => self.tile::<V, ROWS, VECTORS>(simd, place, &mut next, share),
                };
            }
        }
    }

    /// Computes `HEIGHT` rows of one panel, and returns `HEIGHT`.
    #[inline(always)]
    fn tile<V: Vector<Scalar = T>, const HEIGHT: usize, const VECTORS: usize>(
        &mut self,
        simd: V::Simd,
        (weights, row, column): (&[W], usize, usize),
        next: &mut *const W,
        share: usize,
    ) -> usize {
        /// Bytes of weights that a lone row reads ahead. It has no time to fetch a whole panel.
        const AHEAD: usize = 512;
        let (starts, width, widener) = (
            &self.a.starts[row..][..HEIGHT],
            VECTORS * V::WIDTH,
            Widener::new(simd),
        );
        let (bias, zero) = (
            &self.b.bias[column..][..width],
            V::splat(simd, <T as Scalar>::ZERO),
        );
        let (mut sums, mut totals) = ([[zero; VECTORS]; HEIGHT], None::<[[V; VECTORS]; HEIGHT]>);
        for i in 0..HEIGHT {
            for v in 0..VECTORS {
                sums[i][v] = V::load(simd, bias, v);
            }
        }
        let (mut b, mut ahead, mut room) = (weights.as_ptr(), *next, LONGEST_CHAIN);
        macro_rules! add_totals {
            () => {
                // Left to itself, the compiler would keep some totals in the registers that the sums need.
                if let Some(totals) = std::hint::black_box(&mut totals) {
                    for i in 0..HEIGHT {
                        for v in 0..VECTORS {
                            sums[i][v] = sums[i][v].add(totals[i][v]);
                        }
                    }
                }
            };
        }
        for &run in self.a.runs {
            let mut done = 0;
            while done < self.a.len {
                if room == 0 {
                    add_totals!();
                    (totals, sums, room) = (Some(sums), [[zero; VECTORS]; HEIGHT], LONGEST_CHAIN);
                }
                let (count, mut rows) = (
                    room.min(self.a.len - done),
                    [self.a.values.as_ptr(); HEIGHT],
                );
                for i in 0..HEIGHT {
                    rows[i] = rows[i].wrapping_add(starts[i] + run + done);
                }
                macro_rules! step {
                    ($p:expr) => {
                        if HEIGHT == 1 {
                            for line in (0..width * size_of::<W>()).step_by(64) {
                                prefetch(b.wrapping_byte_add(AHEAD + line));
                            }
                        }
                        let mut b_row = [zero; VECTORS];
                        for v in 0..VECTORS {
                            b_row[v] = widener.read::<W, V>(b.add(v * V::WIDTH));
                        }
                        for i in 0..HEIGHT {
                            let x = V::splat(simd, *rows[i].add($p));
                            for v in 0..VECTORS {
                                sums[i][v] = x.mul_add(b_row[v], sums[i][v]);
                            }
                        }
                        b = b.add(width);
                    };
                }
                // SAFETY: each run of each row ends within `values`, and the panel has `width` weights for
                // each value of a row.
                unsafe {
                    for pair in 0..count / 2 {
                        if HEIGHT > 1 {
                            prefetch(ahead);
                            prefetch(ahead.wrapping_byte_add(share));
                            ahead = ahead.wrapping_byte_add(2 * share);
                        }
                        step!(2 * pair);
                        step!(2 * pair + 1);
                    }
                    if count % 2 == 1 {
                        step!(count - 1);
                    }
                }
                (done, room) = (done + count, room - count);
            }
        }
        *next = ahead;
        add_totals!();
        let (columns, count) = (self.b.columns, width.min(self.b.columns - column));
        for i in 0..HEIGHT {
            let (c, mut spare) = (
                &mut self.c[(row + i) * columns + column..][..count],
                [MaybeUninit::<T>::uninit(); 64],
            );
            let to = if count == width {
                c.as_mut_ptr()
            } else {
                spare[..width].as_mut_ptr()
            };
            for v in 0..VECTORS {
                // SAFETY: either place has `width` slots.
                unsafe { write(to.cast::<T>().add(v * V::WIDTH), sums[i][v]) };
            }
            if count < width {
                c.copy_from_slice(&spare[..count]);
            }
        }
        HEIGHT
    }
}
