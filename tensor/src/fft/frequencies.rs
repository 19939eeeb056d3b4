//! The frequencies of a spectrum, and their order.

use super::HalfSpectrum;
use crate::element::Element;
use crate::scalar::{Float, cast};
use crate::shape::{self, Axis, Layout, OneAxis, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

/// The frequency of each value of `len` samples, of which those from `negative` on wrap round.
fn frequency<T: Float>(len: usize, negative: usize, spacing: T) -> impl Fn(usize) -> T {
    let duration = len as f64 * cast::<T, f64>(spacing);
    move |at| cast((at as f64 - if at < negative { 0.0 } else { len as f64 }) / duration)
}

/// The frequency of each value that [`fft`](Tensor::fft) gives for samples that lie `spacing` apart.
///
/// ```
/// use tensor::{fft, prelude::*};
///
/// assert_eq!(fft::fftfreq(shape![4], 0.125), tensor![0.0, 2.0, -4.0, -2.0]);
/// ```
#[must_use]
#[track_caller]
pub fn fftfreq<T: Float, S: OneAxis>(samples: S, spacing: T) -> Tensor<T, S> {
    let len = samples.sizes().as_ref()[0];
    Tensor::generate(samples, frequency(len, len.div_ceil(2), spacing))
}

/// [`fftfreq`] for [`rfft`](Tensor::rfft).
///
/// ```
/// use tensor::{fft, prelude::*};
///
/// assert_eq!(fft::rfftfreq(shape![4], 0.125), tensor![0.0, 2.0, 4.0]);
/// ```
#[must_use]
#[track_caller]
pub fn rfftfreq<T: Float, S: OneAxis + HalfSpectrum<0>>(
    samples: S,
    spacing: T,
) -> Tensor<T, S::Half> {
    let len = samples.sizes().as_ref()[0];
    Tensor::generate(
        shape::from_sizes(&[len / 2 + 1]),
        frequency(len, usize::MAX, spacing),
    )
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Moves the frequency zero to the middle of axis `A`, so that the frequencies ascend.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0, 1, -1].fftshift::<0>(), tensor![-1, 0, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn fftshift<const A: isize>(&self) -> Tensor<T, S>
    where
        S: Axis<A>,
    {
        self.roll::<A>(self.sizes().as_ref()[S::POSITION] as isize / 2)
    }

    /// Undoes [`fftshift`](Self::fftshift).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1, 0, 1].ifftshift::<0>(), tensor![0, 1, -1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn ifftshift<const A: isize>(&self) -> Tensor<T, S>
    where
        S: Axis<A>,
    {
        self.roll::<A>(self.sizes().as_ref()[S::POSITION] as isize / -2)
    }
}
