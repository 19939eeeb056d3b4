//! The loops that apply a function to each cell.
#![allow(unsafe_code)]

use super::staging::{Extent, Operands};
use crate::element::{Element, Pointers, Tree};
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::geometry::Geometry;
use crate::kernels::lanes::{Lanes, WIDTH};
use crate::kernels::uninit::{Filled, Uninit};
use crate::kernels::view::ThreadSafe;
use crate::kernels::walk::Walk;
use crate::kernels::{DynView, DynViewMut, parallel};
use crate::scalar::Number;
use crate::shape;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// A tuple of views to read. `N` counts the output too, which is operand 0.
///
/// # Safety
/// Each method must describe the views as its comment says.
pub(crate) unsafe trait Inputs<const N: usize>: Copy {
    /// One element from each view.
    type Values;
    /// Where each view starts.
    type Pointers: Copy;

    /// Whether each element is stored as one bare scalar.
    const ARE_SCALARS: bool;
    /// The bytes in the leaves of each element, after a place for the output.
    const SIZES: [usize; N];

    fn pointers(&self) -> Self::Pointers;

    /// The start of each operand, if they are scalars.
    fn starts(output: *mut u8, pointers: Self::Pointers) -> [*mut u8; N];

    /// Whether each view is `len` contiguous cells.
    fn are_dense(&self, len: usize) -> bool;

    /// The walk over the output and the views, stretched to its shape. It panics if one does not
    /// stretch.
    fn walk(&self, output: &Geometry) -> Walk<N>;

    /// # Safety
    /// Each view must have a readable cell at its offset.
    unsafe fn read(pointers: Self::Pointers, offsets: [isize; N]) -> Self::Values;

    /// # Safety
    /// The elements must be scalars, and number `index` after each start readable.
    unsafe fn read_scalars(starts: [*mut u8; N], index: usize) -> Self::Values;
}

macro_rules! inputs {
    ($($n:literal: $($T:ident $at:tt)*;)*) => {$(
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        // SAFETY: each method passes on what the views say of themselves, in their order.
        unsafe impl<$($T: Element),*> Inputs<$n> for ($(DynView<'_, $T>,)*) {
            type Values = ($($T,)*);
            type Pointers = ($(Pointers<$T>,)*);

            const ARE_SCALARS: bool = true $(&& $T::Leaves::IS_SCALAR)*;
            const SIZES: [usize; $n] = [0, $(size_of::<$T::Leaves>()),*];

            #[inline(always)]
            fn pointers(&self) -> Self::Pointers {
                ($(self.$at.first(),)*)
            }
            #[inline(always)]
            fn starts(output: *mut u8, pointers: Self::Pointers) -> [*mut u8; $n] {
                [output, $(column::<$T::Leaves>(pointers.$at)),*]
            }
            #[inline(always)]
            fn are_dense(&self, len: usize) -> bool {
                true $(&& self.$at.dense_len() == Some(len))*
            }
            #[inline(always)]
            fn walk(&self, output: &Geometry) -> Walk<$n> {
                Walk::broadcast([output, $(self.$at.geometry()),*])
            }
            #[inline(always)]
            unsafe fn read(pointers: Self::Pointers, offsets: [isize; $n]) -> Self::Values {
                // SAFETY: each view has a readable cell at its offset.
                unsafe { ($($T::from_leaves($T::Leaves::read(pointers.$at, offsets[$at + 1])),)*) }
            }
            #[inline(always)]
            unsafe fn read_scalars(starts: [*mut u8; $n], index: usize) -> Self::Values {
                // SAFETY: each element's leaves are one scalar, of which this one is readable.
                unsafe { ($($T::from_leaves(starts[$at + 1].cast::<$T::Leaves>().add(index).read()),)*) }
            }
        }
    )*};
}

inputs! {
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
fn column<T: Tree>(mut pointers: T::Pointers) -> *mut u8 {
    let mut only = std::ptr::null_mut();
    T::visit(&mut pointers, 1, &mut |_, pointer| only = *pointer);
    only
}

/// Inputs that are lined up with the cells of an output.
pub(crate) struct Aligned<'w, I: Inputs<N>, const N: usize> {
    pointers: I::Pointers,
    /// The cells of the output.
    len: usize,
    extent: Extent<'w, N>,
    borrow: PhantomData<I>,
}

impl<'w, I: Inputs<N>, const N: usize> Aligned<'w, I, N> {
    /// For a dense output of `len` cells. The inputs must broadcast to its sizes, or this may panic.
    ///
    /// Views and walks are slow to move. So this is inlined, which keeps dense views out of memory,
    /// and a walk stays in the caller's `place`.
    #[inline(always)]
    pub(crate) fn new(
        inputs: I,
        sizes: &[usize],
        len: usize,
        place: &'w mut MaybeUninit<Walk<N>>,
    ) -> Self {
        let extent = match inputs.are_dense(len) {
            true => Extent::Dense(len),
            false => Extent::Strided(place.write(walk_to_dense(&{ inputs }, sizes, len))),
        };
        Self {
            pointers: inputs.pointers(),
            len,
            extent,
            borrow: PhantomData,
        }
    }
}

#[inline]
fn walk_to_dense<const N: usize>(inputs: &impl Inputs<N>, sizes: &[usize], len: usize) -> Walk<N> {
    assert!(shape::checked_count(sizes) == Some(len));
    inputs.walk(&Geometry::dense(sizes))
}

/// Writes `f` of the inputs to each cell of the output.
#[inline]
pub(crate) fn map<'a, U: Element, I: Inputs<N>, const N: usize>(
    output: Uninit<'a, U>,
    inputs: &Aligned<'_, I, N>,
    f: impl Fn(I::Values) -> U + Sync,
) -> Filled<'a> {
    assert!(output.len() == inputs.len);
    // SAFETY: the extent visits each of the output's `len` cells once, and cells of the views. The
    // output is new, so it is in none of them. Its old values are not asked for.
    unsafe {
        for_each::<U, I, N, false>(
            output.pointers(),
            inputs,
            #[inline(always)]
            move |_, values| f(values),
        );
        output.assume_filled()
    }
}

/// Replaces each cell of the target by `f` of it and of the inputs. They must broadcast to it, or
/// this may panic.
#[inline(always)]
pub(crate) fn update<U: Element, I: Inputs<N>, const N: usize>(
    target: DynViewMut<'_, U>,
    inputs: I,
    f: impl Fn(U, I::Values) -> U + Sync,
) {
    let target = *target.view();
    let walk;
    let (len, extent) = match target.dense_len() {
        Some(len) if inputs.are_dense(len) => (len, Extent::Dense(len)),
        _ => {
            // The braces make copies, so that the dense path never puts the views in memory.
            walk = { inputs }.walk({ target }.geometry());
            (target.len(), Extent::Strided(&walk))
        }
    };
    let inputs = Aligned::<I, N> {
        pointers: inputs.pointers(),
        len,
        extent,
        borrow: PhantomData,
    };
    // SAFETY: the extent visits each cell of the target once, and cells of the views. Nothing else
    // reaches the target's, which are initialised, so `old` is too.
    unsafe {
        for_each::<U, I, N, true>(
            target.first(),
            &inputs,
            #[inline(always)]
            move |old, values| f(U::from_leaves(old.assume_init()), values),
        );
    }
}

/// Writes to each cell what `f` makes of the inputs, and of the cell's old value if `UPDATE` is set.
///
/// # Safety
/// The output must have the cells that the inputs are lined up with, and those be writable. It repeats none,
/// overlaps no input, and is initialised if `UPDATE` is set.
#[inline]
unsafe fn for_each<U: Element, I: Inputs<N>, const N: usize, const UPDATE: bool>(
    output: Pointers<U>,
    inputs: &Aligned<'_, I, N>,
    f: impl Fn(MaybeUninit<U::Leaves>, I::Values) -> U + Sync,
) {
    let (extent, inputs) = (inputs.extent, inputs.pointers);
    if const { U::Leaves::IS_SCALAR && I::ARE_SCALARS } {
        let mut sizes = I::SIZES;
        sizes[0] = size_of::<U::Leaves>();
        let operands = Operands {
            starts: I::starts(column::<U::Leaves>(output), inputs),
            sizes,
            update: UPDATE,
        };
        let run = |starts, len| {
            dispatch::elementwise(Run::<U, I, _, N> {
                starts,
                len,
                f: &f,
                types: PhantomData,
            })
        };
        // SAFETY: these are the operands that we were given, which are scalars of these sizes.
        unsafe { operands.in_runs(extent, run) }
    } else {
        let walk = extent.walk();
        let cost = walk.len().saturating_mul(size_of::<(U, I::Values)>());
        // SAFETY: the parts write different cells of the output, which overlaps no input.
        let pointers = unsafe { ThreadSafe::new((output, inputs)) };
        parallel::for_each_part(&walk, cost, &|&walk, start| {
            let (output, inputs) = pointers.get();
            dispatch::records(Records::<U, I, _, N, UPDATE> {
                output,
                inputs,
                walk,
                start,
                f: &f,
            });
        });
    }
}

/// `len` contiguous scalars of the operands of [`for_each`], which alone makes one.
struct Run<'f, U, I, F, const N: usize> {
    starts: [*mut u8; N],
    len: usize,
    f: &'f F,
    types: PhantomData<(U, I)>,
}

impl<U: Element, I: Inputs<N>, F, const N: usize> Loop for Run<'_, U, I, F, N>
where
    F: Fn(MaybeUninit<U::Leaves>, I::Values) -> U,
{
    #[inline(always)]
    fn run<Level>(self) {
        if self.len > 0 {
            // SAFETY: each operand has `len` cells, and nothing else reaches those of the output.
            unsafe {
                let output = std::slice::from_raw_parts_mut(self.starts[0].cast(), self.len);
                // A function pointer hides the call from the MIR inliner, which would drop `noalias`.
                let apply: unsafe fn(&mut [_], _, &F) = Self::apply;
                apply(output, self.starts, self.f);
            }
        }
    }
}

impl<U: Element, I: Inputs<N>, F, const N: usize> Run<'_, U, I, F, N>
where
    F: Fn(MaybeUninit<U::Leaves>, I::Values) -> U,
{
    /// As arguments, `output` and `f` are known not to overlap the inputs or each other.
    ///
    /// # Safety
    /// Each input must have as many readable scalars as the output.
    #[inline(always)]
    unsafe fn apply(output: &mut [MaybeUninit<U::Leaves>], starts: [*mut u8; N], f: &F) {
        for (index, cell) in output.iter_mut().enumerate() {
            // SAFETY: each input has as many scalars as the output.
            cell.write(f(*cell, unsafe { I::read_scalars(starts, index) }).into_leaves());
        }
    }
}

/// A part of the cells of [`for_each`], which alone makes one.
struct Records<'f, U: Element, I: Inputs<N>, F, const N: usize, const UPDATE: bool> {
    output: Pointers<U>,
    inputs: I::Pointers,
    walk: Walk<N>,
    start: [isize; N],
    f: &'f F,
}

impl<U: Element, I: Inputs<N>, F, const N: usize, const UPDATE: bool>
    Records<'_, U, I, F, N, UPDATE>
where
    F: Fn(MaybeUninit<U::Leaves>, I::Values) -> U,
{
    /// # Safety
    /// These must be cells of the walk.
    #[inline(always)]
    unsafe fn row(&self, first: [isize; N], len: usize, strides: [isize; N]) {
        let Self {
            output, inputs, f, ..
        } = *self;
        for cell in 0..len as isize {
            let mut at = first;
            for operand in 0..N {
                at[operand] += self.start[operand] + cell * strides[operand];
            }
            // SAFETY: `at` is a cell of the walk in each operand, and the output's is ours alone.
            unsafe {
                let old = match UPDATE {
                    true => MaybeUninit::new(U::Leaves::read(output, at[0])),
                    false => MaybeUninit::uninit(),
                };
                f(old, I::read(inputs, at))
                    .into_leaves()
                    .write(output, at[0]);
            }
        }
    }
}

impl<U: Element, I: Inputs<N>, F, const N: usize, const UPDATE: bool> Loop
    for Records<'_, U, I, F, N, UPDATE>
where
    F: Fn(MaybeUninit<U::Leaves>, I::Values) -> U,
{
    #[inline(always)]
    fn run<Level>(mut self) {
        let (len, strides) = self.walk.pop();
        for first in self.walk.offsets() {
            // SAFETY: this is a row of the walk.
            unsafe {
                if strides == [1; N] {
                    self.row(first, len, [1; N]);
                } else {
                    self.row(first, len, strides);
                }
            }
        }
    }
}

/// [`map`] for a function of whole vectors. At the end of a run, some lanes are padding.
#[inline]
pub(super) fn map_vectors<'a, T: Number, I, const K: usize, const N: usize>(
    output: Uninit<'a, T>,
    inputs: &Aligned<'_, I, N>,
    f: impl Fn([Lanes<T>; K]) -> Lanes<T> + Sync,
) -> Filled<'a>
where
    I: Inputs<N, Values: Into<[T; K]>>,
{
    const { assert!(N == K + 1 && I::ARE_SCALARS) };
    assert!(output.len() == inputs.len);
    let starts = I::starts(column::<T>(output.pointers()), inputs.pointers);
    let operands = Operands {
        starts,
        sizes: [size_of::<T>(); N],
        update: false,
    };
    let run = |starts, len| {
        dispatch::explicit(Vectors::<T, _, K, N> {
            starts,
            len,
            f: &f,
            scalar: PhantomData,
        })
    };
    // SAFETY: as in `map`. The inputs are of `T`, since only a tuple of those becomes `[T; K]`.
    unsafe {
        operands.in_runs(inputs.extent, run);
        output.assume_filled()
    }
}

/// `len` contiguous cells of the operands of [`map_vectors`], which alone makes one.
struct Vectors<'f, T, F, const K: usize, const N: usize> {
    starts: [*mut u8; N],
    len: usize,
    f: &'f F,
    scalar: PhantomData<T>,
}

impl<T: Number, F: Fn([Lanes<T>; K]) -> Lanes<T>, const K: usize, const N: usize>
    Vectors<'_, T, F, K, N>
{
    /// One vector of `len` cells, from `start` on.
    ///
    /// # Safety
    /// They must be within the run, and at most `WIDTH`.
    #[inline(always)]
    unsafe fn step(&self, start: usize, len: usize) {
        let at = |operand: usize| self.starts[operand].cast::<T>().wrapping_add(start);
        let mut inputs = [Lanes::splat(T::ONE); K];
        for (index, input) in inputs.iter_mut().enumerate() {
            // SAFETY: the cells are within the run, and at most a vector.
            unsafe { at(index + 1).copy_to_nonoverlapping(input.0.as_mut_ptr(), len) }
        }
        let output = (self.f)(inputs);
        // SAFETY: as above.
        unsafe { at(0).copy_from_nonoverlapping(output.0.as_ptr(), len) }
    }
}

impl<T: Number, F: Fn([Lanes<T>; K]) -> Lanes<T>, const K: usize, const N: usize> Loop
    for Vectors<'_, T, F, K, N>
{
    #[inline(always)]
    fn run<Level>(self) {
        let whole = self.len - self.len % WIDTH;
        for start in (0..whole).step_by(WIDTH) {
            // SAFETY: the vector ends by `whole`.
            unsafe { self.step(start, WIDTH) };
            // Otherwise LLVM vectorises across the steps too, with AVX-512's slow gathers.
            std::hint::black_box(());
        }
        if whole < self.len {
            // SAFETY: these are the last cells, which are fewer than a vector.
            unsafe { self.step(whole, self.len - whole) };
        }
    }
}
