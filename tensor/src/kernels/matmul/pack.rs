//! Copies parts of an operand into the order in which a tile reads them.
#![allow(unsafe_code)]

use super::{Matrix, tile};
use crate::kernels::lanes::{Native, prefetch};
use crate::scalar::Scalar;
use pulp::Simd;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct CacheLine(#[allow(dead_code, reason = "only the room is used")] [u8; 64]);

/// Room for panels on the heap, from the start of a cache line.
pub(super) struct Scratch<T>(Box<[MaybeUninit<CacheLine>]>, PhantomData<T>);

impl<T> Scratch<T> {
    pub(super) fn new(values: usize) -> Self {
        let lines = values.div_ceil(size_of::<CacheLine>() / size_of::<T>());
        Self(Box::new_uninit_slice(lines), PhantomData)
    }

    pub(super) fn first(&mut self) -> *mut T {
        self.0.as_mut_ptr().cast()
    }
}

/// Copies `depth × width` values of `from` into [`panel`]s one tile wide, one after another.
///
/// # Safety
/// That much of `from` must be readable, and `to` have room for the panels.
#[inline(always)]
pub(super) unsafe fn block<T: Native, S: Simd>(
    to: *mut T,
    from: Matrix<T>,
    depth: usize,
    width: usize,
) {
    /// Rows that are read side by side. Going down a whole panel would defeat the prefetcher.
    const BAND: usize = 8;
    let full = tile::columns::<T, S>();
    let whole = width - width % full;
    // SAFETY: each piece lies within the block, and goes to its own place in its panel.
    unsafe {
        if from.column_stride == 1 {
            for p in (0..depth).step_by(BAND) {
                for j in (0..whole).step_by(full) {
                    for p in p..depth.min(p + BAND) {
                        prefetch(from.at(p + BAND, j));
                        to.add(j * depth + p * full)
                            .copy_from_nonoverlapping(from.at(p, j), full);
                    }
                }
            }
        } else {
            for j in (0..whole).step_by(full) {
                let (to, from) = (to.add(j * depth), from.skip(0, j));
                let done = transposed::<T, S>(to, from, depth);
                panel(
                    to.add(done * full),
                    full,
                    from.skip(done, 0),
                    depth - done,
                    full,
                );
            }
        }
        if whole < width {
            panel(
                to.add(whole * depth),
                full,
                from.skip(0, whole),
                depth,
                width - whole,
            );
        }
    }
}

/// Does the top of a full [`panel`] with shuffles, if the columns of `from` are contiguous and the
/// level can. It returns the number of rows done.
///
/// # Safety
/// As for `panel`, one tile wide.
#[inline(always)]
unsafe fn transposed<T: Native, S: Simd>(to: *mut T, from: Matrix<T>, depth: usize) -> usize {
    #[cfg(target_arch = "x86_64")]
    if from.row_stride == 1 && S::F32_LANES >= 8 {
        use std::arch::x86_64::*;
        let (full, side) = (tile::columns::<T, S>(), 16 / size_of::<T>());
        for p in (0..depth / side).map(|band| band * side) {
            for j in (0..full / (2 * side)).map(|piece| piece * 2 * side) {
                // SAFETY: every level this wide has AVX2, and `side × 2 side` values from `[p, j]`
                // lie within the panel.
                unsafe {
                    macro_rules! read {
                        ($i:expr) => {
                            _mm256_loadu2_m128i(
                                from.at(p, j + side + $i).cast(),
                                from.at(p, j + $i).cast(),
                            )
                        };
                    }
                    macro_rules! write_pair {
                        ($i:expr, $a:expr, $b:expr) => {
                            let to = to.add((p + $i) * full + j);
                            _mm256_storeu_si256(to.cast(), _mm256_unpacklo_epi64($a, $b));
                            _mm256_storeu_si256(to.add(full).cast(), _mm256_unpackhi_epi64($a, $b));
                        };
                    }
                    let (a, b) = (read!(0), read!(1));
                    if side == 2 {
                        write_pair!(0, a, b);
                    } else {
                        let (c, d) = (read!(2), read!(3));
                        write_pair!(0, _mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
                        write_pair!(2, _mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
                    }
                }
            }
        }
        return depth - depth % side;
    }
    let _ = (to, from, depth, S::F32_LANES);
    0
}

/// Copies `depth × width` values of `from` to rows `stride` apart, and pads each row with zeros.
///
/// # Safety
/// That much of `from` must be readable, and `depth × stride` values writable at `to`.
/// `width` must not exceed `stride`.
#[inline(always)]
pub(super) unsafe fn panel<T: Scalar>(
    to: *mut T,
    stride: usize,
    from: Matrix<T>,
    depth: usize,
    width: usize,
) {
    // SAFETY: every index is below `depth` and `width`, or `stride` for `to`.
    unsafe {
        if width == stride && from.column_stride == 1 {
            for p in 0..depth {
                to.add(p * stride)
                    .copy_from_nonoverlapping(from.at(p, 0), stride);
            }
            return;
        }
        if width < stride {
            to.write_bytes(0, depth * stride);
        }
        for j in 0..width {
            for p in 0..depth {
                to.add(p * stride + j).write(*from.at(p, j));
            }
        }
    }
}
