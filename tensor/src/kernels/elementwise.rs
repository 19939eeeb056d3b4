//! The one loop behind every elementwise operation.
//!
//! A function is compiled into a loop over contiguous values only. [`in_blocks`] feeds that loop
//! from any other layout, and knows neither the function nor the scalar types.
#![allow(unsafe_code)]

use super::dispatch::dispatch;
use super::walk::Walk;
use crate::scalar::Scalar;
use pulp::{Simd, WithSimd};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// A tuple with one scalar from each input. `N` counts the output too, which is operand 0.
pub(crate) trait Inputs<const N: usize>: Sized {
    /// The bytes in one value of each input, after a place for the output.
    const SIZES: [usize; N];

    /// # Safety
    /// Value `index` must be readable after each input's pointer.
    unsafe fn read(operands: [*mut u8; N], index: usize) -> Self;
}

macro_rules! inputs {
    ($($n:literal: $($type:ident $at:literal)*;)*) => {$(
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($type: Scalar),*> Inputs<$n> for ($($type,)*) {
            const SIZES: [usize; $n] = [0, $(size_of::<$type>()),*];

            #[inline(always)]
            unsafe fn read(operands: [*mut u8; $n], index: usize) -> Self {
                // SAFETY: the caller's promise.
                unsafe { ($(operands[$at].cast::<$type>().add(index).read(),)*) }
            }
        }
    )*};
}

inputs! {
    1: ;
    2: A 1;
    3: A 1 B 2;
    4: A 1 B 2 C 3;
    5: A 1 B 2 C 3 D 4;
    6: A 1 B 2 C 3 D 4 E 5;
    7: A 1 B 2 C 3 D 4 E 5 F 6;
}

/// Where the operands' cells lie.
pub(crate) enum Cells<'a, const N: usize> {
    /// This many, contiguous in every operand.
    Dense(usize),
    Strided(&'a Walk<N>),
}

/// Writes `f` of the inputs to each cell of the output.
///
/// # Safety
/// `operands` must point to the first cells of an output of `U` and of inputs of the types in `I`.
/// All of `cells` must be readable in the inputs and writable in the output, which repeats no cell
/// and overlaps no input.
#[inline]
pub(crate) unsafe fn map<U: Scalar, I: Inputs<N>, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    mut f: impl FnMut(I) -> U,
) {
    // SAFETY: the caller's promise.
    unsafe {
        for_each(
            operands,
            cells,
            false,
            #[inline(always)]
            move |cell, inputs| _ = cell.write(f(inputs)),
        )
    }
}

/// Replaces each cell of the output by `f` of it and of the inputs.
///
/// # Safety
/// As for [`map`], and the output must be initialised.
#[inline]
pub(crate) unsafe fn update<U: Scalar, I: Inputs<N>, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    mut f: impl FnMut(U, I) -> U,
) {
    // SAFETY: the caller's promise.
    unsafe {
        for_each(
            operands,
            cells,
            true,
            #[inline(always)]
            move |cell, inputs| _ = cell.write(f(cell.assume_init(), inputs)),
        );
    }
}

/// Calls `f` to write each cell of the output, which holds its old value if `update` is set.
///
/// # Safety
/// As for [`map`] or [`update`].
#[inline]
unsafe fn for_each<U: Scalar, I: Inputs<N>, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    update: bool,
    mut f: impl FnMut(&mut MaybeUninit<U>, I),
) {
    let mut run = |operands, len| {
        dispatch(Run {
            operands,
            len,
            f: &mut f,
            types: PhantomData,
        })
    };
    match cells {
        Cells::Dense(len) => run(operands, len),
        Cells::Strided(walk) => {
            let mut sizes = I::SIZES;
            sizes[0] = size_of::<U>();
            // SAFETY: the caller's promise.
            unsafe { in_blocks(operands, sizes, walk, update, &mut run) }
        }
    }
}

/// `len` contiguous cells of operands that are as [`for_each`] demands.
struct Run<'a, U, I, F, const N: usize> {
    operands: [*mut u8; N],
    len: usize,
    f: &'a mut F,
    types: PhantomData<(U, I)>,
}

impl<U, I, F, const N: usize> WithSimd for Run<'_, U, I, F, N>
where
    I: Inputs<N>,
    F: FnMut(&mut MaybeUninit<U>, I),
{
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self {
            operands, len, f, ..
        } = self;
        if len > 0 {
            // SAFETY: the output has `len` cells that nothing else reaches.
            let output = unsafe { std::slice::from_raw_parts_mut(operands[0].cast(), len) };
            Self::apply(output, operands, f);
        }
    }
}

impl<U, I, F, const N: usize> Run<'_, U, I, F, N>
where
    I: Inputs<N>,
    F: FnMut(&mut MaybeUninit<U>, I),
{
    /// As arguments, `output` and `f` are known not to overlap the inputs or each other.
    #[inline(always)]
    fn apply(output: &mut [MaybeUninit<U>], operands: [*mut u8; N], f: &mut F) {
        for (index, cell) in output.iter_mut().enumerate() {
            // SAFETY: each input has as many cells as the output.
            f(cell, unsafe { I::read(operands, index) });
        }
    }
}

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
/// As for [`for_each`], with scalars of `sizes` bytes.
#[inline(never)]
unsafe fn in_blocks<const N: usize>(
    operands: [*mut u8; N],
    sizes: [usize; N],
    walk: &Walk<N>,
    update: bool,
    run: &mut dyn FnMut([*mut u8; N], usize),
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
