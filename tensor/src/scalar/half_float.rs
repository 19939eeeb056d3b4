//! The 16-bit floats to and from `f32`. Unlike `half`'s conversions these have no branch or call,
//! so a loop over them vectorises. They give the same bits.

use half::{bf16, f16};

pub(super) trait HalfFloat {
    fn widen(x: Self) -> f32;
    /// Rounds to the nearest, and ties to even.
    fn narrow(x: f32) -> Self;
}

/// The fraction bits that `f32` has beyond `f16`.
const EXTRA: u32 = f32::MANTISSA_DIGITS - f16::MANTISSA_DIGITS;
/// The difference between the exponent biases, in the place of an `f32`'s exponent.
const REBIAS: u32 = (127 - 15) << 23;
const SMALLEST_NORMAL: f32 = f16::MIN_POSITIVE.to_f32_const();
const QUIET: u32 = 1 << 22;

/// `bits` without its `dropped` low bits, rounded to the nearest, and ties to even.
#[inline(always)]
fn round_off(bits: u32, dropped: u32) -> u32 {
    bits.wrapping_add((1 << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped
}

impl HalfFloat for f16 {
    #[inline(always)]
    fn widen(x: Self) -> f32 {
        let bits = u32::from(x.to_bits());
        let size = bits & 0x7fff;
        let normal = (size << EXTRA) + REBIAS;
        let subnormal = (f32::from_bits(normal + (1 << 23)) - SMALLEST_NORMAL).to_bits();
        let special = (normal + REBIAS) | if size > 0x7c00 { QUIET } else { 0 };
        let finite = if size < 0x400 { subnormal } else { normal };
        f32::from_bits(((bits ^ size) << 16) | if size < 0x7c00 { finite } else { special })
    }

    #[inline(always)]
    fn narrow(x: f32) -> Self {
        let size = x.abs();
        let normal = round_off(size.to_bits().wrapping_sub(REBIAS), EXTRA).min(0x7c00);
        // The last place of an `f32` from 0.5 to 1 is worth the smallest subnormal `f16`. Adding 0.5
        // therefore rounds `size` to a multiple of that, and leaves the multiple in the low bits.
        let subnormal = (size + 0.5).to_bits().wrapping_sub(0.5f32.to_bits());
        let number = if size < SMALLEST_NORMAL {
            subnormal
        } else {
            normal
        };
        let nan = ((size.to_bits() | QUIET) >> EXTRA) & 0x7fff;
        let sign = (x.to_bits() >> 16) & 0x8000;
        Self::from_bits((sign | if x.is_nan() { nan } else { number }) as u16)
    }
}

impl HalfFloat for bf16 {
    #[inline(always)]
    fn widen(x: Self) -> f32 {
        let wide = f32::from_bits(u32::from(x.to_bits()) << 16);
        f32::from_bits(wide.to_bits() | if wide.is_nan() { QUIET } else { 0 })
    }

    #[inline(always)]
    fn narrow(x: f32) -> Self {
        let (number, nan) = (round_off(x.to_bits(), 16), (x.to_bits() | QUIET) >> 16);
        Self::from_bits(if x.is_nan() { nan } else { number } as u16)
    }
}
