//! Copies over two axes.
#![allow(unsafe_code)]

use super::register::{Register, Widest};
use super::transpose::transpose;
use crate::kernels::walk::Step;
use pulp::Simd;

/// Rows shorter than this are not worth a loop of their own.
const SHORT: usize = 8;

/// A length, and each side's stride in bytes.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) len: usize,
    pub(super) to: isize,
    pub(super) from: isize,
}

impl Axis {
    #[inline(always)]
    pub(super) fn new((len, [to, from]): Step<2>, unit: isize) -> Self {
        Self {
            len,
            to: to * unit,
            from: from * unit,
        }
    }
}

/// `across.len` rows of `along.len` cells of `cell` bytes, in no particular alignment.
///
/// Its unsafe methods need what [`copy`](super::copy) needs of those cells, and a `T` that is an
/// integer of `cell` bytes.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub(super) to: *mut u8,
    pub(super) from: *const u8,
    pub(super) cell: usize,
    /// Whether the whole copy is too large for the caches to hold.
    pub(super) is_large: bool,
    pub(super) along: Axis,
    pub(super) across: Axis,
}

impl Plane {
    /// Where cell `at` of `row` is on each side.
    #[inline(always)]
    pub(super) fn at(&self, row: usize, at: usize) -> (*mut u8, *const u8) {
        let (row, at) = (row as isize, at as isize);
        (
            self.to
                .wrapping_offset(row * self.across.to + at * self.along.to),
            self.from
                .wrapping_offset(row * self.across.from + at * self.along.from),
        )
    }

    /// Copies cells the size of an integer. The processor must have the level `S`.
    #[inline(always)]
    pub(super) unsafe fn copy<S: Simd, T: Copy>(self) {
        let Self { along, across, .. } = self;
        let cell = size_of::<T>() as isize;
        let long_rows = along.to == cell && along.len >= SHORT;
        let transposed = along.to == cell && across.from == cell;
        let packed_source = transposed && along.from == across.len as isize * cell;
        let packed_target = transposed && across.to == along.len as isize * cell;
        let fills_registers = transposed
            && Widest::is_part_of::<S>()
            && along.len * size_of::<T>() >= size_of::<Widest>()
            && across.len * size_of::<T>() >= 16;
        // SAFETY: the caller's promise, and each loop's condition is tested just before it.
        unsafe {
            match (along.len, across.len) {
                (_, 2) if packed_source => self.split::<T, 2>(),
                (_, 3) if packed_source => self.split::<T, 3>(),
                (_, 4) if packed_source => self.split::<T, 4>(),
                (2, _) if packed_target => self.interleave::<T, 2>(),
                (3, _) if packed_target => self.interleave::<T, 3>(),
                (4, _) if packed_target => self.interleave::<T, 4>(),
                _ if fills_registers => transpose::<Widest, T>(self),
                _ if long_rows && along.from == -cell => self.rows::<T, -1>(),
                _ if long_rows && along.from == 0 => self.rows::<T, 0>(),
                _ => self.tiles::<T, false>(),
            }
        }
    }

    /// Copies cells of any size but 1, 2, 4 and 8.
    #[inline(always)]
    pub(super) unsafe fn copy_wide(self) {
        // SAFETY: the caller's promise, and each `T` is from half a cell to a whole one.
        unsafe {
            match self.cell {
                3 => self.tiles::<u16, true>(),
                5..=8 => self.tiles::<u32, true>(),
                9..=16 => self.tiles::<u64, true>(),
                17..=32 => self.tiles::<u128, true>(),
                33..=64 => self.tiles::<[u128; 2], true>(),
                _ => self.tiles::<(), true>(),
            }
        }
    }

    /// The destination's rows are contiguous, and the source moves `STEP` cells along them.
    #[inline(always)]
    unsafe fn rows<T: Copy, const STEP: isize>(self) {
        for row in 0..self.across.len {
            let (to, from) = self.at(row, 0);
            for at in 0..self.along.len as isize {
                // SAFETY: both are cell `at` of the row.
                unsafe {
                    let value = from.cast::<T>().offset(at * STEP).read_unaligned();
                    to.cast::<T>().offset(at).write_unaligned(value);
                }
            }
        }
    }

    /// Deals a contiguous source out to `N` contiguous rows. With `N` known, the compiler turns
    /// this loop and the next into shuffles.
    #[inline(always)]
    unsafe fn split<T: Copy, const N: usize>(self) {
        for at in 0..self.along.len {
            for row in 0..N {
                // SAFETY: both are cell `at` of the row.
                unsafe {
                    let value = self.from.cast::<T>().add(at * N + row).read_unaligned();
                    let to = self.to.offset(row as isize * self.across.to);
                    to.cast::<T>().add(at).write_unaligned(value);
                }
            }
        }
    }

    /// Fills a contiguous destination from `N` contiguous runs in turn.
    #[inline(always)]
    unsafe fn interleave<T: Copy, const N: usize>(self) {
        for row in 0..self.across.len {
            for at in 0..N {
                // SAFETY: both are cell `at` of the row.
                unsafe {
                    let from = self.from.offset(at as isize * self.along.from);
                    let value = from.cast::<T>().add(row).read_unaligned();
                    self.to.cast::<T>().add(row * N + at).write_unaligned(value);
                }
            }
        }
    }

    /// Any strides, a cell at a time. A `WIDE` cell moves as a `T` at each of its ends, or by a
    /// call if `T` is empty.
    #[inline(always)]
    unsafe fn tiles<T: Copy, const WIDE: bool>(mut self) {
        let crossed = (1..self.along.from.abs()).contains(&self.across.from.abs());
        let (height, width) =
            if self.along.len < SHORT && self.across.len > self.along.len && self.cell <= 64 {
                (self.along, self.across) = (self.across, self.along);
                (SHORT, 128)
            } else if crossed {
                (64, 32)
            } else {
                (self.across.len, self.along.len)
            };
        for rows in pieces(self.across.len, height) {
            for cells in pieces(self.along.len, width) {
                for row in rows.clone() {
                    for at in cells.clone() {
                        let (to, from) = self.at(row, at);
                        // SAFETY: each move lies within that cell.
                        unsafe {
                            if size_of::<T>() == 0 {
                                to.copy_from_nonoverlapping(from, self.cell);
                                continue;
                            }
                            to.copy_from_nonoverlapping(from, size_of::<T>());
                            if WIDE {
                                let end = self.cell - size_of::<T>();
                                to.add(end)
                                    .copy_from_nonoverlapping(from.add(end), size_of::<T>());
                            }
                        }
                    }
                }
            }
        }
    }
}

/// `0..len` in pieces of at most `most`.
#[inline(always)]
fn pieces(len: usize, most: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        end = len.min(start + most);
        (start < end).then_some(start..end)
    })
}
