//! What can be transformed, and the lengths of the results.

use crate::element::Element;
use crate::scalar::{Real, for_types};
use crate::shape::{Axis, Dim, Dyn, Formula, Shape, Through};
use crate::tensor::View;
use num_complex::Complex;
use std::ops::{Add, Mul, Shr, Sub};
use typenum::{Diff, Prod, Shright, Sum, U1, U2};

/// `f32`, `f64` or a [`Complex`] of either. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a tensor of `{Self}` has no Fourier transform",
    note = "the elements must be f32, f64 or a `Complex` of either: `astype::<f32>()` converts a tensor"
)]
pub trait Sample: Element + Parts<Real: Real> {
    /// The real parts, and the imaginary ones if there are some.
    #[doc(hidden)]
    fn __parts(cells: View<'_, Self, (Dyn,)>) -> [&[Self::Real]; 2];
}

/// The type of an element's parts. Every scalar has it, or rustc would find no method on a tensor of
/// integers, and never come to the message of [`Sample`].
pub trait Parts {
    type Real;
}

impl<T: Real> Parts for T {
    type Real = T;
}

/// Any real type will do for these, so that the result's type causes no second error.
macro_rules! refused {
    ([$($T:ty,)*]) => {$(
        impl Parts for $T {
            type Real = f32;
        }
    )*};
}
for_types!(Bitwise, refused);
refused!([half::f16, half::bf16,]);

impl<T> Parts for Complex<T> {
    type Real = T;
}

#[diagnostic::do_not_recommend]
impl<T: Real> Sample for T {
    fn __parts(cells: View<'_, T, (Dyn,)>) -> [&[T]; 2] {
        [cells.into_erased().as_slice().unwrap_or_default(), &[]]
    }
}

#[diagnostic::do_not_recommend]
impl<T: Real> Sample for Complex<T> {
    fn __parts(cells: View<'_, Self, (Dyn,)>) -> [&[T]; 2] {
        let Complex { re, im } = cells.into_fields();
        [re, im].map(|part| T::__parts(part)[0])
    }
}

/// Axis `A` of the shape has `N` values, and `N / 2 + 1` can be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer half the spectrum along axis {A} of the shape `{Self}`",
    label = "the axis must exist, and only lengths up to 1024, and powers of two, are inferred",
    note = "for any other length, or a generic one, call `into_dyn::<AXIS, ()>()` first"
)]
pub trait HalfSpectrum<const A: isize>: Axis<A> {
    /// The shape with that length.
    type Half: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Axis<A, Dim: Through<Halved, Dim = D>>, D: Dim, const A: isize> HalfSpectrum<A> for S {
    type Half = S::With<D>;
}

pub struct Halved;

impl<X: Shr<U1, Output: Add<U1>>> Formula<X> for Halved {
    type Number = Sum<Shright<X, U1>, U1>;
}

/// Axis `A` of the shape has `M` values, and `2 (M - 1)` can be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the whole signal along axis {A} of the shape `{Self}`",
    label = "the axis must exist, and only results up to 1024, and powers of two, are inferred",
    note = "state the length with `irfft_to`, `irfftn_to` or `hfft_to`"
)]
pub trait WholeSignal<const A: isize>: Axis<A> {
    /// That length.
    type Length: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: Axis<A, Dim: Through<Doubled, Dim = D>>, D: Dim, const A: isize> WholeSignal<A> for S {
    type Length = D;
}

pub struct Doubled;

impl<X: Sub<U1, Output: Mul<U2>>> Formula<X> for Doubled {
    type Number = Prod<Diff<X, U1>, U2>;
}
