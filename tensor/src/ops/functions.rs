//! Functions of one number, cell by cell.

use super::apply::{binary, unary};
use crate::kernels::{SimdLevel, search};
use crate::scalar::function::{
    Ceil, Erf, Exp, Floor, Function, Function2, Ln, Pow, Round, Sqrt, Tanh,
};
use crate::scalar::function::{Cos, NearCos, NearSin, Sin, is_huge_angle};
use crate::scalar::{Float, Number, Scalar};
use crate::shape::{Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Binary, Op, Unary};
use crate::tensor::{Operand, Tensor};

/// `F` as a closure. A function itself is called through a shim, which is not inlined once it is large,
/// and then has neither vectors nor fused multiply-add.
fn inlined<F: Function, T: Float, const FUSED: bool>() -> impl Fn(T) -> T + Sync {
    #[inline(always)]
    |x| F::of::<T, FUSED>(x)
}

/// `F` of each cell, with fused multiply-add at the levels that have it.
#[inline]
#[track_caller]
pub(super) fn evaluate<F: Function, T: Float, X: Operand<T>>(op: &Op, x: X) -> Tensor<T, X::Shape> {
    if SimdLevel::current() == SimdLevel::Scalar {
        unary(op, x, inlined::<F, T, false>())
    } else {
        unary(op, x, inlined::<F, T, true>())
    }
}

/// [`evaluate`] for two operands, which broadcast to `O`.
#[inline]
#[track_caller]
pub(super) fn evaluate_two<F: Function2, T: Float, X: Operand<T>, Y: Operand<T>, O: Shape>(
    op: &Op,
    x: X,
    y: Y,
) -> Tensor<T, O> {
    fn inlined<F: Function2, T: Float, const FUSED: bool>() -> impl Fn(T, T) -> T + Sync {
        #[inline(always)]
        |x, y| F::of::<T, FUSED>(x, y)
    }
    if SimdLevel::current() == SimdLevel::Scalar {
        binary(op, x, y, inlined::<F, T, false>())
    } else {
        binary(op, x, y, inlined::<F, T, true>())
    }
}

/// `Any` of each cell, by way of the faster `Near` if no angle is huge.
#[inline]
#[track_caller]
pub(super) fn of_angles<Near: Function, Any: Function, T: Float, S: Shape>(
    op: &Op,
    x: Tensor<T, S, impl Storage, impl Layout>,
) -> Tensor<T, S> {
    #[inline]
    #[track_caller]
    fn dense<Near: Function, Any: Function, T: Float, S: Shape>(
        op: &Op,
        x: Tensor<T, S, impl Storage>,
    ) -> Tensor<T, S> {
        if search::any(x.detach().as_slice(), is_huge_angle) {
            evaluate::<Any, _, _>(op, x)
        } else {
            evaluate::<Near, _, _>(op, x)
        }
    }
    match x.try_into_dense() {
        Ok(x) => dense::<Near, Any, T, S>(op, x),
        Err(x) => dense::<Near, Any, T, S>(op, x.into_dense()),
    }
}

#[inline(always)]
fn square<T: Number>(x: T) -> T {
    T::times(x, x)
}

#[inline(always)]
fn square_first<T: Number>(x: T, _: T) -> T {
    square(x)
}

/// These take `self`, and reuse its memory if it is owned and dense. Call them on a
/// [`view`](Self::view) to keep the original.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The absolute value of each cell. The lowest signed integer wraps to itself.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-3, 4, i8::MIN].abs(), tensor![3, 4, i8::MIN]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn abs(self) -> Tensor<T, S>
    where
        T: Number,
    {
        unary(&Op::Unary(Unary::Abs), self, T::magnitude)
    }

    /// Each cell times itself.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-3, 4].square(), tensor![9, 16]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn square(self) -> Tensor<T, S>
    where
        T: Number,
    {
        unary(&Op::Unary(Unary::Square), self, square)
    }

    /// Each cell to the power of `exponent`, which broadcasts. It has the special cases of
    /// [`f32::powf`], and is within 1 [ulp](crate::math#accuracy). In `f64` it takes one cell at a time, unless
    /// the exponent is the number 2.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![2.0, -3.0].pow(3.0), tensor![8.0, -27.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "powf", alias = "powi")]
    pub fn pow<R: Operand<T>>(self, exponent: R) -> Tensor<T, Broadcasted<S, R::Shape>>
    where
        T: Float,
        S: Broadcast<R::Shape>,
    {
        if exponent.as_view().detach().dense_slice() == Some(&[T::ONE + T::ONE]) {
            return binary(&Op::Binary(Binary::Pow), self, exponent, square_first);
        }
        evaluate_two::<Pow, _, _, _, _>(&Op::Binary(Binary::Pow), self, exponent)
    }

    /// The square root of each cell, correctly rounded. It is NaN below zero.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![4.0, 0.25].sqrt(), tensor![2.0, 0.5]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn sqrt(self) -> Tensor<T, S>
    where
        T: Float,
    {
        unary(&Op::Unary(Unary::Sqrt), self, Sqrt::anywhere)
    }

    /// Rounds each cell down to a whole number.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1.5, 1.5].floor(), tensor![-2.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn floor(self) -> Tensor<T, S>
    where
        T: Float,
    {
        unary(&Op::Flat, self, Floor::anywhere)
    }

    /// Rounds each cell up to a whole number.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1.5, 1.5].ceil(), tensor![-1.0, 2.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn ceil(self) -> Tensor<T, S>
    where
        T: Float,
    {
        unary(&Op::Flat, self, Ceil::anywhere)
    }

    /// Rounds each cell to the nearest whole number. Ties go to the even one, as in NumPy and
    /// [`f32::round_ties_even`].
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.5, 1.5, 2.6].round(), tensor![0.0, 2.0, 3.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn round(self) -> Tensor<T, S>
    where
        T: Float,
    {
        unary(&Op::Flat, self, Round::anywhere)
    }

    /// The exponential of each cell, within 2 [ulp](crate::math#accuracy).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.0, f32::NEG_INFINITY].exp(), tensor![1.0, 0.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn exp(self) -> Tensor<T, S>
    where
        T: Float,
    {
        evaluate::<Exp, _, _>(&Op::Unary(Unary::Exp), self)
    }

    /// The natural logarithm of each cell, within 2 [ulp](crate::math#accuracy). It is NaN below zero.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.0, 0.0].ln(), tensor![0.0, f32::NEG_INFINITY]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn ln(self) -> Tensor<T, S>
    where
        T: Float,
    {
        evaluate::<Ln, _, _>(&Op::Unary(Unary::Ln), self)
    }

    /// The hyperbolic tangent of each cell, within 3 [ulp](crate::math#accuracy).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-50.0, 0.0, 50.0].tanh(), tensor![-1.0, 0.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn tanh(self) -> Tensor<T, S>
    where
        T: Float,
    {
        evaluate::<Tanh, _, _>(&Op::Unary(Unary::Tanh), self)
    }

    /// The error function of each cell, within 2 [ulp](crate::math#accuracy).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-9.0, 0.0, 9.0].erf(), tensor![-1.0, 0.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn erf(self) -> Tensor<T, S>
    where
        T: Float,
    {
        evaluate::<Erf, _, _>(&Op::Unary(Unary::Erf), self)
    }

    /// The sine of each cell, in radians, within 3 [ulp](crate::math#accuracy).
    ///
    /// One angle beyond ±10⁵ (±10⁶ in `f64`) makes the whole call several times slower.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.0, std::f32::consts::FRAC_PI_2].sin(), tensor![0.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn sin(self) -> Tensor<T, S>
    where
        T: Float,
    {
        of_angles::<NearSin, Sin, T, S>(&Op::Unary(Unary::Sin), self)
    }

    /// The cosine of each cell, as accurate and as fast as [`sin`](Self::sin).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.0, std::f32::consts::PI].cos(), tensor![1.0, -1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn cos(self) -> Tensor<T, S>
    where
        T: Float,
    {
        of_angles::<NearCos, Cos, T, S>(&Op::Unary(Unary::Cos), self)
    }
}
