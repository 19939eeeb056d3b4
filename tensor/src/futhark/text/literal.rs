//! One scalar, as it is spelled.

use super::hex::HexFloat;
use crate::futhark::layout::is_storable;
use crate::scalar::{ScalarType, cast};
use half::f16;
use std::cmp::Ordering;

pub(super) struct Literal {
    /// The type that it states, as `1u8`, `f32.nan` and `true` do.
    pub(super) suffix: Option<ScalarType>,
    body: Body,
}

enum Body {
    Bool(bool),
    /// Decimal text with no underscores, or `nan` or `inf`.
    Float(String),
    Hex(HexFloat),
    /// The sign, the radix and the digits.
    Integer(bool, u32, String),
}

/// Why a literal is not a value of some type.
pub(super) enum Misfit {
    Type,
    Range,
}

/// Which integers a type accepts. Each keeps the low bits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    Exact,
    /// Those that fit its width as signed or as unsigned, as Futhark's own data needs.
    EitherSign,
    Any,
}

pub(in crate::futhark) fn scalar_named(name: &str) -> Option<ScalarType> {
    ScalarType::from_name(name).filter(|&scalar| is_storable(scalar))
}

impl Literal {
    pub(super) fn parse(word: &str) -> Option<Self> {
        if let Ok(value) = word.parse() {
            return Some(Self {
                suffix: Some(ScalarType::Bool),
                body: Body::Bool(value),
            });
        }
        if let Some(literal) = Self::hex_float(word) {
            return Some(literal);
        }
        let (sign, unsigned) = word.split_at(usize::from(word.starts_with(['+', '-'])));
        if let (Some((name, special)), true) = (unsigned.split_once('.'), unsigned.starts_with('f'))
        {
            let suffix = Some(scalar_named(name)?);
            let known = matches!((sign, special), ("", "nan") | ("" | "-", "inf"));
            return known.then(|| Self {
                suffix,
                body: Body::Float(format!("{sign}{special}")),
            });
        }
        let (radix, rest) = match unsigned.split_at_checked(2) {
            Some(("0x" | "0X", rest)) => (16, rest),
            Some(("0b" | "0B", rest)) => (2, rest),
            _ => (10, unsigned),
        };
        // Hex digits are greedy, so `0x1f32` has no suffix.
        let start = rest.rfind(if radix == 10 {
            &['i', 'u', 'f'][..]
        } else {
            &['i', 'u']
        });
        let suffix = start.and_then(|start| scalar_named(&rest[start..]));
        let digits = without_underscores(
            &rest[..rest.len() - suffix.map_or(0, |s| s.name().len())],
            radix,
        )?;

        let body = if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) {
            Body::Integer(sign == "-", radix, digits)
        } else {
            let text = format!("{sign}{digits}");
            let valid = radix == 10
                && suffix.is_none_or(ScalarType::is_float)
                && fast_float2::parse::<f64, _>(&text).is_ok();
            Body::Float(valid.then_some(text)?)
        };
        Some(Self { suffix, body })
    }

    /// A hexadecimal number with a point or an exponent. As in a compiled program, underscores may
    /// be anywhere, and a suffix needs an exponent before it: `f32` is also three digits.
    fn hex_float(word: &str) -> Option<Self> {
        if !word.contains(['x', 'X']) || !word.contains(['.', 'p', 'P']) {
            return None;
        }
        let word = word.replace('_', "");
        let unsigned = word.strip_prefix(['+', '-']).unwrap_or(&word);
        let rest = unsigned.strip_prefix('0')?.strip_prefix(['x', 'X'])?;
        let (number, suffix) = match (rest.find(['p', 'P']), rest.rfind('f')) {
            (Some(power), Some(at)) if power < at => {
                (&rest[..at], Some(scalar_named(&rest[at..])?))
            }
            _ => (rest, None),
        };
        let body = Body::Hex(HexFloat::parse(word.starts_with('-'), number)?);
        Some(Self { suffix, body })
    }

    /// Its type where nothing else gives one.
    pub(super) fn own_type(&self) -> ScalarType {
        self.suffix.unwrap_or(match self.body {
            Body::Integer(..) => ScalarType::I32,
            _ => ScalarType::F64,
        })
    }

    /// The length of an axis in `empty(..)`.
    pub(super) fn length(&self) -> Option<usize> {
        match (&self.body, self.suffix) {
            (Body::Integer(false, radix, digits), None) => {
                isize::from_str_radix(digits, *radix).ok()?.try_into().ok()
            }
            _ => None,
        }
    }

    /// The value as a `scalar`, in the low bits.
    pub(super) fn to_bits(&self, scalar: ScalarType, range: Range) -> Result<u64, Misfit> {
        let bits = match &self.body {
            _ if self.suffix.is_some_and(|suffix| suffix != scalar) => None,
            Body::Bool(value) => Some(u64::from(*value)),
            Body::Float(text) => float_bits(text, scalar),
            Body::Hex(number) => number.to_bits(scalar),
            Body::Integer(negative, 16, digits) if scalar.is_float() => {
                HexFloat::parse(*negative, digits).and_then(|number| number.to_bits(scalar))
            }
            Body::Integer(negative, radix, digits) if scalar.is_float() => {
                let sign = if *negative { "-" } else { "" };
                match u128::from_str_radix(digits, *radix) {
                    _ if *radix == 10 => float_bits(&format!("{sign}{digits}"), scalar),
                    Ok(value) => float_bits(&format!("{sign}{value}"), scalar),
                    Err(_) => None,
                }
            }
            Body::Integer(..) if scalar == ScalarType::Bool => None,
            Body::Integer(negative, radix, digits) => {
                return integer_bits(*negative, *radix, digits, scalar, range).ok_or(Misfit::Range);
            }
        };
        bits.ok_or(Misfit::Type)
    }
}

/// An underscore may follow a digit or another underscore.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let mut kept = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '_' {
            kept.push(c);
        } else if !kept.ends_with(|last: char| last.is_digit(radix)) {
            return None;
        }
    }
    Some(kept)
}

fn integer_bits(
    negative: bool,
    radix: u32,
    digits: &str,
    scalar: ScalarType,
    range: Range,
) -> Option<u64> {
    let values = digits.chars().filter_map(|c| c.to_digit(radix));
    let low = values.fold(0u64, |low, digit| {
        low.wrapping_mul(radix.into()).wrapping_add(digit.into())
    });
    if range != Range::Any {
        let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
        let (span, signed) = (1i128 << (8 * scalar.size()), scalar.name().starts_with('i'));
        let accepted = match range {
            Range::Exact if signed => -span / 2..span / 2,
            Range::Exact => 0..span,
            _ => -span / 2..span,
        };
        accepted
            .contains(&if negative { -size } else { size })
            .then_some(())?;
    }
    Some(if negative { low.wrapping_neg() } else { low })
}

fn float_bits(text: &str, scalar: ScalarType) -> Option<u64> {
    use ScalarType::*;
    let double = || fast_float2::parse::<f64, _>(text).ok();
    Some(match scalar {
        F64 => double()?.to_bits(),
        F32 => fast_float2::parse::<f32, _>(text).ok()?.to_bits().into(),
        F16 => to_half(double()?, text.as_bytes()).to_bits().into(),
        Bool | I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 | Bf16 => return None,
    })
}

/// The `f16` nearest to the decimal `text`, given the nearest `f64`.
///
/// Rounding twice goes wrong only if the `f64` lands exactly between two `f16`s and the text does
/// not. Then the digits say which side it was on.
pub(super) fn to_half(double: f64, text: &[u8]) -> f16 {
    let size = double.abs();
    let (below, above) = (
        cast::<f64, f16>(size.next_down()),
        cast::<f64, f16>(size.next_up()),
    );
    if !size.is_normal() || f64::from(size as f32) != size || below == above {
        return cast(double);
    }
    let exact = format!("{size:.40e}");
    let rounded = match significant(text).cmp(&significant(exact.as_bytes())) {
        Ordering::Less => below,
        Ordering::Equal => cast(size),
        Ordering::Greater => above,
    };
    if double < 0.0 { -rounded } else { rounded }
}

/// The digits without zeros at either end. Those of two numbers between the same powers of ten
/// compare as the numbers do.
fn significant(text: &[u8]) -> Vec<u8> {
    let mantissa = text
        .iter()
        .copied()
        .take_while(|byte| !b"eE".contains(byte));
    let mut digits: Vec<_> = mantissa
        .filter(u8::is_ascii_digit)
        .skip_while(|&digit| digit == b'0')
        .collect();
    while digits.pop_if(|digit| *digit == b'0').is_some() {}
    digits
}
