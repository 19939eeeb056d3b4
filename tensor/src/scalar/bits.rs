//! Operations on the bits of integers and `bool`.

/// `&`, `|`, `^` and `!`.
pub trait Logic: Copy {
    fn both(a: Self, b: Self) -> Self;
    fn either(a: Self, b: Self) -> Self;
    fn differing(a: Self, b: Self) -> Self;
    fn inverted(a: Self) -> Self;
}

/// `<<` and `>>`. A count that is negative, or not below the width, shifts every bit out.
pub trait Shift: Copy {
    fn shifted_left(a: Self, count: Self) -> Self;
    fn shifted_right(a: Self, count: Self) -> Self;
}

macro_rules! logic {
    ($($type:ty)*) => {$(
        impl Logic for $type {
            #[inline(always)]
            fn both(a: Self, b: Self) -> Self { a & b }
            #[inline(always)]
            fn either(a: Self, b: Self) -> Self { a | b }
            #[inline(always)]
            fn differing(a: Self, b: Self) -> Self { a ^ b }
            #[inline(always)]
            fn inverted(a: Self) -> Self { !a }
        }
    )*};
}

macro_rules! shifts {
    ($($type:ty)*) => {$(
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

logic!(bool i8 i16 i32 i64 u8 u16 u32 u64);
shifts!(i8 i16 i32 i64 u8 u16 u32 u64);
