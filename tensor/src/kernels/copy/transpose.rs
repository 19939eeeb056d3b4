//! The transpose of a plane, through registers and a tile that stays in the first-level cache.
//!
//! Rows a power of two apart compete for a few cache sets. The tile lets each side finish with a
//! few whole lines at a time, whatever its stride.
#![allow(unsafe_code)]

use super::planes::Plane;
use crate::kernels::vector::prefetch;
use pulp::Simd;
use std::mem::MaybeUninit;

/// The bytes in one row of a tile.
const PITCH: usize = 256;
/// The rows of a tile.
const ROWS: usize = 64;
const LINE: usize = 64;

#[repr(align(64))]
struct Tile(MaybeUninit<[[u8; PITCH]; ROWS]>);

/// A block that would overhang an edge moves back instead, and writes some cells a second time.
///
/// # Safety
///
/// As for [`Plane`] and [`Register`]. The destination is contiguous along the rows, which fill an
/// `R`. The source is contiguous across them, for 16 bytes or more.
#[inline(always)]
pub(super) unsafe fn transpose<R: Register, T>(plane: Plane) {
    let cell = size_of::<T>();
    let (height, width) = (16 / cell, size_of::<R>() / cell);
    let mut tile = Tile(MaybeUninit::uninit());
    let tile = tile.0.as_mut_ptr().cast::<u8>();
    let (down, along) = (
        plane.across.len.div_ceil(ROWS),
        plane.along.len.div_ceil(PITCH / cell),
    );
    // Streaming needs whole lines, each written once. It has no use for the destination's order,
    // so the tiles then follow the source's.
    let lines = plane.to.addr() | plane.across.to as usize | (plane.along.len * cell);
    let streams =
        plane.is_large && lines.is_multiple_of(LINE) && plane.across.len.is_multiple_of(height);
    let corner = |tile: usize| match streams {
        true => (tile % down * ROWS, tile / down * (PITCH / cell)),
        false => (tile / along * ROWS, tile % along * (PITCH / cell)),
    };
    for index in 0..down * along {
        let ((top, left), next) = (corner(index), corner(index + 1));
        let (bottom, right) = (
            plane.across.len.min(top + ROWS),
            plane.along.len.min(left + PITCH / cell),
        );
        let (top, left) = (top.min(bottom - height), left.min(right - width));
        let (tall, wide) = (bottom - top, right - left);
        for at in starts(wide, width) {
            for at in at..at + width {
                let (_, from) = plane.at(next.0, next.1 + at);
                (0..ROWS * cell / LINE).for_each(|line| prefetch(from.wrapping_add(line * LINE)));
            }
            for row in starts(tall, height) {
                let (_, from) = plane.at(top + row, left + at);
                // SAFETY: the block lies within both the plane and the tile.
                unsafe { block::<R, T>(tile.add(row * PITCH + at * cell), from, plane.along.from) }
            }
        }
        for row in 0..tall {
            if !streams {
                let (ahead, _) = plane.at(next.0 + row, next.1);
                (0..PITCH / LINE).for_each(|line| prefetch(ahead.wrapping_add(line * LINE)));
            }
            let (to, _) = plane.at(top + row, left);
            for at in starts(wide * cell, size_of::<R>()) {
                // SAFETY: the blocks filled `wide` cells of this row, and the plane has them. If
                // it streams they are aligned, and no other tile has any of them.
                unsafe {
                    let value = tile.add(row * PITCH + at).cast::<R>().read_unaligned();
                    match streams {
                        true => value.stream(to.add(at)),
                        false => to.add(at).cast::<R>().write_unaligned(value),
                    }
                }
            }
        }
    }
    if streams {
        R::end_streams();
    }
}

/// Where blocks of `size` start, to cover `0..len` and no more. `len` is at least `size`.
#[inline(always)]
fn starts(len: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(size)).map(move |block| (block * size).min(len - size))
}

/// Reads 16 bytes for each cell of an `R`, `stride` apart, and writes them as rows of a tile.
#[inline(always)]
unsafe fn block<R: Register, T>(to: *mut u8, from: *const u8, stride: isize) {
    let side = 16 / size_of::<T>();
    // SAFETY: the processor has the level, and the block lies within the plane and the tile.
    unsafe {
        let gap = side as isize * stride;
        let mut rows = [R::read_lanes(from, gap); 16];
        for (at, row) in rows[..side].iter_mut().enumerate() {
            *row = R::read_lanes(from.offset(at as isize * stride), gap);
        }
        // Each perfect shuffle trades one bit of a cell's row for one of its column.
        for _ in 0..side.ilog2() {
            let before = rows;
            for at in 0..side / 2 {
                [rows[2 * at], rows[2 * at + 1]] =
                    before[at].zip(before[at + side / 2], size_of::<T>());
            }
        }
        for (at, &row) in rows[..side].iter().enumerate() {
            to.add(at * PITCH).cast::<R>().write_unaligned(row);
        }
    }
}

/// A vector of bytes, in lanes of 16, with the shuffles that pulp lacks.
///
/// The unsafe methods need a level that the register [is part of](Self::is_part_of).
pub(super) trait Register: Copy {
    /// Whether the level `S` has this register's instructions.
    fn is_part_of<S: Simd>() -> bool;

    /// Reads each lane `gap` bytes after the one before, where 16 bytes must be readable.
    unsafe fn read_lanes(from: *const u8, gap: isize) -> Self;

    /// Within each lane, alternates the `cell`-byte cells of the two registers: first those of the
    /// lower halves, then those of the upper.
    unsafe fn zip(self, other: Self, cell: usize) -> [Self; 2];

    /// Writes to an aligned address, past the caches if the processor can. Nothing else may touch
    /// that memory until [`end_streams`](Self::end_streams).
    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the bytes lie in the plane, and are aligned if they are written.
        unsafe { to.cast::<Self>().write(self) }
    }

    #[inline(always)]
    fn end_streams() {}
}

#[cfg(target_arch = "x86_64")]
pub(super) type Widest = std::arch::x86_64::__m256i;

#[cfg(target_arch = "x86_64")]
impl Register for Widest {
    #[inline(always)]
    fn is_part_of<S: Simd>() -> bool {
        size_of::<S::u8s>() >= size_of::<Self>()
    }

    #[inline(always)]
    unsafe fn read_lanes(from: *const u8, gap: isize) -> Self {
        // SAFETY: the processor has the level, and the bytes lie in the plane.
        unsafe { std::arch::x86_64::_mm256_loadu2_m128i(from.offset(gap).cast(), from.cast()) }
    }

    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the processor has the level, and the bytes lie in the plane.
        unsafe { std::arch::x86_64::_mm256_stream_si256(to.cast(), self) }
    }

    #[inline(always)]
    fn end_streams() {
        // SAFETY: every x86-64 processor has this fence.
        unsafe { std::arch::x86_64::_mm_sfence() }
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self, cell: usize) -> [Self; 2] {
        use std::arch::x86_64::*;
        let (a, b) = (self, other);
        // SAFETY: the processor has a level with these instructions.
        unsafe {
            match cell {
                1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
                4 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
                _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
pub(super) type Widest = std::arch::aarch64::uint8x16_t;

#[cfg(target_arch = "aarch64")]
impl Register for Widest {
    #[inline(always)]
    fn is_part_of<S: Simd>() -> bool {
        size_of::<S::u8s>() >= size_of::<Self>()
    }

    #[inline(always)]
    unsafe fn read_lanes(from: *const u8, _: isize) -> Self {
        // SAFETY: the bytes lie in the plane, and are aligned if they are written.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self, cell: usize) -> [Self; 2] {
        use pulp::bytemuck::cast;
        use std::arch::aarch64::*;
        macro_rules! both {
            ($low:ident, $high:ident) => {{
                let (a, b) = (cast(self), cast(other));
                [cast($low(a, b)), cast($high(a, b))]
            }};
        }
        // SAFETY: the processor has a level with these instructions.
        unsafe {
            match cell {
                1 => both!(vzip1q_u8, vzip2q_u8),
                2 => both!(vzip1q_u16, vzip2q_u16),
                4 => both!(vzip1q_u32, vzip2q_u32),
                _ => both!(vzip1q_u64, vzip2q_u64),
            }
        }
    }
}

/// Other processors have no level but the scalar one.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) type Widest = u128;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Register for Widest {
    fn is_part_of<S: Simd>() -> bool {
        false
    }

    unsafe fn read_lanes(_: *const u8, _: isize) -> Self {
        unreachable!("no level has this register")
    }

    unsafe fn zip(self, _: Self, _: usize) -> [Self; 2] {
        unreachable!("no level has this register")
    }
}
