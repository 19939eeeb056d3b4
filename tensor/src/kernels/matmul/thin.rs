//! Products with so few rows that copying `b` would cost more than multiplying by it.
#![allow(unsafe_code)]
#![allow(
    clippy::needless_range_loop,
    reason = "constant ranges unroll into registers"
)]

use super::blocked::{PackedGemm, Scratch, pack_block};
use super::choice::LONGEST_CHAIN;
use super::product::{Operands, Product, RawMatrix};
use super::tile::{self, ROWS, Strip, read, write};
use crate::kernels::vector::{Native, Vector};
use crate::kernels::walk::Walk;
use crate::kernels::{copy::copy, dispatch};
use pulp::{Simd, WithSimd};

/// A product in which the rows of `a` and the columns of `b` are contiguous.
pub(super) struct DotGemv<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for DotGemv<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        assert!(self.0.a.column_stride == 1 && self.0.b.row_stride == 1);
        let mut column = 0;
        while column < self.0.n {
            column += match self.0.n - column {
                4.. => self.columns::<T::Vector<S>, 4>(simd, column),
                _ => self.columns::<T::Vector<S>, 1>(simd, column),
            };
        }
    }
}

impl<T: Native> DotGemv<T> {
    #[inline(always)]
    fn columns<V: Vector<Scalar = T>, const N: usize>(
        &self,
        simd: V::Simd,
        column: usize,
    ) -> usize {
        assert!(column + N <= self.0.n);
        let mut row = 0;
        while row < self.0.m {
            // SAFETY: the tile is no larger than the rows and columns that are left.
            row += unsafe {
                match self.0.m - row {
                    1 => self.tile::<V, 1, N>(simd, row, column),
                    2 | 4 => self.tile::<V, 2, N>(simd, row, column),
                    _ => self.tile::<V, 3, N>(simd, row, column),
                }
            };
        }
        N
    }

    /// Computes `M × N` cells, and returns `M`.
    ///
    /// # Safety
    /// They must lie within the product.
    #[inline(always)]
    unsafe fn tile<V: Vector<Scalar = T>, const M: usize, const N: usize>(
        &self,
        simd: V::Simd,
        row: usize,
        column: usize,
    ) -> usize {
        let Operands { a, b, k, .. } = *self.0;
        let zero = V::splat(simd, T::ZERO);
        let (mut sums, whole) = ([[zero; N]; M], k - k % V::WIDTH);
        // SAFETY: these rows and columns each have `k` contiguous values.
        unsafe {
            for vector in 0..k / V::WIDTH {
                let (p, mut xs) = (vector * V::WIDTH, [zero; M]);
                for i in 0..M {
                    xs[i] = read::<V>(simd, a.at(row + i, 0).add(p));
                }
                for j in 0..N {
                    let y = read::<V>(simd, b.at(0, column + j).add(p));
                    for i in 0..M {
                        sums[i][j] = xs[i].mul_add(y, sums[i][j]);
                    }
                }
            }
            let mut totals = [[T::ZERO; N]; M];
            for i in 0..M {
                for j in 0..N {
                    totals[i][j] = sums[i][j].reduce_sum();
                }
            }
            for i in 0..M {
                for j in 0..N {
                    for p in whole..k {
                        let term = T::times(*a.at(row + i, p), *b.at(p, column + j));
                        totals[i][j] = T::plus(totals[i][j], term);
                    }
                    self.0.cell(row + i, column + j).write(totals[i][j]);
                }
            }
        }
        M
    }
}

/// The rows of `b` that [`AxpyGemv`] adds up before it adds them to `c`.
pub(super) const STEPS: usize = 8;

/// A product whose `b` has contiguous rows, one vector long or more. It streams through several of
/// them side by side, and adds their multiples to each row of `c`.
pub(super) struct AxpyGemv<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for AxpyGemv<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Operands { m, k, n, .. } = *self.0;
        assert!(self.0.b.column_stride == 1 && n >= T::Vector::<S>::WIDTH);
        for row in 0..m {
            // SAFETY: this is a row of `c`, and zero bytes are the number zero.
            unsafe { self.0.cell(row, 0).write_bytes(0, n) };
        }
        let mut step = 0;
        while step < k {
            // SAFETY: `c` is initialised, and no more steps are taken than are left.
            step += unsafe {
                match k - step {
                    STEPS.. => self.steps::<T::Vector<S>, STEPS>(simd, step),
                    _ => self.steps::<T::Vector<S>, 1>(simd, step),
                }
            };
        }
    }
}

impl<T: Native> AxpyGemv<T> {
    /// Adds `K` rows of `b`, from number `step` on, and returns `K`.
    ///
    /// # Safety
    /// `b` must have those rows, and `c` be initialised.
    #[inline(always)]
    unsafe fn steps<V: Vector<Scalar = T>, const K: usize>(
        &self,
        simd: V::Simd,
        step: usize,
    ) -> usize {
        let Operands { a, b, m, n, .. } = *self.0;
        for row in 0..m {
            // SAFETY: each vector ends by column `n`.
            unsafe {
                let (c, mut xs) = (self.0.cell(row, 0), [V::splat(simd, T::ZERO); K]);
                for p in 0..K {
                    xs[p] = V::splat(simd, *a.at(row, step + p));
                }
                macro_rules! updated {
                    ($column:expr) => {{
                        let mut sum = V::splat(simd, T::ZERO);
                        for p in 0..K {
                            sum =
                                xs[p].mul_add(read::<V>(simd, b.at(step + p, 0).add($column)), sum);
                        }
                        sum.add(read::<V>(simd, c.add($column)))
                    }};
                }
                // The last vector may overlap the one before, so it is read first.
                let last = updated!(n - V::WIDTH);
                for vector in 0..(n - 1) / V::WIDTH {
                    write(c.add(vector * V::WIDTH), updated!(vector * V::WIDTH));
                }
                write(c.add(n - V::WIDTH), last);
            }
        }
        K
    }
}

/// The columns of the result that are finished, and transposed back, at once.
const BAND: usize = 8 * ROWS;

/// A product whose `b` is large and has contiguous columns, as a network's weights are stored.
///
/// It computes the transpose, `bᵀ × aᵀ`. Only the small `a` is then packed, and `b` is read once,
/// where it lies, while the multipliers work.
pub(super) struct TransposedGemm<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for TransposedGemm<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Operands { a, b, m, k, n, .. } = *self.0;
        assert!(b.row_stride == 1);
        // The scalar level would gain too little to be worth compiling.
        if const { T::Vector::<S>::WIDTH == 1 } {
            return dispatch::packed_gemm(PackedGemm(self.0));
        }
        let (full, vector) = (tile::columns::<T, S>(), T::Vector::<S>::WIDTH);
        let padded = m.next_multiple_of(full);
        let mut scratch = Scratch::<T>::new(padded * (k + BAND));
        let panels = scratch.first();
        let transposed = panels.wrapping_add(padded * k);
        // SAFETY: `aᵀ` is `k × m`, and its panels hold `k × padded` values.
        unsafe { pack_block::<T, S>(panels, a.transposed(), k, m) };

        // Restating the stride as a constant lets the tile use fixed offsets.
        let b = RawMatrix {
            column_stride: 1,
            ..b.transposed()
        };
        for first in (0..n).step_by(BAND) {
            let band = BAND.min(n - first);
            for row in (0..band).step_by(ROWS) {
                for j in (0..m).step_by(full) {
                    for step in (0..k).step_by(LONGEST_CHAIN) {
                        let strip = Strip::<T, true> {
                            c: transposed.wrapping_add(row * padded + j),
                            c_stride: padded,
                            a: b.skip(first + row, step),
                            b: panels.wrapping_add(j * k + step * full),
                            b_stride: full as isize,
                            rows: ROWS.min(band - row),
                            depth: LONGEST_CHAIN.min(k - step),
                            width: full.min(m - j).next_multiple_of(vector),
                            accumulate: step > 0,
                        };
                        // SAFETY: the strip lies within `b`, and within the panels and `transposed`, which
                        // are padded. The first step initialises `transposed`.
                        unsafe {
                            strip.run_prefetching(simd, b.at(first + row + ROWS, step * ROWS))
                        };
                    }
                }
            }
            let strides = [[self.0.c_stride as isize, 1], [1, padded as isize]];
            let walk = Walk::new(&[m, band], [&strides[0], &strides[1]]);
            let to = self.0.cell(0, first);
            // SAFETY: these are `band` columns of `c`, and their transpose has just been written.
            unsafe { copy(&walk, size_of::<T>(), 1, to.cast(), transposed.cast()) };
        }
    }
}
