//! Conversions between any two scalars, with the meaning of Rust's `as`.

use super::half_float::HalfFloat;
use super::truncate::Truncate;
use half::{bf16, f16};

/// Every scalar widens without loss to `i64`, `u64`, `f32` or `f64`, so four ways in serve all
/// pairs. The optimiser removes the detour.
pub trait Cast: Copy {
    fn cast_from_i64(x: i64) -> Self;
    fn cast_from_u64(x: u64) -> Self;
    fn cast_from_f32(x: f32) -> Self;
    fn cast_from_f64(x: f64) -> Self;
    fn cast_to<U: Cast>(x: Self) -> U;
}

/// `x as U`. A number is `true` unless it is zero.
#[inline(always)]
pub(crate) fn cast<T: Cast, U: Cast>(x: T) -> U {
    T::cast_to(x)
}

macro_rules! casts {
    ($($($type:ty)*: |$x:ident| $int:expr, $single:expr, $double:expr => $way:ident($wide:expr);)*) => {$(
        casts!(@each [$($type)*] $x, $int, $single, $double, $way, $wide);
    )*};
    (@each [$($type:ty)*] $x:ident, $int:expr, $single:expr, $double:expr, $way:ident, $wide:expr) => {$(
        impl Cast for $type {
            #[inline(always)]
            fn cast_from_i64($x: i64) -> Self { $int }
            #[inline(always)]
            fn cast_from_u64($x: u64) -> Self { $int }
            #[inline(always)]
            fn cast_from_f32($x: f32) -> Self { $single }
            #[inline(always)]
            fn cast_from_f64($x: f64) -> Self { $double }
            #[inline(always)]
            fn cast_to<U: Cast>($x: Self) -> U { U::$way($wide) }
        }
    )*};
}

casts! {
    bool: |x| x != 0, x != 0.0, x != 0.0 => cast_from_u64(x.into());
    i8 i16 i32 i64: |x| x as _, Self::truncate(x), Self::truncate(x) => cast_from_i64(x as _);
    u8 u16 u32 u64: |x| x as _, Self::truncate(x), Self::truncate(x) => cast_from_u64(x as _);
    f32: |x| x as _, x, x as _ => cast_from_f32(x);
    f64: |x| x as _, x as _, x => cast_from_f64(x);
    f16 bf16: |x| Self::narrow(integer_to_odd(x.into())), Self::narrow(x), Self::narrow(to_odd(x))
        => cast_from_f32(Self::widen(x));
}

/// Rounds to whichever neighbouring `f32` is odd, unless `x` is exact. Rounding that to sixteen
/// bits gives the same result as rounding `x` once.
#[inline(always)]
fn to_odd(x: f64) -> f32 {
    let near = x as f32;
    let back = f64::from(near);
    let towards_zero = near.to_bits() - u32::from(back.abs() > x.abs());
    f32::from_bits(towards_zero | u32::from(back != x))
}

/// [`to_odd`] for an integer of up to 64 bits.
#[inline(always)]
fn integer_to_odd(x: i128) -> f32 {
    let size = x.unsigned_abs() as u64;
    let dropped = (u64::BITS - f32::MANTISSA_DIGITS).saturating_sub(size.leading_zeros());
    let kept = size >> dropped << dropped;
    let odd = (kept | u64::from(kept != size) << dropped) as f32;
    if x < 0 { -odd } else { odd }
}
