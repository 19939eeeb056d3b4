//! Which kernel multiplies native floats.

use super::blocked::{DEPTH, WIDEST};
use super::thin::STEPS;
use crate::kernels::SimdLevel;
use crate::kernels::matrix::Matrix;
use crate::kernels::vector::Native;
use std::ops::RangeInclusive;

/// The most terms that any kernel adds one after another. Rounding errors grow with it.
pub(super) const LONGEST_CHAIN: usize = 512;

/// A `b` up to this size stays in the first cache wherever its rows lie.
const UNPACKED_BYTES: usize = 32 << 10;
/// Up to this many rows of `a`, reading `b` once is all that a product costs.
const STREAMING_ROWS: usize = 3;
/// A result with a side up to this long would leave most of a tile empty.
const THIN_SIDE: usize = 4;
/// With a result this small, each value of `b` serves too few to be worth packing, however many it has.
const NARROW_SIDE: usize = 32;
/// Up to this many rows, dot products beat packing if each row has as many terms for each.
const DOT_ROWS: usize = 16;

/// With fewer rows the transposed kernel's vectors are half empty, and with more, packing `b` pays.
const TRANSPOSED_ROWS: RangeInclusive<usize> = 7..=256;
/// A shorter inner axis does not pay for transposing the result.
const TRANSPOSED_DEPTH: RangeInclusive<usize> = 256..=4096;
/// The transposed kernel reads its packed `a` again for each tile, so that has to stay in the caches.
const TRANSPOSED_BYTES: usize = 1 << 20;

/// The kernels, in the order in which they are considered.
#[derive(Clone, Copy)]
pub(super) enum Kernel {
    AxpyGemv,
    TransposedGemm,
    DotGemv,
    UnpackedGemm,
    PackedGemm,
}

impl Kernel {
    /// The fastest of those that take these strides.
    #[inline(always)]
    pub(super) fn choose<T: Native>(a: Matrix<'_, T>, b: Matrix<'_, T>) -> Self {
        let (m, k, n) = (a.height(), a.width(), b.width());
        let (a_has_rows, [b_has_columns, b_has_rows]) =
            (a.strides()[1] == 1, b.strides().map(|stride| stride == 1));
        let is_small = k.saturating_mul(n) <= UNPACKED_BYTES / size_of::<T>();
        let has_dots = a_has_rows && b_has_columns && k >= WIDEST;
        if b_has_rows && n >= WIDEST && m <= STREAMING_ROWS && !is_small {
            Self::AxpyGemv
        } else if b_has_columns
            && TRANSPOSED_DEPTH.contains(&k)
            && TRANSPOSED_ROWS.contains(&m)
            && m <= n
            && m * k * size_of::<T>() <= TRANSPOSED_BYTES
        {
            Self::TransposedGemm
        } else if has_dots && (m.min(n) <= THIN_SIDE || m <= DOT_ROWS.min(k / DOT_ROWS)) {
            Self::DotGemv
        } else if b_has_rows && (is_small || m.max(n) <= NARROW_SIDE) {
            Self::UnpackedGemm
        } else {
            Self::PackedGemm
        }
    }

    /// The longest inner axis that the kernel adds up within [`LONGEST_CHAIN`].
    pub(super) fn most_terms<T>(self) -> usize {
        match self {
            Self::AxpyGemv => LONGEST_CHAIN * STEPS,
            Self::DotGemv => LONGEST_CHAIN * SimdLevel::current().lanes::<T>(),
            Self::TransposedGemm | Self::UnpackedGemm | Self::PackedGemm => {
                (LONGEST_CHAIN - DEPTH) * DEPTH
            }
        }
    }
}
