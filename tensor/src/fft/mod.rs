//! Discrete Fourier transforms along any axis, with the result's length in its type.
//!
//! ```
//! use tensor::{fft::Norm, prelude::*};
//!
//! let wave = (Tensor::<f64, Shape![16]>::arange() * (3.0 * std::f64::consts::TAU / 16.0)).sin();
//! let amplitudes: Tensor<f64, Shape![9]> = wave.rfft::<0>(Norm::Backward).abs();
//! assert_eq!(amplitudes.argmax(), [3]);
//! ```
//!
//! Like every operation with an axis, the transforms are methods:
//!
//! | Signal | Along axis `A` | Along the axes from `A` on |
//! |---|---|---|
//! | complex or real | [`fft`](Tensor::fft), [`ifft`](Tensor::ifft) | [`fftn`](Tensor::fftn), [`ifftn`](Tensor::ifftn) |
//! | real, with half a spectrum | [`rfft`](Tensor::rfft), [`irfft`](Tensor::irfft) | [`rfftn`](Tensor::rfftn), [`irfftn`](Tensor::irfftn) |
//! | half of one, with a real spectrum | [`hfft`](Tensor::hfft), [`ihfft`](Tensor::ihfft) | |
//!
//! [`fftshift`](Tensor::fftshift), [`ifftshift`](Tensor::ifftshift), [`fftfreq`] and [`rfftfreq`] order
//! and label the frequencies. To transform at another length, `pad` or `slice` first.
//!
//! Any length takes time in proportion to n log n, and one with small prime factors the least. The work is
//! [RustFFT](https://docs.rs/rustfft)'s, on one thread, at a SIMD level of its own choice. Each thread
//! keeps the plans and buffers of its last eight lengths, up to 2²¹ values in all.

mod frequencies;
mod lanes;
mod rules;
mod transforms;

pub use frequencies::{fftfreq, rfftfreq};
pub use rules::{HalfSpectrum, Sample, WholeSignal};

#[cfg(doc)]
use crate::tensor::Tensor;

/// Which direction of a transform of `n` values is scaled. Give a transform and its inverse the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Norm {
    /// The inverse is divided by `n`. This is NumPy's default.
    #[default]
    Backward,
    /// Both are divided by `√n`, which keeps the energy.
    Ortho,
    /// The forward transform is divided by `n`.
    Forward,
}
