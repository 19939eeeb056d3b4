//! Arithmetic on complex tensors, whose real and imaginary parts are a column each.

use super::apply::{binary, unary};
use super::numeric::{Numeric, Operators};
use super::zip;
use crate::scalar::function::{Atan2, Function2, Hypot};
use crate::scalar::{Real, is_nan};
use crate::shape::{self, Axis, Broadcast, Broadcasted, Layout, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::trace::Op;
use crate::tensor::{Operand, Tensor, View};
use num_complex::Complex;
use std::ops::{Add, Div, Mul, Sub};

#[diagnostic::do_not_recommend]
impl<T: Real> Numeric for Complex<T> {}

impl<T: Real> Operators for Complex<T> {
    #[inline(always)]
    fn __plus(a: Self, b: Self) -> Self {
        Self::new(a.re + b.re, a.im + b.im)
    }

    #[inline(always)]
    fn __minus(a: Self, b: Self) -> Self {
        Self::new(a.re - b.re, a.im - b.im)
    }

    #[inline(always)]
    fn __times(a: Self, b: Self) -> Self {
        Self::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)
    }

    /// Smith's division, which squares neither part of `b`.
    #[inline(always)]
    fn __divide(a: Self, b: Self) -> Self {
        let is_steep = T::magnitude(b.im) > T::magnitude(b.re);
        let turned = |z: Self| if is_steep { Self::new(z.im, -z.re) } else { z };
        let (a, b) = (turned(a), turned(b));
        let ratio = if b.re == T::ZERO && !is_nan(b.im) {
            T::ZERO
        } else {
            b.im / b.re
        };
        let length = b.re + b.im * ratio;
        Self::new(
            (a.re + a.im * ratio) / length,
            (a.im - a.re * ratio) / length,
        )
    }

    #[inline(always)]
    fn __negated(a: Self) -> Self {
        Self::new(-a.re, -a.im)
    }
}

macro_rules! on_the_left {
    ($($Op:ident $op:ident $f:ident;)*) => {$(
        on_the_left!(@one $Op $op $f Tensor<Complex<T>, S, B, L>);
        on_the_left!(@one $Op $op $f &Tensor<Complex<T>, S, B, L>);
    )*};
    (@one $Op:ident $op:ident $f:ident $right:ty) => {
        impl<T: Real, S: Shape, B: Storage, L: Layout> $Op<$right> for Complex<T> {
            type Output = Tensor<Self, S>;

            #[inline]
            #[track_caller]
            fn $op(self, other: $right) -> Self::Output {
                binary(&Op::Refused, self, other, Self::$f)
            }
        }
    };
}
on_the_left!(Add add __plus; Sub sub __minus; Mul mul __times; Div div __divide;);

#[inline(always)]
fn conjugate<T: Real>(z: Complex<T>) -> Complex<T> {
    Complex::new(z.re, -z.im)
}

#[inline(always)]
fn angle<T: Real>(z: Complex<T>) -> T {
    Atan2::anywhere(z.im, z.re)
}

#[inline(always)]
fn magnitude<T: Real>(z: Complex<T>) -> T {
    Hypot::anywhere(z.re, z.im)
}

#[inline(always)]
fn scaled<T: Real>(z: Complex<T>, by: T) -> Complex<T> {
    Complex::new(z.re * by, z.im * by)
}

/// Parts that one operation has made, which therefore agree.
#[track_caller]
pub(crate) fn from_parts<T: Real, S: Shape>(
    re: Tensor<T, S>,
    im: Tensor<T, S>,
) -> Tensor<Complex<T>, S> {
    Tensor::from_fields(Complex { re, im }).expect("the parts have one shape")
}

impl<T: Real, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Complex numbers with these real parts. [`from_fields`](Self::from_fields) takes both parts.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![2.0].to_complex() * Complex::I, tensor![Complex::new(0.0, 2.0)]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn to_complex(&self) -> Tensor<Complex<T>, S> {
        from_parts(self.to_dense(), Tensor::zeros_shaped(self.shape()))
    }
}

impl<T: Real, S: Shape, B: Storage, L: Layout> Tensor<Complex<T>, S, B, L> {
    /// The conjugate of each cell.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(1.0, 2.0)].conj(), tensor![Complex::new(1.0, -2.0)]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn conj(self) -> Tensor<Complex<T>, S> {
        unary(&Op::Refused, self, conjugate)
    }

    /// The angle of each cell, from -π to π.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(-1.0, 0.0)].arg(), tensor![std::f64::consts::PI]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "angle", alias = "phase")]
    pub fn arg(&self) -> Tensor<T, S> {
        self.map(angle)
    }

    /// Multiplies by real numbers, which broadcast. `*` takes only complex ones.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(1.0, 2.0)].scale(3.0), tensor![Complex::new(3.0, 6.0)]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn scale<R: Operand<T>>(&self, factor: R) -> Tensor<Complex<T>, Broadcasted<S, R::Shape>>
    where
        S: Broadcast<R::Shape>,
    {
        let factor = factor.as_view();
        let shape: Broadcasted<S, R::Shape> = shape::broadcast_shapes(self.shape(), factor.shape());
        zip((self.view().stretch(shape), factor.stretch(shape))).map(scaled)
    }
}

/// The methods that complex tensors share by name with real ones. The prelude brings them into scope.
/// The trait is sealed.
// Inherent twins would make `x.astype().abs()` ambiguous.
pub trait ComplexMath<T: Real, S: Shape>: Operand<Complex<T>, Shape = S> {
    /// The magnitude of each cell.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(3.0, -4.0)].abs(), tensor![5.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    fn abs(&self) -> Tensor<T, S> {
        self.as_view().map(magnitude)
    }

    /// The exponential of each cell.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(0.0, std::f32::consts::FRAC_PI_2)].exp().imag(), tensor![1.0]);
    /// ```
    #[must_use]
    #[track_caller]
    fn exp(&self) -> Tensor<Complex<T>, S> {
        let Complex { re, im } = self.as_view().into_fields();
        let radius = re.exp();
        from_parts(
            binary(&Op::Refused, im.cos(), &radius, T::times),
            binary(&Op::Refused, im.sin(), radius, times_unless_zero),
        )
    }

    /// The sum of the cells.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(1.0, 2.0), Complex::I].sum(), Complex::new(1.0, 3.0));
    /// ```
    #[must_use]
    fn sum(&self) -> Complex<T> {
        let Complex { re, im } = self.as_view().into_fields();
        Complex::new(re.sum(), im.sum())
    }

    /// The sums along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![[Complex::I, Complex::I]].sum_axis::<1>(), tensor![Complex::new(0.0, 2.0)]);
    /// ```
    #[must_use]
    #[track_caller]
    fn sum_axis<const A: isize>(&self) -> Tensor<Complex<T>, S::Without>
    where
        S: Axis<A>,
    {
        let Complex { re, im } = self.as_view().into_fields();
        from_parts(re.sum_axis::<A>(), im.sum_axis::<A>())
    }

    /// The mean of the cells.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![Complex::new(1.0, 2.0), Complex::I].mean(), Complex::new(0.5, 1.5));
    /// ```
    #[must_use]
    fn mean(&self) -> Complex<T> {
        let Complex { re, im } = self.as_view().into_fields();
        Complex::new(re.mean(), im.mean())
    }

    /// The means along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// assert_eq!(tensor![[Complex::I, Complex::ZERO]].mean_axis::<1>(), tensor![Complex::new(0.0, 0.5)]);
    /// ```
    #[must_use]
    #[track_caller]
    fn mean_axis<const A: isize>(&self) -> Tensor<Complex<T>, S::Without>
    where
        S: Axis<A>,
    {
        let Complex { re, im } = self.as_view().into_fields();
        from_parts(re.mean_axis::<A>(), im.mean_axis::<A>())
    }

    /// [`Tensor::matmul`], as four real products. Neither side is conjugated.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::{Complex, prelude::*};
    /// let z = tensor![[Complex::new(1.0, 2.0), Complex::I]];
    /// assert_eq!(z.matmul(z.t().conj()), tensor![[Complex::from(6.0)]]);
    /// ```
    #[must_use]
    #[track_caller]
    fn matmul<R: Operand<Complex<T>>>(
        &self,
        other: R,
    ) -> Tensor<Complex<T>, <S as Matmul<R::Shape>>::Output>
    where
        S: Matmul<R::Shape>,
    {
        let (a, b): (Complex<View<'_, T, S, _>>, _) =
            (self.as_view().into_fields(), other.as_view().into_fields());
        let re = binary(&Op::Refused, a.re.matmul(b.re), a.im.matmul(b.im), T::minus);
        from_parts(
            re,
            binary(&Op::Refused, a.re.matmul(b.im), a.im.matmul(b.re), T::plus),
        )
    }
}

impl<T: Real, S: Shape, B: Storage, L: Layout> ComplexMath<T, S> for Tensor<Complex<T>, S, B, L> {}

/// The exponential of a real number stays real when it overflows.
#[inline(always)]
fn times_unless_zero<T: Real>(sine: T, radius: T) -> T {
    if sine == T::ZERO { sine } else { sine * radius }
}
