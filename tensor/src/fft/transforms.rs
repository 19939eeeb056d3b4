//! The transforms, as methods.

use super::lanes::{along, along_each, transform};
use super::{HalfSpectrum, Norm, Sample, WholeSignal};
use crate::element::Element;
use crate::kernels::fft::Kind;
use crate::ops::complex::from_parts;
use crate::scalar::Real;
use crate::shape::{self, Axis, Dim, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use num_complex::Complex;

const RESHAPED: &str = "a transform has the cells of its shape";

/// # Fourier transforms
///
/// The module [`fft`](crate::fft) describes these.
impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The Fourier transform along axis `A`.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// let spectrum = tensor![1.0, 2.0, 3.0, 4.0].fft::<0>(Norm::Backward);
    /// assert_eq!(spectrum.real(), tensor![10.0, -2.0, -2.0, -2.0]);
    /// assert_eq!(spectrum.imag(), tensor![0.0, 2.0, 0.0, -2.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn fft<const A: isize>(&self, norm: Norm) -> Tensor<Complex<T::Real>, S>
    where
        T: Sample,
        S: Axis<A>,
    {
        self.spectrum(Kind::Complex, S::POSITION, S::POSITION, false, norm)
    }

    /// The inverse of [`fft`](Self::fft).
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![3.0, 1.0].ifft::<0>(Norm::Backward).real(), tensor![2.0, 1.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn ifft<const A: isize>(&self, norm: Norm) -> Tensor<Complex<T::Real>, S>
    where
        T: Sample,
        S: Axis<A>,
    {
        self.spectrum(Kind::Complex, S::POSITION, S::POSITION, true, norm)
    }

    /// [`fft`](Self::fft) along axis `A` and each after it. For other axes, chain calls of `fft`.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![[1.0, 2.0], [3.0, 4.0]].fftn::<0>(Norm::Backward).real(), tensor![[10.0, -2.0], [-4.0, 0.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "fft2")]
    pub fn fftn<const A: isize>(&self, norm: Norm) -> Tensor<Complex<T::Real>, S>
    where
        T: Sample,
        S: Axis<A>,
    {
        self.spectrum(Kind::Complex, S::POSITION, S::RANK - 1, false, norm)
    }

    /// The inverse of [`fftn`](Self::fftn).
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![[10.0, -2.0], [-4.0, 0.0]].ifftn::<0>(Norm::Backward).real(), tensor![[1.0, 2.0], [3.0, 4.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "ifft2")]
    pub fn ifftn<const A: isize>(&self, norm: Norm) -> Tensor<Complex<T::Real>, S>
    where
        T: Sample,
        S: Axis<A>,
    {
        self.spectrum(Kind::Complex, S::POSITION, S::RANK - 1, true, norm)
    }

    /// The first `N / 2 + 1` values of [`fft`](Self::fft) of `N` real ones. The rest mirror them.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![1.0, 2.0, 3.0, 4.0].rfft::<0>(Norm::Backward).real(), tensor![10.0, -2.0, -2.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn rfft<const A: isize>(&self, norm: Norm) -> Tensor<Complex<T>, S::Half>
    where
        T: Real,
        S: HalfSpectrum<A>,
    {
        self.spectrum(Kind::FromReal, S::POSITION, S::POSITION, false, norm)
    }

    /// [`rfft`](Self::rfft) along the last axis, and [`fft`](Self::fft) along the others from `A` on.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(Tensor::<f32, Shape![2, 4]>::ones().rfftn::<0>(Norm::Backward).abs(), tensor![[8.0, 0.0, 0.0], [0.0, 0.0, 0.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "rfft2")]
    pub fn rfftn<const A: isize>(
        &self,
        norm: Norm,
    ) -> Tensor<Complex<T>, <S as HalfSpectrum<-1>>::Half>
    where
        T: Real,
        S: Axis<A> + HalfSpectrum<-1>,
    {
        self.spectrum(
            Kind::FromReal,
            <S as Axis<A>>::POSITION,
            S::RANK - 1,
            false,
            norm,
        )
    }

    /// The inverse of [`hfft`](Self::hfft).
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![1.0, 2.0, 3.0, 4.0].ihfft::<0>(Norm::Backward).imag(), tensor![0.0, -0.5, 0.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn ihfft<const A: isize>(&self, norm: Norm) -> Tensor<Complex<T>, S::Half>
    where
        T: Real,
        S: HalfSpectrum<A>,
    {
        self.spectrum(Kind::FromReal, S::POSITION, S::POSITION, true, norm)
    }

    /// A transform of this `kind` along the axis `last`, and complex ones along those from `first` to it.
    #[track_caller]
    fn spectrum<O: Shape>(
        &self,
        kind: Kind,
        first: usize,
        last: usize,
        is_inverse: bool,
        norm: Norm,
    ) -> Tensor<Complex<T::Real>, O>
    where
        T: Sample,
    {
        let transform = transform(kind, self.sizes().as_ref()[last], is_inverse, norm);
        let shape: O = shape::resized(self.shape(), last, transform.lengths()[1]);
        let [re, im] = along(&self.erased(), last, transform);
        let cells = along_each(
            from_parts(re, im),
            shape.sizes().as_ref(),
            first..last,
            is_inverse,
            norm,
        );
        cells.with_shape(shape).expect(RESHAPED)
    }
}

/// The length of the even signal whose half spectrum has this one.
fn even<D: Dim>(half: usize) -> D {
    shape::from_sizes::<(D,)>(&[half.saturating_sub(1).saturating_mul(2)]).0
}

/// These make a real signal from half its spectrum. `M` values give `2 (M - 1)`. The forms that end in
/// `_to` take the length, which may be odd, and panic unless `M` is half of it plus one.
impl<T: Real, S: Shape, B: Storage, L: Layout> Tensor<Complex<T>, S, B, L> {
    /// The inverse of [`rfft`](Tensor::rfft).
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// let x = tensor![1.0, 2.0, 3.0, 4.0];
    /// assert_eq!(x.rfft::<0>(Norm::Ortho).irfft::<0>(Norm::Ortho), x);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn irfft<const A: isize>(&self, norm: Norm) -> Tensor<T, S::With<S::Length>>
    where
        S: WholeSignal<A>,
    {
        self.irfft_to::<A, _>(even(self.sizes().as_ref()[S::POSITION]), norm)
    }

    /// [`irfft`](Self::irfft) to a given length.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// let x = tensor![1.0, 2.0, 6.0];
    /// x.rfft::<0>(Norm::Ortho).irfft_to::<0, _>(Const::<3>, Norm::Ortho).assert_allclose(x, 1e-14, 0.0);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn irfft_to<const A: isize, D: Dim>(&self, len: D, norm: Norm) -> Tensor<T, S::With<D>>
    where
        S: Axis<A>,
    {
        self.signal(S::POSITION, len.size(), true, norm)
    }

    /// The inverse of [`rfftn`](Tensor::rfftn).
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// let x = tensor![[1.0, 2.0], [3.0, 4.0]];
    /// assert_eq!(x.rfftn::<0>(Norm::Forward).irfftn::<0>(Norm::Forward), x);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "irfft2")]
    pub fn irfftn<const A: isize>(
        &self,
        norm: Norm,
    ) -> Tensor<T, shape::With<S, -1, <S as WholeSignal<-1>>::Length>>
    where
        S: Axis<A> + WholeSignal<-1>,
    {
        self.irfftn_to::<A, _>(even(self.sizes().as_ref()[S::RANK - 1]), norm)
    }

    /// [`irfftn`](Self::irfftn) to a given length of the last axis.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// let x = tensor![[1.0], [3.0]];
    /// assert_eq!(x.rfftn::<0>(Norm::Forward).irfftn_to::<0, _>(Const::<1>, Norm::Forward), x);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn irfftn_to<const A: isize, D: Dim>(
        &self,
        len: D,
        norm: Norm,
    ) -> Tensor<T, shape::With<S, -1, D>>
    where
        S: Axis<A> + Axis<-1>,
    {
        let (first, last) = (<S as Axis<A>>::POSITION, S::RANK - 1);
        if first == last {
            return self.signal(last, len.size(), true, norm);
        }
        let rest = self.spectrum::<S>(Kind::Complex, first, last - 1, true, norm);
        rest.signal(last, len.size(), true, norm)
    }

    /// The real spectrum of a signal that mirrors these values, conjugated.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![1.0, 2.0, 3.0].to_complex().hfft::<0>(Norm::Backward), tensor![8.0, -2.0, 0.0, -2.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn hfft<const A: isize>(&self, norm: Norm) -> Tensor<T, S::With<S::Length>>
    where
        S: WholeSignal<A>,
    {
        self.hfft_to::<A, _>(even(self.sizes().as_ref()[S::POSITION]), norm)
    }

    /// [`hfft`](Self::hfft) to a given length.
    ///
    /// ```
    /// # use tensor::{fft::Norm, prelude::*};
    /// assert_eq!(tensor![3.0, 0.0].to_complex().hfft_to::<0, _>(Const::<3>, Norm::Backward), tensor![3.0, 3.0, 3.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn hfft_to<const A: isize, D: Dim>(&self, len: D, norm: Norm) -> Tensor<T, S::With<D>>
    where
        S: Axis<A>,
    {
        self.signal(S::POSITION, len.size(), false, norm)
    }

    #[track_caller]
    fn signal<O: Shape>(
        &self,
        axis: usize,
        len: usize,
        is_inverse: bool,
        norm: Norm,
    ) -> Tensor<T, O> {
        let (expected, found) = (len / 2 + 1, self.sizes().as_ref()[axis]);
        assert!(
            found == expected || (found, len) == (0, 0),
            "a signal of length {len} needs {expected} values along axis {axis}, found {found}"
        );
        let [re, _] = along(
            &self.erased(),
            axis,
            transform(Kind::ToReal, len, is_inverse, norm),
        );
        re.with_shape(shape::resized(self.shape(), axis, len))
            .expect(RESHAPED)
    }
}
