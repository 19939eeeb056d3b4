//! Copies parts of an operand into the order in which a tile reads them.
#![allow(unsafe_code)]

use super::Matrix;
use crate::scalar::Scalar;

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
