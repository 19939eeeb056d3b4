//! The shuffles that a transpose needs, which pulp lacks.
#![allow(unsafe_code)]

use pulp::Simd;

/// A vector of bytes, in lanes of 16.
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
        // SAFETY: the caller vouches for the memory.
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
        // SAFETY: the caller vouches for the level and the memory.
        unsafe { std::arch::x86_64::_mm256_loadu2_m128i(from.offset(gap).cast(), from.cast()) }
    }

    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the caller vouches for the level and the memory.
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
        // SAFETY: the caller vouches for the level.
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
        // SAFETY: the caller vouches for the memory.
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
        // SAFETY: the caller vouches for the level.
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
