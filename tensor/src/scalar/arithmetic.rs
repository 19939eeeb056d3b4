//! Arithmetic on one number, the same in every build and at every SIMD level.
//!
//! No function takes `self`, so none competes with a user's methods.

use super::{Number, cast, elementary};
use half::{bf16, f16};

/// Integers wrap, and an integer divided by zero is zero.
pub trait Arithmetic: Copy {
    /// The type in which long computations run: `f32` for the 16-bit floats, else `Self`.
    type Wide: Number;
    /// No value is below this one.
    const LOWEST: Self;
    fn plus(a: Self, b: Self) -> Self;
    fn minus(a: Self, b: Self) -> Self;
    fn times(a: Self, b: Self) -> Self;
    fn over(a: Self, b: Self) -> Self;
    fn negated(a: Self) -> Self;
}

/// Functions without branches or calls, so that a loop over them vectorises.
pub trait Elementary: Copy {
    fn exp_of(x: Self) -> Self;
    fn ln_of(x: Self) -> Self;
}

/// Whether `x` is a NaN.
#[inline(always)]
pub(crate) fn is_nan<T: PartialOrd>(x: T) -> bool {
    x.partial_cmp(&x).is_none()
}

macro_rules! arithmetic {
    ($($type:ty)*, $wide:ty, $lowest:ident, |$a:ident, $b:ident| $functions:tt) => {
        $(arithmetic!(@one $type, $wide, $lowest, $a, $b, $functions);)*
    };
    (@one $type:ty, $wide:ty, $lowest:ident, $a:ident, $b:ident,
        [$plus:expr, $minus:expr, $times:expr, $over:expr, $negated:expr $(,)?]) => {
        impl Arithmetic for $type {
            type Wide = $wide;
            const LOWEST: Self = Self::$lowest;
            #[inline(always)]
            fn plus($a: Self, $b: Self) -> Self { $plus }
            #[inline(always)]
            fn minus($a: Self, $b: Self) -> Self { $minus }
            #[inline(always)]
            fn times($a: Self, $b: Self) -> Self { $times }
            #[inline(always)]
            fn over($a: Self, $b: Self) -> Self { $over }
            #[inline(always)]
            fn negated($a: Self) -> Self { $negated }
        }
    };
}

arithmetic!(i8 i16 i32 i64 u8 u16 u32 u64, Self, MIN, |a, b| [
    a.wrapping_add(b),
    a.wrapping_sub(b),
    a.wrapping_mul(b),
    if b == 0 { 0 } else { a.wrapping_div(b) },
    a.wrapping_neg(),
]);
arithmetic!(f32 f64, Self, NEG_INFINITY, |a, b| [a + b, a - b, a * b, a / b, -a]);
arithmetic!(f16 bf16, f32, NEG_INFINITY, |a, b| [a + b, a - b, a * b, a / b, -a]);

macro_rules! elementary {
    ($($type:ty: $exp:path, $ln:path;)*) => {$(
        impl Elementary for $type {
            #[inline(always)]
            fn exp_of(x: Self) -> Self { cast($exp(cast(x))) }
            #[inline(always)]
            fn ln_of(x: Self) -> Self { cast($ln(cast(x))) }
        }
    )*};
}

elementary! {
    f16: elementary::single::exp, elementary::single::ln;
    bf16: elementary::single::exp, elementary::single::ln;
    f32: elementary::single::exp, elementary::single::ln;
    f64: elementary::double::exp, elementary::double::ln;
}
