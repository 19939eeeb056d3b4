//! The microkernel: a tile of the product, held in registers.
#![allow(unsafe_code)]

use super::product::RawMatrix;
use crate::kernels::vector::{Native, Vector, prefetch};
use crate::scalar::Scalar;
use pulp::Simd;

/// The rows of a full tile.
pub(super) const ROWS: usize = 6;

/// The columns of a full tile. Six rows of it, one row of `b` and one value of `a` fill the
/// registers.
pub(super) const fn columns<T: Native, S: Simd>() -> usize {
    let vectors = if S::REGISTER_COUNT >= 32 { 4 } else { 2 };
    vectors * T::Vector::<S>::WIDTH
}

/// `c = a × b` or `c += a × b`, for a `b` with contiguous rows that is one tile wide.
///
/// If `b` is `PACKED`, its stride is a constant, which leaves enough registers to unroll the loop.
#[derive(Clone, Copy)]
pub(super) struct Strip<T, const PACKED: bool> {
    pub(super) c: *mut T,
    pub(super) c_stride: usize,
    pub(super) a: RawMatrix<T>,
    pub(super) b: *const T,
    pub(super) b_stride: isize,
    pub(super) rows: usize,
    pub(super) depth: usize,
    /// From one vector to [`columns`]. The last vector overlaps the one before it if need be, so no
    /// access is masked.
    pub(super) width: usize,
    pub(super) accumulate: bool,
}

impl<T: Native, const PACKED: bool> Strip<T, PACKED> {
    /// # Safety
    /// `a` (`rows × depth`) and `b` (`depth × width`) must be readable, and `c` (`rows × width`)
    /// writable, and initialised if `accumulate` is set. `width` must be in its stated range.
    #[inline(always)]
    pub(super) unsafe fn run<S: Simd>(self, simd: S) {
        let vectors = self.width.div_ceil(T::Vector::<S>::WIDTH);
        // SAFETY: the tiles stay within the strip, and `vectors` vectors cover `width`.
        unsafe {
            match vectors {
                4 if const { S::REGISTER_COUNT >= 32 } => self.tiles::<T::Vector<S>, 4>(simd),
                3 if const { S::REGISTER_COUNT >= 32 } => self.tiles::<T::Vector<S>, 3>(simd),
                2 => self.tiles::<T::Vector<S>, 2>(simd),
                _ => self.tiles::<T::Vector<S>, 1>(simd),
            }
        }
    }

    /// [`run`](Self::run) for at most [`ROWS`] contiguous rows of `a`. It also prefetches as many
    /// bytes from `next` on, in the order of their addresses: row by row is half as fast.
    ///
    /// # Safety
    /// As for `run`. `next` may be any address.
    #[inline(always)]
    pub(super) unsafe fn run_prefetching<S: Simd>(self, simd: S, next: *const T) {
        macro_rules! tile {
            ($vectors:literal) => {
                if self.rows == ROWS {
                    self.tile::<T::Vector<S>, ROWS, $vectors>(simd, 0, Some(next));
                } else {
                    for row in 0..self.rows {
                        self.tile::<T::Vector<S>, 1, $vectors>(simd, row, None);
                    }
                }
            };
        }
        // SAFETY: the tiles stay within the strip, and so many vectors cover `width`.
        unsafe {
            match self.width.div_ceil(T::Vector::<S>::WIDTH) {
                4 if const { S::REGISTER_COUNT >= 32 } => tile!(4),
                3 if const { S::REGISTER_COUNT >= 32 } => tile!(3),
                2 => tile!(2),
                _ => tile!(1),
            }
        }
    }

    #[inline(always)]
    unsafe fn tiles<V: Vector<Scalar = T>, const VECTORS: usize>(self, simd: V::Simd) {
        let (mut row, has_unit_stride) = (0, self.a.column_stride == 1 || self.a.row_stride == 1);
        while row < self.rows {
            // SAFETY: each tile is no taller than the rows that are left.
            row += unsafe {
                match self.rows - row {
                    1 => self.tile::<V, 1, VECTORS>(simd, row, None),
                    2 | 3 => self.tile::<V, 2, VECTORS>(simd, row, None),
                    // Eight rows as two tiles of four keep more multipliers busy than six and two.
                    6 | 7 | 9.. if has_unit_stride => self.full_tile::<V, VECTORS>(simd, row),
                    _ => self.tile::<V, 4, VECTORS>(simd, row, None),
                }
            };
        }
    }

    /// Most of the work is here. Restating a stride of one as a constant lets the loop address `a`
    /// with fixed offsets, which saves a quarter of its instructions.
    #[inline(always)]
    unsafe fn full_tile<V: Vector<Scalar = T>, const VECTORS: usize>(
        mut self,
        simd: V::Simd,
        row: usize,
    ) -> usize {
        // SAFETY: the strip has `ROWS` rows from `row` on, and one stride of `a` is 1 already.
        unsafe {
            if self.a.column_stride == 1 {
                self.a.column_stride = 1;
                self.tile::<V, ROWS, VECTORS>(simd, row, None)
            } else {
                self.a.row_stride = 1;
                self.tile::<V, ROWS, VECTORS>(simd, row, None)
            }
        }
    }

    /// Computes `HEIGHT` rows from `row` on, and returns `HEIGHT`. It prefetches from `next` on.
    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "constant ranges unroll into registers"
    )]
    unsafe fn tile<V: Vector<Scalar = T>, const HEIGHT: usize, const VECTORS: usize>(
        self,
        simd: V::Simd,
        row: usize,
        mut next: Option<*const T>,
    ) -> usize {
        let column = |v: usize| {
            if v + 1 == VECTORS {
                self.width - V::WIDTH
            } else {
                v * V::WIDTH
            }
        };
        let c = |i: usize, v: usize| self.c.wrapping_add((row + i) * self.c_stride + column(v));
        let zero = V::splat(simd, <T as Scalar>::ZERO);
        let mut sums = [[zero; VECTORS]; HEIGHT];
        let (mut a, mut b) = (self.a.skip(row, 0), self.b);

        macro_rules! step {
            ($ahead:literal) => {
                let mut b_row = [zero; VECTORS];
                for v in 0..VECTORS {
                    b_row[v] = read::<V>(simd, b.offset($ahead * self.b_stride).add(column(v)));
                }
                for i in 0..HEIGHT {
                    let x = V::splat(simd, *a.at(i, $ahead));
                    for v in 0..VECTORS {
                        sums[i][v] = x.mul_add(b_row[v], sums[i][v]);
                    }
                }
            };
        }

        // SAFETY: rows are below `rows`, steps below `depth`, and each vector ends by `width`, so
        // all accesses are within what the caller of `run` vouches for.
        unsafe {
            let unrolled = if PACKED && HEIGHT == ROWS {
                self.depth / 4
            } else {
                0
            };
            for _ in 0..unrolled {
                if let Some(next) = &mut next {
                    // Four steps use this many bytes of `a`.
                    let bytes = 4 * HEIGHT * size_of::<T>();
                    for line in 0..bytes.div_ceil(64) {
                        prefetch(next.wrapping_byte_add(64 * line));
                    }
                    *next = next.wrapping_byte_add(bytes);
                }
                step!(0);
                step!(1);
                step!(2);
                step!(3);
                (a, b) = (a.skip(0, 4), b.wrapping_offset(4 * self.b_stride));
            }
            for _ in 4 * unrolled..self.depth {
                step!(0);
                (a, b) = (a.skip(0, 1), b.wrapping_offset(self.b_stride));
            }
            // Vectors may overlap, so all are read before any is written.
            if self.accumulate {
                for i in 0..HEIGHT {
                    for v in 0..VECTORS {
                        sums[i][v] = sums[i][v].add(read::<V>(simd, c(i, v)));
                    }
                }
            }
            for i in 0..HEIGHT {
                for v in 0..VECTORS {
                    write(c(i, v), sums[i][v]);
                }
            }
        }
        HEIGHT
    }
}

/// # Safety
/// `V::WIDTH` values must be readable at `from`.
#[inline(always)]
pub(super) unsafe fn read<V: Vector>(simd: V::Simd, from: *const V::Scalar) -> V {
    const { assert!(size_of::<V::Register>() == V::WIDTH * size_of::<V::Scalar>()) };
    // SAFETY: the register is that many values, in any alignment and with any bits.
    V::from_register(simd, unsafe { from.cast::<V::Register>().read_unaligned() })
}

/// # Safety
/// `V::WIDTH` values must be writable at `to`.
#[inline(always)]
pub(super) unsafe fn write<V: Vector>(to: *mut V::Scalar, vector: V) {
    const { assert!(size_of::<V::Register>() == V::WIDTH * size_of::<V::Scalar>()) };
    // SAFETY: the register is that many values.
    unsafe { to.cast::<V::Register>().write_unaligned(vector.register()) }
}
