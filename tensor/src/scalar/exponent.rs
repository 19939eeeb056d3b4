//! The binary exponent of an `f64`, without a branch or a call, so that loops vectorise.

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i64 = f64::MAX_EXP as i64 - 1;
const EXPONENT_MASK: u64 = f64::INFINITY.to_bits();

/// `2^exponent`, which must be a normal number.
#[inline(always)]
pub(crate) const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + BIAS) as u64) << FRACTION_BITS)
}

/// `x` as `fraction × 2^exponent`, with a fraction of magnitude from 1 to 2. Zero, an infinity and
/// NaN are their own fraction, and their exponent means nothing.
#[inline(always)]
pub(crate) fn split_exponent(x: f64) -> (f64, i64) {
    const LIFT: i64 = 64;
    let is_subnormal = x.abs() < f64::MIN_POSITIVE;
    let bits = (x * if is_subnormal {
        power_of_two(LIFT)
    } else {
        1.0
    })
    .to_bits();
    let fraction = f64::from_bits(bits & !EXPONENT_MASK | 1f64.to_bits());
    let exponent = ((bits & EXPONENT_MASK) >> FRACTION_BITS) as i64 - BIAS;
    let is_ordinary = (x != 0.0) & (x.abs() < f64::INFINITY);
    (
        if is_ordinary { fraction } else { x },
        exponent - if is_subnormal { LIFT } else { 0 },
    )
}

/// `fraction × 2^exponent`, rounded once. The fraction's magnitude must be from 1 to `2^256`.
#[inline(always)]
pub(crate) fn join_exponent(fraction: f64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-2000, 2000);
    fraction * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1))
}
