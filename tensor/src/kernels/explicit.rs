//! A user's function on whole vectors.
#![allow(unsafe_code)]

use super::dispatch::{Loop, dispatch_loop};
use super::elementwise::{Cells, in_runs};
use super::vector::{Lanes, WIDTH};
use crate::scalar::Number;
use std::marker::PhantomData;

/// An explicit SIMD function of `N` inputs, which [`Zip::run`](crate::Zip::run) applies to tensors.
///
/// It is compiled for each [`SimdLevel`](crate::SimdLevel), and gets broadcasting, strides, tails
/// and threads for free. Mark `apply`, and whatever it calls, `#[inline(always)]`: otherwise it
/// gives the same results with only the target's baseline instructions.
///
/// ```
/// use tensor::prelude::*;
///
/// struct LeakyRelu {
///     slope: f32,
/// }
///
/// impl Kernel<f32, 1> for LeakyRelu {
///     #[inline(always)]
///     fn apply(&self, [x]: [Lanes<f32>; 1]) -> Lanes<f32> {
///         x.greater(0.0).select(x, x * self.slope)
///     }
/// }
///
/// let x = tensor![-4.0f32, 0.0, 3.0];
/// assert_eq!(zip((&x,)).run(&LeakyRelu { slope: 0.25 }), tensor![-1.0, 0.0, 3.0]);
/// ```
pub trait Kernel<T: Number, const N: usize>: Sync {
    /// The output for one vector of each input. At the end of a row, some lanes are padding.
    fn apply(&self, inputs: [Lanes<T>; N]) -> Lanes<T>;
}

/// Writes what `kernel` makes of the inputs to each cell of the output, which is operand 0.
///
/// # Safety
/// As for [`map`](super::elementwise::map), with operands that are all of `T`.
#[inline]
pub(crate) unsafe fn run<T: Number, const K: usize, const N: usize>(
    operands: [*mut u8; N],
    cells: Cells<'_, N>,
    kernel: &impl Kernel<T, K>,
) {
    const { assert!(N == K + 1) };
    let run = |operands, len| {
        dispatch_loop(Run::<T, _, K, N> {
            operands,
            len,
            kernel,
            scalar: PhantomData,
        })
    };
    // SAFETY: the caller's promise.
    unsafe { in_runs(operands, [size_of::<T>(); N], cells, false, run) }
}

/// `len` contiguous cells of the operands given to [`run`].
struct Run<'k, T, F, const K: usize, const N: usize> {
    operands: [*mut u8; N],
    len: usize,
    kernel: &'k F,
    scalar: PhantomData<T>,
}

impl<T: Number, F: Kernel<T, K>, const K: usize, const N: usize> Run<'_, T, F, K, N> {
    /// One vector of `len` cells, from `start` on.
    #[inline(always)]
    fn step(&self, start: usize, len: usize) {
        let at = |operand: usize| self.operands[operand].cast::<T>().wrapping_add(start);
        let mut inputs = [Lanes::splat(T::ONE); K];
        for (index, input) in inputs.iter_mut().enumerate() {
            // SAFETY: the cells are within the run, and at most a vector.
            unsafe { at(index + 1).copy_to_nonoverlapping(input.0.as_mut_ptr(), len) }
        }
        let output = self.kernel.apply(inputs);
        // SAFETY: as above.
        unsafe { at(0).copy_from_nonoverlapping(output.0.as_ptr(), len) }
    }
}

impl<T: Number, F: Kernel<T, K>, const K: usize, const N: usize> Loop for Run<'_, T, F, K, N> {
    #[inline(always)]
    fn run<Level>(self) {
        let whole = self.len - self.len % WIDTH;
        for start in (0..whole).step_by(WIDTH) {
            self.step(start, WIDTH);
            // Otherwise LLVM vectorises across the steps too, with AVX-512's slow gathers.
            std::hint::black_box(());
        }
        if whole < self.len {
            self.step(whole, self.len - whole);
        }
    }
}
