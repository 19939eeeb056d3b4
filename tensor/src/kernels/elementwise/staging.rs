//! Feeds a loop over contiguous values from any layout. It knows neither the function nor the
//! scalar types, so it is compiled once for each number of operands.
#![allow(unsafe_code)]

use crate::kernels::view::ThreadSafe;
use crate::kernels::walk::Walk;
use crate::kernels::{copy as planes, parallel};
use crate::scalar::ScalarType;
use std::mem::MaybeUninit;

/// The bytes of one operand that are staged at a time.
const STAGE_BYTES: usize = 2048;
/// Rows at least this long are worth a call each. Shorter ones are staged several at a time.
const LONG_ROW: usize = 128;
/// The cells of a transposed input that are put in order at a time. Read along the output's rows, it would
/// use one value of each cache line.
const TILE: usize = 16 << 10;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stage(#[allow(dead_code, reason = "only the space is used")] [u8; STAGE_BYTES]);

/// Which cells the operands have.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a, const N: usize> {
    /// This many, contiguous in every operand.
    Dense(usize),
    Strided(&'a Walk<N>),
}

impl<const N: usize> Extent<'_, N> {
    pub(super) fn walk(self) -> Walk<N> {
        match self {
            Self::Dense(len) => Walk::new(&[len], [&[1]; N]),
            Self::Strided(walk) => *walk,
        }
    }
}

/// Columns of scalars. Operand 0 is the output.
#[derive(Clone, Copy)]
pub(super) struct Operands<const N: usize> {
    pub(super) starts: [*mut u8; N],
    /// The bytes in one scalar of each.
    pub(super) sizes: [usize; N],
    /// Whether the output's old values are read.
    pub(super) update: bool,
}

impl<const N: usize> Operands<N> {
    /// Calls `run` on runs of contiguous cells that together are all of `extent`.
    ///
    /// # Safety
    /// Those cells must be readable in each input. In the output they must be writable, distinct, in
    /// no input, and initialised if `update` is set. `run` must write each output that it is given.
    #[inline(always)]
    pub(super) unsafe fn in_runs(
        self,
        extent: Extent<'_, N>,
        run: impl Fn([*mut u8; N], usize) + Sync,
    ) {
        match extent {
            Extent::Dense(len) if !parallel::is_worth(self.cost(len)) => run(self.starts, len),
            // SAFETY: these are the same operands, cells and function.
            _ => unsafe { self.in_parts(extent, &run) },
        }
    }

    /// The bytes that are streamed. An expensive function would gain from threads sooner.
    #[inline(always)]
    fn cost(self, len: usize) -> usize {
        len.saturating_mul(self.sizes.iter().sum())
    }

    /// # Safety
    /// As for [`in_runs`](Self::in_runs).
    #[inline(never)]
    unsafe fn in_parts(self, extent: Extent<'_, N>, run: &(dyn Fn([*mut u8; N], usize) + Sync)) {
        let (walk, Self { sizes, update, .. }) = (extent.walk(), self);
        // SAFETY: the parts write different cells of the output, which overlaps no input.
        let starts = unsafe { ThreadSafe::new(self.starts) };
        parallel::for_each_part(&walk, self.cost(walk.len()), &|part, offsets| {
            let start = |i: usize| starts.get()[i].wrapping_offset(offsets[i] * sizes[i] as isize);
            // SAFETY: from these starts, the part visits some of the cells of `extent`.
            unsafe { in_blocks(std::array::from_fn(start), sizes, part, update, run) }
        });
    }
}

/// Calls `run` on contiguous blocks. An operand that is not contiguous over a block is copied
/// through a stage, once only if it repeats.
///
/// # Safety
/// As for [`Operands::in_runs`].
#[inline(never)]
unsafe fn in_blocks<const N: usize>(
    operands: [*mut u8; N],
    sizes: [usize; N],
    whole: &Walk<N>,
    update: bool,
    run: &dyn Fn([*mut u8; N], usize),
) {
    let mut walk = *whole;
    let (columns, column_strides) = walk.pop();
    let (rows, row_strides) = walk.pop();
    if columns == 0 {
        return;
    }
    if rows > 1
        && rows * columns >= TILE / 4
        && (1..N).any(|i| is_transposed(row_strides[i], column_strides[i]))
    {
        // SAFETY: these are the same operands, cells and function.
        return unsafe { in_tiles(operands, sizes, whole, update, run) };
    }
    let buffer = STAGE_BYTES / sizes.into_iter().fold(1, usize::max);
    let height = if columns < LONG_ROW {
        rows.min(buffer / columns)
    } else {
        1
    };
    let staged: [bool; N] = std::array::from_fn(|i| {
        column_strides[i] != 1 || (height > 1 && row_strides[i] != columns as isize)
    });
    let width = if staged.contains(&true) {
        columns.min(buffer)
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

fn is_transposed(row_stride: isize, column_stride: isize) -> bool {
    row_stride == 1 && column_stride.unsigned_abs() > 1
}

/// [`in_blocks`] of one tile after another, with each transposed input replaced by a copy of its tile.
///
/// # Safety
/// As for [`Operands::in_runs`].
#[inline(never)]
unsafe fn in_tiles<const N: usize>(
    operands: [*mut u8; N],
    sizes: [usize; N],
    whole: &Walk<N>,
    update: bool,
    run: &dyn Fn([*mut u8; N], usize),
) {
    let mut walk = *whole;
    let ((columns, column_strides), (rows, row_strides)) = (walk.pop(), walk.pop());
    let is_copied = |i: usize| i > 0 && is_transposed(row_strides[i], column_strides[i]);
    let mut tiles: [_; N] = std::array::from_fn(|i| {
        Box::<[u64]>::new_uninit_slice(if is_copied(i) { TILE * sizes[i] / 8 } else { 0 })
    });
    let height = rows.min((TILE / columns).max(32));
    let width = columns.min(TILE / height);
    for offsets in walk.offsets() {
        for (row, column) in (0..rows)
            .step_by(height)
            .flat_map(|row| (0..columns).step_by(width).map(move |column| (row, column)))
        {
            let shape = [height.min(rows - row), width.min(columns - column)];
            let (mut starts, mut strides) = (operands, [[shape[1] as isize, 1]; N]);
            for i in 0..N {
                let at = offsets[i]
                    + row as isize * row_strides[i]
                    + column as isize * column_strides[i];
                let (home, own) = (
                    operands[i].wrapping_offset(at * sizes[i] as isize),
                    [row_strides[i], column_strides[i]],
                );
                if is_copied(i) {
                    starts[i] = tiles[i].as_mut_ptr().cast();
                    // SAFETY: the tile lies within the operand, and fits its buffer, which is aligned.
                    unsafe {
                        planes::copy(
                            &Walk::new(&shape, [&strides[i], &own]),
                            sizes[i],
                            1,
                            starts[i],
                            home,
                        )
                    };
                } else {
                    (starts[i], strides[i]) = (home, own);
                }
            }
            // SAFETY: these are some of the same cells, or of their copies.
            unsafe {
                in_blocks(
                    starts,
                    sizes,
                    &Walk::new(&shape, strides.each_ref().map(|strides| &strides[..])),
                    update,
                    run,
                )
            };
        }
    }
}

const _: () = {
    let mut index = 0;
    while index < ScalarType::ALL.len() {
        assert!(
            matches!(ScalarType::ALL[index].size(), 1 | 2 | 4 | 8),
            "`copy` needs this size"
        );
        index += 1;
    }
};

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
            // SAFETY: this row of `shape` is readable at `source` and writable at `target`.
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
    // SAFETY: each scalar has the size and the alignment of one of these integers.
    unsafe {
        match size {
            1 => typed::<u8>(shape, to, from),
            2 => typed::<u16>(shape, to, from),
            4 => typed::<u32>(shape, to, from),
            8 => typed::<u64>(shape, to, from),
            _ => unreachable!("no scalar has {size} bytes"),
        }
    }
}
