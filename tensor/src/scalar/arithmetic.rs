//! Arithmetic on one number, the same in every build and at every SIMD level.
//!
//! No function takes `self`, so none competes with a user's methods.

use super::{Cast, Number, Scalar, cast};
use half::{bf16, f16};

/// Integers wrap, and an integer divided by zero is zero, and leaves zero.
pub trait Arithmetic: Copy {
    /// The type in which long computations run: `f32` for the 16-bit floats, else `Self`.
    type Wide: Number;
    /// No value is below this one.
    const LOWEST: Self;
    fn plus(a: Self, b: Self) -> Self;
    fn minus(a: Self, b: Self) -> Self;
    fn times(a: Self, b: Self) -> Self;
    fn divide(a: Self, b: Self) -> Self;
    fn modulo(a: Self, b: Self) -> Self;
    fn negated(a: Self) -> Self;
    fn magnitude(a: Self) -> Self;
}

/// Whether `x` is a NaN.
#[inline(always)]
pub(crate) fn is_nan<T: PartialOrd>(x: T) -> bool {
    x.partial_cmp(&x).is_none()
}

/// Whether `x` is neither a NaN nor an infinity.
#[inline(always)]
pub(crate) fn is_finite<T: Scalar>(x: T) -> bool {
    cast::<T, f64>(x).is_finite()
}

macro_rules! arithmetic {
    ($($type:ty)*, $wide:ty, $lowest:ident, |$a:ident, $b:ident| $functions:tt) => {
        $(arithmetic!(@one $type, $wide, $lowest, $a, $b, $functions);)*
    };
    (@one $type:ty, $wide:ty, $lowest:ident, $a:ident, $b:ident,
        [$plus:expr, $minus:expr, $times:expr, $divide:expr, $modulo:expr, $negated:expr,
            $magnitude:expr $(,)?]) => {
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
            fn divide($a: Self, $b: Self) -> Self { $divide }
            #[inline(always)]
            fn modulo($a: Self, $b: Self) -> Self { $modulo }
            #[inline(always)]
            fn negated($a: Self) -> Self { $negated }
            #[inline(always)]
            fn magnitude($a: Self) -> Self { $magnitude }
        }
    };
}

arithmetic!(i8 i16 i32 i64 u8 u16 u32 u64, Self, MIN, |a, b| [
    a.wrapping_add(b),
    a.wrapping_sub(b),
    a.wrapping_mul(b),
    if b == 0 { 0 } else { a.wrapping_div(b) },
    if b == 0 { 0 } else { a.wrapping_rem(b) },
    a.wrapping_neg(),
    a.abs_diff(0) as Self,
]);
arithmetic!(f32 f64, Self, NEG_INFINITY, |a, b| [a + b, a - b, a * b, a / b, a % b, -a, a.abs()]);
arithmetic!(f16 bf16, f32, NEG_INFINITY, |a, b| [
    cast(wide(a) + wide(b)),
    cast(wide(a) - wide(b)),
    cast(wide(a) * wide(b)),
    cast(wide(a) / wide(b)),
    cast(wide(a) % wide(b)),
    -a,
    Self::from_bits(a.to_bits() & 0x7fff),
]);

#[inline(always)]
fn wide(x: impl Cast) -> f32 {
    cast(x)
}
