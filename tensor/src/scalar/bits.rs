//! Operations on the bits of integers and `bool`.

use super::for_types;

/// `&`, `|`, `^` and `!`.
pub trait Logic: Copy {
    fn bit_and(a: Self, b: Self) -> Self;
    fn bit_or(a: Self, b: Self) -> Self;
    fn bit_xor(a: Self, b: Self) -> Self;
    fn bit_not(a: Self) -> Self;
}

/// `<<` and `>>`. A count that is negative, or not below the width, shifts every bit out.
pub trait Shift: Copy {
    fn shifted_left(a: Self, count: Self) -> Self;
    fn shifted_right(a: Self, count: Self) -> Self;
}

macro_rules! logic {
    ([$($type:ty,)*]) => {$(
        impl Logic for $type {
            #[inline(always)]
            fn bit_and(a: Self, b: Self) -> Self { a & b }
            #[inline(always)]
            fn bit_or(a: Self, b: Self) -> Self { a | b }
            #[inline(always)]
            fn bit_xor(a: Self, b: Self) -> Self { a ^ b }
            #[inline(always)]
            fn bit_not(a: Self) -> Self { !a }
        }
    )*};
}

macro_rules! shifts {
    ([$($type:ty,)*]) => {$(
        impl Shift for $type {
            #[inline(always)]
            fn shifted_left(a: Self, count: Self) -> Self {
                if (0..Self::BITS as Self).contains(&count) { a << count } else { 0 }
            }
            #[inline(always)]
            fn shifted_right(a: Self, count: Self) -> Self {
                let sign = a >> (Self::BITS - 1) >> 1;
                if (0..Self::BITS as Self).contains(&count) { a >> count } else { sign }
            }
        }
    )*};
}

for_types!(Bitwise, logic);
for_types!(Integer, shifts);
