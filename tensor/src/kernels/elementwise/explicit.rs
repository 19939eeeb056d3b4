//! A user's function on whole vectors.

use super::map::{Aligned, Inputs, map_vectors};
use crate::kernels::Lanes;
use crate::kernels::uninit::{Filled, Uninit};
use crate::scalar::Number;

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

/// Writes what `kernel` makes of the inputs to each cell of the output.
#[inline(always)]
pub(crate) fn run_kernel<'a, T: Number, const K: usize, const N: usize>(
    output: Uninit<'a, T>,
    inputs: &Aligned<'_, impl Inputs<N, Values: Into<[T; K]>>, N>,
    kernel: &impl Kernel<T, K>,
) -> Filled<'a> {
    map_vectors(
        output,
        inputs,
        #[inline(always)]
        move |lanes| kernel.apply(lanes),
    )
}
