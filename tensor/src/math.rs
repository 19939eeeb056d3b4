//! Functions of one float, for the closures of [`zip`](crate::zip()).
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
//!
//! The bounds are measured, not proved: on every 61st `f32` from 10⁻⁶ to 10⁶ in size, and on about
//! 14,000 `f64` against mpmath. The 16-bit floats compute in `f32`, and every one of them is within
//! 0.51 ulp. NaN gives NaN, and subnormal arguments and results are kept. Angles beyond ±10⁵
//! (±10⁶ in `f64`) go to the standard library.
//!
//! The methods use fused multiply-add at every [`SimdLevel`](crate::SimdLevel) but `Scalar`, and the
//! functions here only if the compilation target has it. So the last bits can differ between
//! levels, and between a method and its function.

use crate::scalar::Float;
use crate::scalar::function::{Cos, Erf, Exp, Function, Gelu, Ln, Sigmoid, Sin, Sqrt, Tanh};

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident: $Function:ident, $x:literal => $y:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// ```
        #[doc = concat!("let y: f64 = tensor::math::", stringify!($name), "(", $x, ");")]
        #[doc = concat!("assert!((y - ", $y, ").abs() < 1e-6);")]
        /// ```
        #[inline(always)]
        #[must_use]
        pub fn $name<T: Float>(x: T) -> T {
            $Function::anywhere(x)
        }
    )*};
}

functions! {
    /// The square root, correctly rounded.
    sqrt: Sqrt, "2.0" => "1.414214";
    /// The exponential.
    exp: Exp, "1.0" => "2.718282";
    /// The natural logarithm. It is NaN below zero.
    ln: Ln, "10.0" => "2.302585";
    /// The hyperbolic tangent.
    tanh: Tanh, "1.0" => "0.761594";
    /// The error function.
    erf: Erf, "1.0" => "0.842701";
    /// `1 / (1 + exp(-x))`.
    sigmoid: Sigmoid, "1.0" => "0.731059";
    /// `x (1 + erf(x / √2)) / 2`.
    gelu: Gelu, "1.0" => "0.841345";
    /// The sine of an angle in radians. Its branch for huge angles keeps a closure from being
    /// vectorised: [`Tensor::sin`](crate::Tensor::sin) is faster.
    sin: Sin, "1.0" => "0.841471";
    /// The cosine of an angle in radians. Like [`sin`], it is not vectorised in a closure.
    cos: Cos, "1.0" => "0.540302";
}
