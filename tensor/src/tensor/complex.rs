//! The parts of a complex tensor, and one complex number as an operand.

use super::fields::{cast, pair, unpair};
use super::operand::{Sealed, SealedFor};
use super::{Operand, Record, Tensor, View};
use crate::scalar::Real;
use crate::shape::{Dense, Layout, Shape, ShapeError};
use crate::storage::Storage;
use num_complex::Complex;

#[diagnostic::do_not_recommend]
impl<T: Real> Record for Complex<T> {
    type Fields<S: Shape, B: Storage, L: Layout> = Complex<Tensor<T, S, B, L>>;

    #[inline]
    fn into_fields<S: Shape, B: Storage, L: Layout>(
        tensor: Tensor<Self, S, B, L>,
    ) -> Self::Fields<S, B, L> {
        let (re, im) = unpair(cast::<(T, T), Self, _, _, _>(tensor));
        Complex { re, im }
    }

    #[track_caller]
    fn from_fields<S: Shape, B: Storage, L: Layout>(
        parts: Self::Fields<S, B, L>,
    ) -> Result<Tensor<Self, S, B, L>, ShapeError> {
        Ok(cast(pair(parts.re, parts.im)?))
    }
}

impl<T: Real> Sealed for Complex<T> {}
impl<T: Real> SealedFor<Self> for Complex<T> {}

#[diagnostic::do_not_recommend]
impl<T: Real> Operand<Self> for Complex<T> {
    type Shape = ();
    type Layout = Dense;

    #[inline(always)]
    fn as_view(&self) -> View<'_, Self, ()> {
        cast(pair(self.re.as_view(), self.im.as_view()).expect("neither part has axes"))
    }
}

impl<T: Real, S: Shape, B: Storage, L: Layout> Tensor<Complex<T>, S, B, L> {
    /// The real parts. It never copies.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(1.0, 2.0)].real(), tensor![1.0]);
    /// ```
    #[inline]
    #[must_use]
    pub fn real(&self) -> View<'_, T, S, L> {
        self.fields().re
    }

    /// The imaginary parts. It never copies.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(1.0, 2.0)].imag(), tensor![2.0]);
    /// ```
    #[inline]
    #[must_use]
    pub fn imag(&self) -> View<'_, T, S, L> {
        self.fields().im
    }
}
