//! Feeds a loop over contiguous values from any layout. It knows neither the function nor the
//! scalar types, so it is compiled once for each number of operands.
#![allow(unsafe_code)]

use super::walk::Walk;
use std::mem::MaybeUninit;

/// The bytes of one operand that are staged at a time.
const STAGE_BYTES: usize = 2048;
/// Rows at least this long are worth a call each. Shorter ones are staged several at a time.
const LONG_ROW: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stage(#[allow(dead_code, reason = "only the room is used")] [u8; STAGE_BYTES]);

/// Calls `run` on contiguous blocks. An operand that is not contiguous over a block is copied
/// through a stage, once only if it repeats.
///
/// # Safety
/// The walk's cells are scalars of `sizes` bytes, readable in each input. Operand 0 is the output:
/// its cells are writable, distinct, in no input, and initialised if `update` is set.
#[inline(never)]
pub(super) unsafe fn in_blocks<const N: usize>(
    operands: [*mut u8; N],
    sizes: [usize; N],
    walk: &Walk<N>,
    update: bool,
    run: &dyn Fn([*mut u8; N], usize),
) {
    let mut walk = *walk;
    let (columns, column_strides) = walk.pop();
    let (rows, row_strides) = walk.pop();
    if columns == 0 {
        return;
    }
    let room = STAGE_BYTES / sizes.into_iter().fold(1, usize::max);
    let height = if columns < LONG_ROW {
        rows.min(room / columns)
    } else {
        1
    };
    let staged: [bool; N] = std::array::from_fn(|i| {
        column_strides[i] != 1 || (height > 1 && row_strides[i] != columns as isize)
    });
    let width = if staged.contains(&true) {
        columns.min(room)
    } else {
        columns
    };
    let mut stages = [MaybeUninit::<Stage>::uninit(); N];
    let stages = stages.as_mut_ptr();
    // Where each stage was filled from, and with how many cells.
    let mut held = [(std::ptr::null_mut(), 0); N];

    for offsets in walk.offsets() {
        for row in (0..rows).step_by(height) {
            for column in (0..columns).step_by(width) {
                let shape = [height.min(rows - row), width.min(columns - column)];
                let len = shape[0] * shape[1];
                let dense = [shape[1] as isize, 1];
                let strides = |i: usize| [row_strides[i], column_strides[i]];
                let homes: [_; N] = std::array::from_fn(|i| {
                    let at = offsets[i]
                        + row as isize * row_strides[i]
                        + column as isize * column_strides[i];
                    operands[i].wrapping_offset(at * sizes[i] as isize)
                });
                let mut block = homes;
                for i in (0..N).filter(|&i| staged[i]) {
                    block[i] = stages.wrapping_add(i).cast();
                    if (i > 0 || update) && (held[i].0 != homes[i] || held[i].1 < len) {
                        // SAFETY: the block lies within the operand, and fits the stage.
                        unsafe { copy(sizes[i], shape, (block[i], dense), (homes[i], strides(i))) };
                        held[i] = (homes[i], len);
                    }
                }
                run(block, len);
                if staged[0] {
                    // SAFETY: as above, and `run` has initialised the stage.
                    unsafe { copy(sizes[0], shape, (homes[0], strides(0)), (block[0], dense)) };
                }
            }
        }
    }
}

/// A pointer to a matrix, and its strides.
type Place = (*mut u8, [isize; 2]);

/// # Safety
/// `shape` values of `size` bytes must be readable at `from` and writable at `to`, without overlap.
unsafe fn copy(size: usize, shape: [usize; 2], to: Place, from: Place) {
    #[inline(always)]
    unsafe fn typed<T: Copy>([rows, columns]: [usize; 2], to: Place, from: Place) {
        for row in 0..rows as isize {
            let target = to.0.cast::<T>().wrapping_offset(row * to.1[0]);
            let source = from.0.cast::<T>().wrapping_offset(row * from.1[0]);
            // SAFETY: the promise of the caller of `copy`.
            unsafe {
                match (to.1[1], from.1[1]) {
                    (1, 1) => target.copy_from_nonoverlapping(source, columns),
                    (1, 0) => {
                        let value = *source;
                        (0..columns).for_each(|j| target.add(j).write(value));
                    }
                    (a, b) => (0..columns as isize)
                        .for_each(|j| target.offset(j * a).write(*source.offset(j * b))),
                }
            }
        }
    }
    // SAFETY: the caller's promise. Each scalar is aligned like the integer of its size.
    unsafe {
        match size {
            1 => typed::<u8>(shape, to, from),
            2 => typed::<u16>(shape, to, from),
            4 => typed::<u32>(shape, to, from),
            _ => typed::<u64>(shape, to, from),
        }
    }
}
