//! The functions of one or two floats as types, so that one kernel serves them all.

use super::elementary::{double, single};
use super::{Float, Precision, cast, hyperbolic, inverse_trigonometric};

/// Whether every processor of the compilation target has fused multiply-add.
const ALWAYS_FUSED: bool = cfg!(any(target_feature = "fma", target_arch = "aarch64"));

/// A function with a form for each native float. The 16-bit floats use that for `f32`.
pub(crate) trait Function {
    fn single<const FUSED: bool>(x: f32) -> f32;
    fn double<const FUSED: bool>(x: f64) -> f64;

    #[inline(always)]
    fn of<T: Float, const FUSED: bool>(x: T) -> T {
        if const { T::TYPE.has(Precision::Double) } {
            cast(Self::double::<FUSED>(cast(x)))
        } else {
            cast(Self::single::<FUSED>(cast(x)))
        }
    }

    /// [`of`](Self::of), for code that does not know its SIMD level.
    #[inline(always)]
    fn anywhere<T: Float>(x: T) -> T {
        Self::of::<T, ALWAYS_FUSED>(x)
    }
}

macro_rules! functions {
    ($($(#[$doc:meta])* $Name:ident: |$x:ident| $single:expr, $double:expr;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $Name;

        impl Function for $Name {
            #[inline(always)]
            fn single<const FUSED: bool>($x: f32) -> f32 { $single }
            #[inline(always)]
            fn double<const FUSED: bool>($x: f64) -> f64 { $double }
        }
    )*};
}

functions! {
    Sqrt: |x| x.sqrt(), x.sqrt();
    Floor: |x| x.floor(), x.floor();
    Ceil: |x| x.ceil(), x.ceil();
    Round: |x| x.round_ties_even(), x.round_ties_even();
    Trunc: |x| x.trunc(), x.trunc();
    Exp: |x| single::exp::<FUSED>(x), double::exp::<FUSED>(x);
    /// Right unless `x` is above zero.
    ExpOfNegative: |x| single::exp_of_negative::<FUSED>(x), double::exp_of_negative::<FUSED>(x);
    Ln: |x| single::ln::<FUSED>(x), double::ln::<FUSED>(x);
    Tanh: |x| single::tanh::<FUSED>(x), double::tanh::<FUSED>(x);
    Erf: |x| single::erf::<FUSED>(x), double::erf::<FUSED>(x);
    Sigmoid: |x| single::sigmoid::<FUSED>(x), double::sigmoid::<FUSED>(x);
    Gelu: |x| single::gelu::<FUSED>(x), double::gelu::<FUSED>(x);
    Silu: |x| single::silu::<FUSED>(x), double::silu::<FUSED>(x);
    GeluTanh: |x| single::gelu_tanh::<FUSED>(x), double::gelu_tanh::<FUSED>(x);
    /// Right unless [`is_huge_angle`].
    NearSin: |x| single::sin::<FUSED>(x), double::sin::<FUSED>(x);
    /// Right unless [`is_huge_angle`].
    NearCos: |x| single::cos::<FUSED>(x), double::cos::<FUSED>(x);
    /// Right unless [`is_huge_angle`].
    NearTan: |x| single::tan::<FUSED>(x), double::tan::<FUSED>(x);
    /// Always right, but its call keeps a loop from vectorising.
    Sin: |x| if is_huge_angle(x) { x.sin() } else { single::sin::<FUSED>(x) },
        if is_huge_angle(x) { x.sin() } else { double::sin::<FUSED>(x) };
    /// As [`Sin`].
    Cos: |x| if is_huge_angle(x) { x.cos() } else { single::cos::<FUSED>(x) },
        if is_huge_angle(x) { x.cos() } else { double::cos::<FUSED>(x) };
    /// As [`Sin`].
    Tan: |x| if is_huge_angle(x) { x.tan() } else { single::tan::<FUSED>(x) },
        if is_huge_angle(x) { x.tan() } else { double::tan::<FUSED>(x) };
}

#[cfg(feature = "grad")]
functions! {
    GeluSlope: |x| single::gelu_slope::<FUSED>(x), double::gelu_slope::<FUSED>(x);
}

macro_rules! functions_of {
    ($module:ident: $($Name:ident $name:ident)*) => {
        functions! {$(
            $Name: |x| $module::single::$name::<FUSED>(x), $module::double::$name::<FUSED>(x);
        )*}
    };
}
functions_of!(hyperbolic: Expm1 expm1 Log1p log1p Log2 log2 Log10 log10);
functions_of!(hyperbolic: Sinh sinh Cosh cosh Asinh asinh Acosh acosh Atanh atanh);
functions_of!(inverse_trigonometric: Asin asin Acos acos Atan atan);

/// [`Function`] with two arguments.
pub(crate) trait Function2 {
    fn of<T: Float, const FUSED: bool>(x: T, y: T) -> T;

    #[inline(always)]
    fn anywhere<T: Float>(x: T, y: T) -> T {
        Self::of::<T, ALWAYS_FUSED>(x, y)
    }
}

macro_rules! functions_of_two {
    ($($Name:ident: $module:ident::$name:ident;)*) => {$(
        pub(crate) struct $Name;

        impl Function2 for $Name {
            #[inline(always)]
            fn of<T: Float, const FUSED: bool>(x: T, y: T) -> T {
                if const { T::TYPE.has(Precision::Double) } {
                    cast($module::double::$name::<FUSED>(cast(x), cast(y)))
                } else {
                    cast($module::single::$name::<FUSED>(cast(x), cast(y)))
                }
            }
        }
    )*};
}

functions_of_two! {
    Atan2: inverse_trigonometric::atan2;
    Hypot: inverse_trigonometric::hypot;
    LogAddExp: hyperbolic::logaddexp;
}

/// `x` to the power of `y`. In `f64` it is the standard library's, which does not vectorise.
pub(crate) struct Pow;

impl Function2 for Pow {
    #[inline(always)]
    fn of<T: Float, const FUSED: bool>(x: T, y: T) -> T {
        if const { T::TYPE.has(Precision::Double) } {
            return cast(f64::powf(cast(x), cast(y)));
        }
        // The error of the logarithm grows with the result's exponent, so both steps have twice the digits.
        let (x, y): (f32, f32) = (cast(x), cast(y));
        let (n, f) = double::fraction(x.abs().into());
        let ln =
            double::mul_add::<FUSED>(n, std::f64::consts::LN_2, double::ln_near_one::<FUSED>(f));
        let exponent = f64::from(y) * double::logarithm(x.abs().into(), ln);
        let (n, r) = double::split::<FUSED>(exponent.clamp(-110.0, 110.0));
        let magnitude = ((1.0 + double::expm1_near_zero::<FUSED>(r)) * double::power(n)) as f32;
        let magnitude = if (y == 0.0) | (x.abs() == 1.0) & (!y.is_nan() | (x == 1.0)) {
            1.0
        } else {
            magnitude
        };
        let (is_whole, is_even) = (y.trunc() == y, (0.5 * y).trunc() == 0.5 * y);
        let signed = if is_whole & !is_even {
            magnitude.copysign(x)
        } else {
            magnitude
        };
        cast(if (x < 0.0) & (x > f32::NEG_INFINITY) & !is_whole {
            f32::NAN
        } else {
            signed
        })
    }
}

/// Whether reducing `x` needs more digits of π than the straight-line code has.
#[inline(always)]
pub(crate) fn is_huge_angle<T: Float>(x: T) -> bool {
    if const { T::TYPE.has(Precision::Double) } {
        let size = cast::<T, f64>(x).abs();
        (size > double::ANGLE_LIMIT) & (size < f64::INFINITY)
    } else {
        let size = cast::<T, f32>(x).abs();
        (size > single::ANGLE_LIMIT) & (size < f32::INFINITY)
    }
}
