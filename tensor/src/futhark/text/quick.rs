//! The bulk of an array: plain decimals, brackets and commas, straight out of the read buffer.
//!
//! It stops before anything else, a fault or a token that the buffer cuts off, and leaves that to
//! the lexer. So it only ever has to agree with the lexer on what it does accept.

use super::lexer::{MAX_WORD, is_space};
use super::literal::to_half;
use super::nesting::Nesting;
use crate::scalar::ScalarType;
use crate::storage::Buffer;
use fast_float2::parse_partial;

/// Reads as much of `text` as it can, and says how much that was.
pub(super) fn run(
    text: &[u8],
    scalar: ScalarType,
    nesting: &mut Nesting,
    out: &mut Buffer<u8>,
) -> usize {
    macro_rules! scan {
        ($suffix:expr, $parse:expr) => {
            scan(
                text,
                nesting,
                out,
                #[inline(always)]
                |text| delimited(text, $suffix, $parse(text)?),
            )
        };
    }
    macro_rules! integers {
        ($T:ty, $suffix:literal) => {
            scan!($suffix, |text| integer(text).and_then(|(value, len)| Some(
                (<$T>::try_from(value).ok()?.to_ne_bytes(), len)
            )))
        };
    }
    match scalar {
        ScalarType::I8 => integers!(i8, b"i8"),
        ScalarType::I16 => integers!(i16, b"i16"),
        ScalarType::I32 => integers!(i32, b"i32"),
        ScalarType::I64 => integers!(i64, b"i64"),
        ScalarType::U8 => integers!(u8, b"u8"),
        ScalarType::U16 => integers!(u16, b"u16"),
        ScalarType::U32 => integers!(u32, b"u32"),
        ScalarType::U64 => integers!(u64, b"u64"),
        ScalarType::F16 => scan!(b"f16", half),
        ScalarType::F32 => scan!(b"f32", single),
        ScalarType::F64 => scan!(b"f64", double),
        ScalarType::Bool => scan!(b"", boolean),
        ScalarType::Bf16 => 0,
    }
}

/// A value's bytes, and the length of its text.
type Parsed<const N: usize> = Option<([u8; N], usize)>;

#[inline(never)]
fn scan<const N: usize>(
    text: &[u8],
    nesting: &mut Nesting,
    out: &mut Buffer<u8>,
    parse: impl Fn(&[u8]) -> Parsed<N>,
) -> usize {
    let mut rest = text;
    while let ([byte, after @ ..], false) = (rest, nesting.is_complete()) {
        let step = match byte {
            b'[' => nesting.open(),
            b']' => nesting.close(),
            b',' => nesting.comma(),
            _ if is_space(*byte) => Ok(()),
            _ if nesting.wants_scalar() => {
                let (mut next, mut items) = (rest, 0);
                while let Some((value, len)) = parse(next) {
                    if out.extend_from_slice(&value).is_err() {
                        break;
                    }
                    (rest, items) = (&next[len..], items + 1);
                    let Some(after) = rest.strip_prefix(b", ") else {
                        break;
                    };
                    next = after;
                }
                if items == 0 {
                    break;
                }
                nesting.count(items);
                continue;
            }
            _ => break,
        };
        if step.is_err() {
            break;
        }
        rest = after;
    }
    text.len() - rest.len()
}

/// Takes in the suffix, if it is there, and makes sure that the word ends.
#[inline(always)]
fn delimited<const N: usize, const S: usize>(
    text: &[u8],
    suffix: &[u8; S],
    (value, len): ([u8; N], usize),
) -> Parsed<N> {
    let len = if text[len..].first_chunk() == Some(suffix) {
        len + S
    } else {
        len
    };
    let next = *text.get(len)?;
    (len <= MAX_WORD && (next == b',' || next == b']' || is_space(next))).then_some((value, len))
}

#[inline(always)]
fn integer(text: &[u8]) -> Option<(i128, usize)> {
    let start = usize::from(text.first() == Some(&b'-'));
    let (mut size, mut end) = (0u64, start);
    while let Some(digit @ b'0'..=b'9') = text.get(end) {
        size = size.checked_mul(10)?.checked_add((digit - b'0').into())?;
        end += 1;
    }
    (end > start).then_some((
        if start == 1 {
            -i128::from(size)
        } else {
            size.into()
        },
        end,
    ))
}

#[inline(always)]
fn half(text: &[u8]) -> Parsed<2> {
    let (value, len) = parse_partial(text).ok()?;
    Some((to_half(value, &text[..len]).to_ne_bytes(), len))
}

#[inline(always)]
fn single(text: &[u8]) -> Parsed<4> {
    parse_partial(text)
        .ok()
        .map(|(value, len)| (f32::to_ne_bytes(value), len))
}

#[inline(always)]
fn double(text: &[u8]) -> Parsed<8> {
    parse_partial(text)
        .ok()
        .map(|(value, len)| (f64::to_ne_bytes(value), len))
}

#[inline(always)]
fn boolean(text: &[u8]) -> Parsed<1> {
    match text {
        _ if text.starts_with(b"true") => Some(([1], 4)),
        _ => text.starts_with(b"false").then_some(([0], 5)),
    }
}
