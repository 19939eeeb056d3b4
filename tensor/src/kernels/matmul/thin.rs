//! Products with so few rows that copying `b` would cost more than multiplying by it.
#![allow(unsafe_code)]
#![allow(
    clippy::needless_range_loop,
    reason = "constant ranges unroll into registers"
)]

use super::Product;
use crate::kernels::lanes::{Lanes, Native};
use pulp::{Simd, WithSimd};

/// A product in which the rows of `a` and the columns of `b` are contiguous.
pub(super) struct Dots<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for Dots<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut column = 0;
        while column < self.0.n {
            column += match self.0.n - column {
                4.. => self.columns::<T::Lanes<S>, 4>(simd, column),
                _ => self.columns::<T::Lanes<S>, 1>(simd, column),
            };
        }
    }
}

impl<T: Native> Dots<T> {
    #[inline(always)]
    fn columns<L: Lanes<Scalar = T>, const N: usize>(&self, simd: L::Simd, column: usize) -> usize {
        let mut row = 0;
        while row < self.0.m {
            // SAFETY: the tile is no larger than the rows and columns that are left.
            row += unsafe {
                match self.0.m - row {
                    1 => self.tile::<L, 1, N>(simd, row, column),
                    2 | 4 => self.tile::<L, 2, N>(simd, row, column),
                    _ => self.tile::<L, 3, N>(simd, row, column),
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
    unsafe fn tile<L: Lanes<Scalar = T>, const M: usize, const N: usize>(
        &self,
        simd: L::Simd,
        row: usize,
        column: usize,
    ) -> usize {
        let Product { a, b, k, .. } = self.0;
        let zero = L::splat(simd, T::ZERO);
        let (mut sums, whole) = ([[zero; N]; M], k - k % L::WIDTH);
        // SAFETY: these rows and columns each have `k` contiguous values.
        unsafe {
            for vector in 0..k / L::WIDTH {
                let (p, mut xs) = (vector * L::WIDTH, [zero; M]);
                for i in 0..M {
                    xs[i] = L::read(simd, a.at(row + i, 0).add(p));
                }
                for j in 0..N {
                    let y = L::read(simd, b.at(0, column + j).add(p));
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

/// The rows of `b` that [`Multiples`] adds up before it adds them to `c`.
pub(super) const STEPS: usize = 8;

/// A product whose `b` has contiguous rows, one vector long or more. It streams through several of
/// them side by side, and adds their multiples to each row of `c`.
pub(super) struct Multiples<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for Multiples<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Product { m, k, n, .. } = self.0;
        assert!(n >= T::Lanes::<S>::WIDTH);
        for row in 0..m {
            // SAFETY: this is a row of `c`, and zero bytes are the number zero.
            unsafe { self.0.cell(row, 0).write_bytes(0, n) };
        }
        let mut step = 0;
        while step < k {
            // SAFETY: `c` is initialised, and no more steps are taken than are left.
            step += unsafe {
                match k - step {
                    STEPS.. => self.steps::<T::Lanes<S>, STEPS>(simd, step),
                    _ => self.steps::<T::Lanes<S>, 1>(simd, step),
                }
            };
        }
    }
}

impl<T: Native> Multiples<T> {
    /// Adds `K` rows of `b`, from number `step` on, and returns `K`.
    ///
    /// # Safety
    /// `b` must have those rows, and `c` be initialised.
    #[inline(always)]
    unsafe fn steps<L: Lanes<Scalar = T>, const K: usize>(
        &self,
        simd: L::Simd,
        step: usize,
    ) -> usize {
        let Product { a, b, m, n, .. } = self.0;
        for row in 0..m {
            // SAFETY: each vector ends by column `n`.
            unsafe {
                let (c, mut xs) = (self.0.cell(row, 0), [L::splat(simd, T::ZERO); K]);
                for p in 0..K {
                    xs[p] = L::splat(simd, *a.at(row, step + p));
                }
                macro_rules! updated {
                    ($column:expr) => {{
                        let mut sum = L::splat(simd, T::ZERO);
                        for p in 0..K {
                            sum = xs[p].mul_add(L::read(simd, b.at(step + p, 0).add($column)), sum);
                        }
                        sum.add(L::read(simd, c.add($column)))
                    }};
                }
                // The last vector may overlap the one before, so it is read first.
                let last = updated!(n - L::WIDTH);
                for vector in 0..(n - 1) / L::WIDTH {
                    updated!(vector * L::WIDTH).write(c.add(vector * L::WIDTH));
                }
                last.write(c.add(n - L::WIDTH));
            }
        }
        K
    }
}
