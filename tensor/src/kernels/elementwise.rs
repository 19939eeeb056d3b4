//! The one loop behind every elementwise operation.
//!
//! A function is compiled into a loop over contiguous values only. [`in_blocks`] feeds that loop
//! from any other layout.
#![allow(unsafe_code)]

use super::dispatch::dispatch;
use super::parallel::{self, Shared};
use super::staging::in_blocks;
use super::walk::Walk;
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
        impl<$($type: Copy),*> Inputs<$n> for ($($type,)*) {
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
#[derive(Clone, Copy)]
pub(crate) enum Cells<'a, const N: usize> {
    /// This many, contiguous in every operand.
    Dense(usize),
    Strided(&'a Walk<N>),
}

impl<const N: usize> Cells<'_, N> {
    pub(crate) fn walk(self) -> Walk<N> {
        match self {
            Self::Dense(len) => Walk::new(&[len], [&[1]; N]),
            Self::Strided(walk) => *walk,
        }
    }
}

/// Writes `f` of the inputs to each cell of the output.
///
/// # Safety
/// `operands` must point to the first cells of an output of `U` and of inputs of the types in `I`,
/// all of which are scalars.
/// All of `cells` must be readable in the inputs and writable in the output, which repeats no cell
/// and overlaps no input.
#[inline]
pub(crate) unsafe fn map<U: Copy, I: Inputs<N>, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    f: impl Fn(I) -> U + Sync,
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
pub(crate) unsafe fn update<U: Copy, I: Inputs<N>, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    f: impl Fn(U, I) -> U + Sync,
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
unsafe fn for_each<U: Copy, I: Inputs<N>, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    update: bool,
    f: impl Fn(&mut MaybeUninit<U>, I) + Sync,
) {
    let run = |operands, len| {
        dispatch(Run {
            operands,
            len,
            f: &f,
            types: PhantomData,
        })
    };
    let mut sizes = I::SIZES;
    sizes[0] = size_of::<U>();
    // SAFETY: the caller's promise.
    unsafe { in_runs(operands, sizes, cells, update, run) }
}

/// Calls `run` on runs of contiguous cells that together are all of `cells`.
///
/// # Safety
/// As for [`in_blocks`].
#[inline(always)]
pub(super) unsafe fn in_runs<const N: usize>(
    operands: [*mut u8; N],
    sizes: [usize; N],
    cells: Cells<'_, N>,
    update: bool,
    run: impl Fn([*mut u8; N], usize) + Sync,
) {
    match cells {
        Cells::Dense(len) if !parallel::is_worth(cost(len, sizes)) => run(operands, len),
        // SAFETY: the caller's promise.
        _ => unsafe { in_parts(operands, sizes, cells, update, &run) },
    }
}

/// The bytes that are streamed. An expensive function would gain from threads sooner.
#[inline(always)]
fn cost<const N: usize>(len: usize, sizes: [usize; N]) -> usize {
    len.saturating_mul(sizes.iter().sum())
}

/// # Safety
/// As for [`in_blocks`].
#[inline(never)]
unsafe fn in_parts<const N: usize>(
    operands: [*mut u8; N],
    sizes: [usize; N],
    cells: Cells<'_, N>,
    update: bool,
    run: &(dyn Fn([*mut u8; N], usize) + Sync),
) {
    let walk = cells.walk();
    // SAFETY: the parts write different cells of the output, which overlaps no input.
    let operands = unsafe { Shared::new(operands) };
    parallel::for_each_part(&walk, cost(walk.len(), sizes), &|part, offsets| {
        let start = |i: usize| operands.get()[i].wrapping_offset(offsets[i] * sizes[i] as isize);
        // SAFETY: these are some of the caller's cells.
        unsafe { in_blocks(std::array::from_fn(start), sizes, part, update, run) }
    });
}

/// `len` contiguous cells of operands that are as [`for_each`] demands.
struct Run<'a, U, I, F, const N: usize> {
    operands: [*mut u8; N],
    len: usize,
    f: &'a F,
    types: PhantomData<(U, I)>,
}

impl<U, I, F, const N: usize> WithSimd for Run<'_, U, I, F, N>
where
    I: Inputs<N>,
    F: Fn(&mut MaybeUninit<U>, I),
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
    F: Fn(&mut MaybeUninit<U>, I),
{
    /// As arguments, `output` and `f` are known not to overlap the inputs or each other.
    #[inline(always)]
    fn apply(output: &mut [MaybeUninit<U>], operands: [*mut u8; N], f: &F) {
        for (index, cell) in output.iter_mut().enumerate() {
            // SAFETY: each input has as many cells as the output.
            f(cell, unsafe { I::read(operands, index) });
        }
    }
}
