//! Floats in hexadecimal, as C's `scanf` reads them: `0x1.8p3`, `0x.8`, `0X1P-3`.

use crate::scalar::ScalarType;

/// The number `mantissa * 2^exponent`.
pub(super) struct HexFloat {
    negative: bool,
    /// If digits were left out, it has over 60 bits, and the last is set unless they were all zero.
    mantissa: u64,
    exponent: i64,
}

impl HexFloat {
    /// Parses what follows `0x`, without underscores or a suffix.
    pub(super) fn parse(negative: bool, text: &str) -> Option<Self> {
        let (digits, power) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let (mut mantissa, mut exponent) = (0u64, decimal(power)? - 4 * fraction.len() as i64);
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            if mantissa >> 60 == 0 {
                mantissa = mantissa << 4 | digit;
            } else {
                mantissa |= u64::from(digit != 0);
                exponent += 4;
            }
        }
        Some(Self {
            negative,
            mantissa,
            exponent,
        })
    }

    /// The bits of the nearest float of the type `scalar`, with ties to even.
    pub(super) fn to_bits(&self, scalar: ScalarType) -> Option<u64> {
        use ScalarType::*;
        let (fraction_bits, exponent_bits) = match scalar {
            F16 => (10, 5),
            F32 => (23, 8),
            F64 => (52, 11),
            Bool | I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 | Bf16 => return None,
        };
        let sign = u64::from(self.negative) << (fraction_bits + exponent_bits);
        let Some(top) = self.mantissa.checked_ilog2() else {
            return Some(sign);
        };
        let bias = (1 << (exponent_bits - 1)) - 1;
        // The power of two of the leading bit, which subnormals share with the least normal.
        let leading = (self.exponent + i64::from(top)).max(1 - bias);
        if leading > bias {
            return Some(sign | ((1 << exponent_bits) - 1) << fraction_bits);
        }
        let significand = shift_rounding(self.mantissa, leading - fraction_bits - self.exponent);
        // The implicit bit adds one to the exponent, and so does a carry, up to infinity.
        Some(sign | ((((leading + bias - 1) as u64) << fraction_bits) + significand))
    }
}

/// `value / 2^shift`, to the nearest integer and with ties to even.
fn shift_rounding(value: u64, shift: i64) -> u64 {
    match shift {
        ..=0 => value << -shift,
        1..=64 => {
            let value = u128::from(value);
            let below_half = (1 << (shift - 1)) - 1;
            ((value + below_half + (value >> shift & 1)) >> shift) as u64
        }
        _ => 0,
    }
}

/// An exponent. One that is far past any float's is cut down, which changes no result.
fn decimal(text: &str) -> Option<i64> {
    const FAR: i64 = 1 << 20;
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let size = digits.chars().try_fold(0, |size, digit| {
        Some((10 * size + i64::from(digit.to_digit(10)?)).min(FAR))
    })?;
    (!digits.is_empty()).then_some(if text.starts_with('-') { -size } else { size })
}
