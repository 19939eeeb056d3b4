//! Copies between strided columns.
#![allow(unsafe_code)]

use super::walk::Walk;

/// Copies one column. The walk's strides are those of `to`, then `from`, and count cells of
/// `width` scalars of `size` bytes each.
///
/// # Safety
///
/// Each cell of `from` is readable and each cell of `to` writable, both are aligned to `size`,
/// and no cell of `to` is reached twice or is also one of `from`.
pub(crate) unsafe fn copy(
    mut walk: Walk<2>,
    size: usize,
    width: usize,
    to: *mut u8,
    from: *const u8,
) {
    if width == 0 || walk.len() == 0 {
        return;
    }
    let (len, [to_step, from_step]) = walk.pop();
    let cell = size * width;
    for [to_at, from_at] in walk.offsets() {
        // SAFETY: the walk visits the cells that the caller vouches for.
        unsafe {
            let (to, from) = (
                to.offset(to_at * cell as isize),
                from.offset(from_at * cell as isize),
            );
            match cell {
                _ if [to_step, from_step] == [1, 1] => {
                    to.copy_from_nonoverlapping(from, len * cell)
                }
                1 => row(len, 1, to, to_step, from, from_step),
                2 => row(len, 2, to, to_step, from, from_step),
                4 => row(len, 4, to, to_step, from, from_step),
                8 => row(len, 8, to, to_step, from, from_step),
                _ => row(len, cell, to, to_step, from, from_step),
            }
        }
    }
}

#[inline(always)]
unsafe fn row(
    len: usize,
    cell: usize,
    to: *mut u8,
    to_step: isize,
    from: *const u8,
    from_step: isize,
) {
    for at in (0..len * cell).step_by(cell).map(|at| at as isize) {
        // SAFETY: as for `copy`.
        unsafe {
            to.offset(at * to_step)
                .copy_from_nonoverlapping(from.offset(at * from_step), cell)
        }
    }
}
