//! The relatives of `exp`, `ln` and `sin`, cell by cell.

use super::functions::{evaluate, evaluate_two, of_angles};
use crate::scalar::function::*;
use crate::scalar::{Float, Scalar};
use crate::shape::{Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Binary, Op, Unary};
use crate::tensor::{Operand, Tensor};

macro_rules! evaluate {
    ($x:expr, $F:ident) => {
        evaluate::<$F, _, _>(&Op::Unary(Unary::$F), $x)
    };
    ($x:expr, $F:ident $Near:ident) => {
        of_angles::<$Near, $F, _, _>(&Op::Unary(Unary::$F), $x)
    };
}

macro_rules! of_one {
    ($($(#[$doc:meta])* $name:ident: $F:ident $(or $Near:ident)?, $x:literal => $y:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// The reference of [`math`](crate::math#accuracy) has its accuracy.
        ///
        /// ```
        /// # use tensor::prelude::*;
        #[doc = concat!("tensor!", $x, ".", stringify!($name), "().assert_allclose(tensor!", $y, ", 1e-6, 0.0);")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $name(self) -> Tensor<T, S>
        where
            T: Float,
        {
            evaluate!(self, $F $($Near)?)
        }
    )*};
}

macro_rules! of_two {
    ($($(#[$doc:meta])* $name:ident: $F:ident, $x:literal, $y:literal => $z:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        ///
        /// If run-time lengths differ.
        ///
        /// ```
        /// # use tensor::prelude::*;
        #[doc = concat!("tensor!", $x, ".", stringify!($name), "(", $y, ").assert_allclose(tensor!", $z, ", 1e-6, 0.0);")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $name<R: Operand<T>>(self, other: R) -> Tensor<T, Broadcasted<S, R::Shape>>
        where
            T: Float,
            S: Broadcast<R::Shape>,
        {
            evaluate_two::<$F, _, _, _, _>(&Op::Binary(Binary::$F), self, other)
        }
    )*};
}

/// These take `self`, and reuse its memory if it is owned and dense. A second operand broadcasts.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    of_one! {
        /// `exp(x) - 1` of each cell, accurate near zero.
        #[doc(alias = "exp_m1")]
        expm1: Expm1, "[1e-30, 1.0]" => "[1e-30, 1.718282]";
        /// `ln(1 + x)` of each cell, accurate near zero.
        #[doc(alias = "ln_1p")]
        log1p: Log1p, "[1e-30, 9.0]" => "[1e-30, 2.302585]";
        /// The logarithm of each cell to the base 2.
        log2: Log2, "[0.25, 8.0]" => "[-2.0, 3.0]";
        /// The logarithm of each cell to the base 10.
        log10: Log10, "[0.01, 1000.0]" => "[-2.0, 3.0]";
        /// The tangent of each cell, in radians. Huge angles slow it as they do [`sin`](Self::sin).
        tan: Tan or NearTan, "[0.0, 1.0]" => "[0.0, 1.557408]";
        /// The inverse sine of each cell. It is NaN beyond ±1.
        #[doc(alias = "arcsin")]
        asin: Asin, "[0.0, 0.5]" => "[0.0, 0.5235988]";
        /// The inverse cosine of each cell. It is NaN beyond ±1.
        #[doc(alias = "arccos")]
        acos: Acos, "[1.0, 0.5]" => "[0.0, 1.047198]";
        /// The inverse tangent of each cell.
        #[doc(alias = "arctan")]
        atan: Atan, "[0.0, 2.0]" => "[0.0, 1.107149]";
        /// `x * sigmoid(x)` of each cell.
        #[doc(alias = "swish")]
        silu: Silu, "[0.0, 1.0]" => "[0.0, 0.7310586]";
        /// The form of [`gelu`](Self::gelu) that GPT-2 has: `x (1 + tanh(√(2/π) (x + 0.044715 x³))) / 2`.
        #[doc(alias = "gelu_new")]
        gelu_tanh: GeluTanh, "[0.0, 1.0]" => "[0.0, 0.841192]";
        /// The hyperbolic sine of each cell.
        sinh: Sinh, "[0.0, 1.0]" => "[0.0, 1.175201]";
        /// The hyperbolic cosine of each cell.
        cosh: Cosh, "[0.0, 1.0]" => "[1.0, 1.543081]";
        /// The inverse hyperbolic sine of each cell.
        #[doc(alias = "arcsinh")]
        asinh: Asinh, "[0.0, 2.0]" => "[0.0, 1.443635]";
        /// The inverse hyperbolic cosine of each cell. It is NaN below 1.
        #[doc(alias = "arccosh")]
        acosh: Acosh, "[1.0, 2.0]" => "[0.0, 1.316958]";
        /// The inverse hyperbolic tangent of each cell. It is NaN beyond ±1.
        #[doc(alias = "arctanh")]
        atanh: Atanh, "[0.0, 0.5]" => "[0.0, 0.5493061]";
    }

    of_two! {
        /// The angle of the point whose y is `self` and whose x is `other`, from -π to π.
        #[doc(alias = "arctan2")]
        atan2: Atan2, "[1.0, -1.0]", "-1.0" => "[2.356194, -2.356194]";
        /// `√(x² + y²)`, with no overflow or underflow on the way.
        hypot: Hypot, "[3e300, 0.0]", "4e300" => "[5e300, 4e300]";
        /// `ln(exp(x) + exp(y))`, with no overflow or underflow on the way.
        logaddexp: LogAddExp, "[1000.0, 0.0]", "1000.0" => "[1000.693147, 1000.0]";
    }
}
