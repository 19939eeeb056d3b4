//! Functions of floats, for the closures of [`zip`](crate::zip()).
//!
//! A closure that calls [`f32::exp`] handles one cell at a time. These functions are inlined, so
//! the closure is vectorised with them.
//!
//! ```
//! use tensor::{math, prelude::*};
//!
//! let (x, gate) = (tensor![2.0f32, 3.0], tensor![0.0f32, 50.0]);
//! assert_eq!(zip((&x, &gate)).map(|x, gate| x * math::sigmoid(gate)), tensor![1.0, 3.0]);
//! ```
//!
//! # Accuracy
//!
//! Errors are in units in the last place (ulp) of the exact result. They hold for the methods of
//! [`Tensor`](crate::Tensor) too.
//!
//! | Function | Bound | Worst seen in `f32` | Worst seen in `f64` |
//! |---|---|---|---|
//! | `exp` | 2 | 1.4 | 1.2 |
//! | `ln` | 2 | 1.1 | 1.5 |
//! | `tanh` | 3 | 2.5 | 2.2 |
//! | `erf` | 2 | 1.4 | 1.0 |
//! | `sin`, `cos` | 3 | 1.6 | 2.1 |
//! | `sigmoid` | 3 | 2.6 | 2.1 |
//! | `gelu` | 8 | 6.3 | 4.8 |
//! | `expm1` | 3 | 1.7 | 1.7 |
//! | `log1p` | 2 | 1.4 | 1.7 |
//! | `log2`, `log10` | 3 | 1.9 | 1.4 |
//! | `tan` | 4 | 3.6 | 2.7 |
//! | `asin`, `atan` | 3 | 2.1 | 2.2 |
//! | `acos`, `cosh` | 2 | 1.6 | 1.3 |
//! | `sinh`, `asinh`, `acosh`, `atanh` | 3 | 1.8 | 2.0 |
//!
//! `atan2`, `hypot` and `logaddexp` are tested to three times the type's epsilon, and `pow` of `f32` to
//! 1 ulp. `silu` and `gelu_tanh` of `f32` are within 4 × 10⁻⁷ of the result, plus 3 × 10⁻⁸ for the latter.
//!
//! The bounds are measured, not proved: on about 14,000 `f64` against mpmath, and on `f32` from 10⁻⁶ to
//! 10⁶ in size. Down to `gelu` that is every 61st `f32`, and below it a seeded sample. The 16-bit floats compute in `f32`, and every one of them is within
//! 0.51 ulp. NaN gives NaN, and subnormal arguments and results are kept. Angles beyond ±10⁵
//! (±10⁶ in `f64`) go to the standard library.
//!
//! The methods use fused multiply-add at every [`SimdLevel`](crate::SimdLevel) but `Scalar`, and the
//! functions here only if the compilation target has it. So the last bits can differ between
//! levels, and between a method and its function.

use crate::scalar::Float;
use crate::scalar::function::*;

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident: $Function:ident($($argument:ident),*), $x:literal => $y:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// ```
        #[doc = concat!("let y: f64 = tensor::math::", stringify!($name), "(", $x, ");")]
        #[doc = concat!("assert!((y - ", $y, ").abs() < 1e-6);")]
        /// ```
        #[inline(always)]
        #[must_use]
        pub fn $name<T: Float>($($argument: T),*) -> T {
            $Function::anywhere($($argument),*)
        }
    )*};
}

functions! {
    /// The square root, correctly rounded.
    sqrt: Sqrt(x), "2.0" => "1.414214";
    /// The exponential.
    exp: Exp(x), "1.0" => "2.718282";
    /// The natural logarithm. It is NaN below zero.
    ln: Ln(x), "10.0" => "2.302585";
    /// The hyperbolic tangent.
    tanh: Tanh(x), "1.0" => "0.761594";
    /// The error function.
    erf: Erf(x), "1.0" => "0.842701";
    /// `1 / (1 + exp(-x))`.
    sigmoid: Sigmoid(x), "1.0" => "0.731059";
    /// `x (1 + erf(x / √2)) / 2`.
    gelu: Gelu(x), "1.0" => "0.841345";
    /// `x * sigmoid(x)`.
    silu: Silu(x), "1.0" => "0.731059";
    /// The form of [`gelu`] with `tanh`.
    gelu_tanh: GeluTanh(x), "1.0" => "0.841192";
    /// The sine of an angle in radians. Its branch for huge angles keeps a closure from being
    /// vectorised: [`Tensor::sin`](crate::Tensor::sin) is faster.
    sin: Sin(x), "1.0" => "0.841471";
    /// The cosine of an angle in radians. Like [`sin`], it is not vectorised in a closure.
    cos: Cos(x), "1.0" => "0.540302";
    /// The tangent of an angle in radians. Like [`sin`], it is not vectorised in a closure.
    tan: Tan(x), "1.0" => "1.557408";
    /// `exp(x) - 1`, accurate near zero.
    expm1: Expm1(x), "1.0" => "1.718282";
    /// `ln(1 + x)`, accurate near zero.
    log1p: Log1p(x), "1.0" => "0.693147";
    /// The logarithm to the base 2.
    log2: Log2(x), "10.0" => "3.321928";
    /// The logarithm to the base 10.
    log10: Log10(x), "2.0" => "0.301030";
    /// The hyperbolic sine.
    sinh: Sinh(x), "1.0" => "1.175201";
    /// The hyperbolic cosine.
    cosh: Cosh(x), "1.0" => "1.543081";
    /// The inverse sine.
    asin: Asin(x), "0.5" => "0.523599";
    /// The inverse cosine.
    acos: Acos(x), "0.5" => "1.047198";
    /// The inverse tangent.
    atan: Atan(x), "1.0" => "0.785398";
    /// The inverse hyperbolic sine.
    asinh: Asinh(x), "1.0" => "0.881374";
    /// The inverse hyperbolic cosine.
    acosh: Acosh(x), "2.0" => "1.316958";
    /// The inverse hyperbolic tangent.
    atanh: Atanh(x), "0.5" => "0.549306";
    /// The angle of the point `(x, y)`, from -π to π.
    atan2: Atan2(y, x), "1.0, -1.0" => "2.356194";
    /// `√(x² + y²)`, with no overflow on the way.
    hypot: Hypot(x, y), "3.0, 4.0" => "5.0";
    /// `ln(exp(x) + exp(y))`, with no overflow on the way.
    logaddexp: LogAddExp(x, y), "1000.0, 1000.0" => "1000.693147";
}
