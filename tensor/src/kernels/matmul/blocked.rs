//! Cuts a product into strips that suit the caches, and packs `b` in the order that they read it.
#![allow(unsafe_code)]

use super::product::{Operands, Product, RawMatrix};
use super::tile::{self, ROWS, Strip};
use crate::kernels::dispatch;
use crate::kernels::vector::{Native, Vector, prefetch};
use crate::scalar::Scalar;
use pulp::{Simd, WithSimd};
use std::marker::PhantomData;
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
pub(super) struct UnpackedGemm<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for UnpackedGemm<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // The scalar level would gain too little to be worth compiling.
        if const { T::Vector::<S>::WIDTH > 1 } && self.0.n >= T::Vector::<S>::WIDTH {
            self.unpacked(simd);
        } else {
            dispatch::packed_gemm(PackedGemm(self.0));
        }
    }
}

impl<T: Native> UnpackedGemm<T> {
    /// Reads `b` where it lies. Its rows must be contiguous and at least one vector long.
    #[inline(always)]
    fn unpacked<S: Simd>(self, simd: S) {
        let Operands {
            c,
            c_stride,
            a,
            b,
            m,
            k,
            n,
        } = *self.0;
        let (full, vector) = (tile::columns::<T, S>(), T::Vector::<S>::WIDTH);
        assert!(b.column_stride == 1 && n >= vector);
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
pub(super) struct PackedGemm<T>(pub(super) Product<T>);

impl<T: Native> WithSimd for PackedGemm<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Operands {
            c_stride,
            a,
            b,
            m,
            k,
            n,
            ..
        } = *self.0;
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
                // buffer has space for it.
                unsafe { pack_block::<T, S>(panels, b.skip(step, first), depth, block_width) };
                for row in (0..m).step_by(ROWS) {
                    let (rows, mut a) = (ROWS.min(m - row), a.skip(row, step));
                    if a.column_stride != 1 && block_width > 2 * full {
                        // SAFETY: these rows lie within `a`, and `depth` is at most `DEPTH`.
                        unsafe { pack_panel(a_panel, ROWS, a.transposed(), depth, rows) };
                        a = RawMatrix {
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
    const { assert!(T::Vector::<S>::WIDTH <= WIDEST) };
    let narrow = strip.width < T::Vector::<S>::WIDTH;
    let mut spare = [MaybeUninit::<T>::uninit(); ROWS * WIDEST];
    let spare = spare.as_mut_ptr().cast::<T>();
    let mut padded = strip;
    if narrow {
        padded = Strip {
            c: spare,
            c_stride: WIDEST,
            width: T::Vector::<S>::WIDTH,
            accumulate: false,
            ..strip
        };
    }
    // SAFETY: `padded` is the strip, or writes to `spare`, which has space for a vector in each row, and is written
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

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CacheLine(#[allow(dead_code, reason = "only the space is used")] [u8; 64]);

/// Space for panels on the heap, from the start of a cache line.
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

/// Copies `depth × width` values of `from` into [panels](pack_panel) one tile wide, one after another.
///
/// # Safety
/// That much of `from` must be readable, and `to` have space for the panels.
#[inline(always)]
pub(super) unsafe fn pack_block<T: Native, S: Simd>(
    to: *mut T,
    from: RawMatrix<T>,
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
                pack_panel(
                    to.add(done * full),
                    full,
                    from.skip(done, 0),
                    depth - done,
                    full,
                );
            }
        }
        if whole < width {
            pack_panel(
                to.add(whole * depth),
                full,
                from.skip(0, whole),
                depth,
                width - whole,
            );
        }
    }
}

/// Does the top of a full [panel](pack_panel) with shuffles, if the columns of `from` are contiguous and the
/// level can. It returns the number of rows done.
///
/// # Safety
/// As for `pack_panel`, one tile wide.
#[inline(always)]
unsafe fn transposed<T: Native, S: Simd>(to: *mut T, from: RawMatrix<T>, depth: usize) -> usize {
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
unsafe fn pack_panel<T: Scalar>(
    to: *mut T,
    stride: usize,
    from: RawMatrix<T>,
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
