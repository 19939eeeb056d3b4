//! A function over the cells of tensors of any elements, with their shapes forgotten.
//!
//! Scalars go to the elementwise kernel, which can stage any layout into contiguous blocks. Records
//! have a loop of their own over their columns, which vectorises where rows are contiguous.
#![allow(unsafe_code)]

use crate::element::{Element, Pointers, Tree};
use crate::kernels::elementwise::{self, Cells, Inputs};
use crate::kernels::parallel::{self, Shared};
use crate::kernels::walk::Walk;
use crate::kernels::{Loop, dispatch_loop};

/// A tuple with one element from each input. `N` counts the output too, which is operand 0.
pub(super) trait Values<const N: usize>: Sized {
    type Leaves: Inputs<N>;
    type Pointers: Copy;

    /// Whether each element is stored as one bare scalar.
    const ARE_SCALARS: bool;

    fn decode(leaves: Self::Leaves) -> Self;

    /// The start of each operand, if they are scalars.
    fn operands(output: *mut u8, inputs: Self::Pointers) -> [*mut u8; N];

    /// # Safety
    /// Each input must have a readable cell at its offset.
    unsafe fn read(inputs: Self::Pointers, offsets: [isize; N]) -> Self;
}

macro_rules! values {
    ($($n:literal: $($T:ident $at:tt)*;)*) => {$(
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($T: Element),*> Values<$n> for ($($T,)*) {
            type Leaves = ($($T::Leaves,)*);
            type Pointers = ($(Pointers<$T>,)*);

            const ARE_SCALARS: bool = true $(&& $T::Leaves::IS_SCALAR)*;

            #[inline(always)]
            fn decode(leaves: Self::Leaves) -> Self {
                ($($T::from_leaves(leaves.$at),)*)
            }
            #[inline(always)]
            fn operands(output: *mut u8, inputs: Self::Pointers) -> [*mut u8; $n] {
                [output, $(column::<$T>(inputs.$at)),*]
            }
            #[inline(always)]
            unsafe fn read(inputs: Self::Pointers, [_, offsets @ ..]: [isize; $n]) -> Self {
                // SAFETY: the caller's promise.
                Self::decode(unsafe { ($($T::Leaves::read(inputs.$at, offsets[$at]),)*) })
            }
        }
    )*};
}

values! {
    1: ;
    2: A 0;
    3: A 0 B 1;
    4: A 0 B 1 C 2;
    5: A 0 B 1 C 2 D 3;
    6: A 0 B 1 C 2 D 3 E 4;
    7: A 0 B 1 C 2 D 3 E 4 F 5;
}

/// The only column of an element that has one.
#[inline(always)]
fn column<T: Element>(mut pointers: Pointers<T>) -> *mut u8 {
    let mut only = std::ptr::null_mut();
    T::Leaves::visit(&mut pointers, 1, &mut |_, pointer| only = *pointer);
    only
}

/// Writes `f` of the inputs to each cell of the output.
///
/// # Safety
/// All of `cells` must be readable in the inputs and writable in the output, which repeats no cell
/// and overlaps no input.
#[inline]
pub(super) unsafe fn map<U: Element, V: Values<N>, const N: usize>(
    output: Pointers<U>,
    inputs: V::Pointers,
    cells: Cells<'_, N>,
    f: impl Fn(V) -> U + Sync,
) {
    // SAFETY: the caller's promise, and the leaves are scalars where the kernel gets them.
    unsafe {
        if const { U::Leaves::IS_SCALAR && V::ARE_SCALARS } {
            elementwise::map(
                V::operands(column::<U>(output), inputs),
                cells,
                #[inline(always)]
                move |leaves| f(V::decode(leaves)).into_leaves(),
            );
        } else {
            records::<U, V, N>(
                output,
                inputs,
                cells,
                #[inline(always)]
                move |_, _, values| f(values),
            );
        }
    }
}

/// Replaces each cell of the output by `f` of it and of the inputs.
///
/// # Safety
/// As for [`map`], and the output must be initialised.
#[inline]
pub(super) unsafe fn update<U: Element, V: Values<N>, const N: usize>(
    output: Pointers<U>,
    inputs: V::Pointers,
    cells: Cells<'_, N>,
    f: impl Fn(U, V) -> U + Sync,
) {
    // SAFETY: the caller's promise, and the leaves are scalars where the kernel gets them.
    // `records` passes on a cell of the output.
    unsafe {
        if const { U::Leaves::IS_SCALAR && V::ARE_SCALARS } {
            elementwise::update(
                V::operands(column::<U>(output), inputs),
                cells,
                #[inline(always)]
                move |old, leaves| f(U::from_leaves(old), V::decode(leaves)).into_leaves(),
            );
        } else {
            records::<U, V, N>(
                output,
                inputs,
                cells,
                #[inline(always)]
                move |output, at, values| f(U::from_leaves(U::Leaves::read(output, at)), values),
            );
        }
    }
}

/// Writes to each cell what `f` makes of the output, the cell's offset in it, and the inputs.
///
/// # Safety
/// As for [`map`].
unsafe fn records<U: Element, V: Values<N>, const N: usize>(
    output: Pointers<U>,
    inputs: V::Pointers,
    cells: Cells<'_, N>,
    f: impl Fn(Pointers<U>, isize, V) -> U + Sync,
) {
    let walk = cells.walk();
    let cost = walk.len().saturating_mul(size_of::<(U, V)>());
    // SAFETY: the parts write different cells of the output, which overlaps no input.
    let pointers = unsafe { Shared::new((output, inputs)) };
    parallel::for_each_part(&walk, cost, &|&walk, start| {
        let (output, inputs) = pointers.get();
        dispatch_loop(Rows::<U, V, _, N> {
            output,
            inputs,
            walk,
            start,
            f: &f,
        });
    });
}

/// A part of the cells given to [`records`].
struct Rows<'f, U: Element, V: Values<N>, F, const N: usize> {
    output: Pointers<U>,
    inputs: V::Pointers,
    walk: Walk<N>,
    start: [isize; N],
    f: &'f F,
}

impl<U: Element, V: Values<N>, F: Fn(Pointers<U>, isize, V) -> U, const N: usize>
    Rows<'_, U, V, F, N>
{
    #[inline(always)]
    fn row(&self, first: [isize; N], len: usize, strides: [isize; N]) {
        let Self {
            output, inputs, f, ..
        } = *self;
        for cell in 0..len as isize {
            let mut at = first;
            for operand in 0..N {
                at[operand] += self.start[operand] + cell * strides[operand];
            }
            // SAFETY: these are cells that the caller of `records` vouches for.
            unsafe {
                f(output, at[0], V::read(inputs, at))
                    .into_leaves()
                    .write(output, at[0])
            }
        }
    }
}

impl<U: Element, V: Values<N>, F: Fn(Pointers<U>, isize, V) -> U, const N: usize> Loop
    for Rows<'_, U, V, F, N>
{
    #[inline(always)]
    fn run<Level>(mut self) {
        let (len, strides) = self.walk.pop();
        for first in self.walk.offsets() {
            if strides == [1; N] {
                self.row(first, len, [1; N]);
            } else {
                self.row(first, len, strides);
            }
        }
    }
}
