//! The elementary functions as straight-line code, so that a loop over them vectorises.
//!
//! With `FUSED` they use fused multiply-add, which is a slow call where the processor lacks it.

/// π/2 as a sum. All but the last part have 33 bits, so their multiples up to 2²⁰ are exact.
const SHORT_HALF_PI: [f64; 4] = [
    1.5707963267341256,
    6.077100506303966e-11,
    2.0222662487111665e-21,
    8.4784276603689e-32,
];

macro_rules! elementary {
    ($module:ident, $float:ident, $bits:ty, ln_2 = $high:literal + $low:literal,
        half_pi = FRAC_PI_2 + $second:literal + $third:literal,
        exp within $exp_limit:literal, angles within $angle_limit:literal) => {
        pub(super) mod $module {
            use crate::scalar::series::$module::*;
            use std::$float::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E, SQRT_2};

            /// The largest argument of [`sin`] and [`cos`].
            pub const ANGLE_LIMIT: $float = $angle_limit;
            pub const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const ONE: $bits = (1.0 as $float).to_bits();
            pub const SIGN: $bits = 1 << (<$bits>::BITS - 1);
            /// Adding this rounds a small number to an integer, which lands in the low bits.
            pub const ROUNDER: $float = (3u64 << (FRACTION_BITS - 1)) as $float;
            /// The short head of ln 2, whose product with any exponent is exact.
            const LN_2_HIGH: $float = $high;
            const LN_2_LOW: $float = $low;

            #[inline(always)]
            pub fn mul_add<const FUSED: bool>(a: $float, b: $float, c: $float) -> $float {
                if FUSED { a.mul_add(b, c) } else { a * b + c }
            }

            /// Horner's rule on pairs of terms, which halves the chain of dependent operations. It
            /// is written out, as a loop would keep a caller's loop from vectorising.
            #[inline(always)]
            pub fn polynomial<const FUSED: bool>(x: $float, series: &[$float]) -> $float {
                let mut sum = 0.0;
                each_pair!(I => if I < series.len() {
                    let pair = match series.get(I + 1) {
                        Some(&odd) => mul_add::<FUSED>(odd, x, series[I]),
                        None => series[I],
                    };
                    sum = if I + 2 < series.len() { mul_add::<FUSED>(sum, x * x, pair) } else { pair };
                });
                sum
            }

            /// The lesser, or NaN if `x` is.
            #[inline(always)]
            pub fn at_most(x: $float, limit: $float) -> $float {
                if x > limit { limit } else { x }
            }

            /// 2 to the power of the integer in the low bits of `n`.
            #[inline(always)]
            pub fn power(n: $bits) -> $float {
                $float::from_bits((n << FRACTION_BITS).wrapping_add(ONE))
            }

            const SHIFT: $bits = 100;

            /// `lifted` divided by 2 to the power of `SHIFT`, unless it is negative or NaN. A processor may take a hundred cycles
            /// over a product that underflows, so this takes the exponent off the bits. The sum doubles a
            /// normal result, and rounds a subnormal one.
            #[inline(always)]
            fn lowered(lifted: $float) -> $float {
                const LEAST: $float = $float::MIN_POSITIVE * (1u128 << SHIFT) as $float;
                let sum = lifted + if lifted > LEAST { lifted } else { LEAST };
                $float::from_bits(sum.to_bits().wrapping_sub(LEAST.to_bits()))
            }

            /// `x` 2ⁿ, for an `x` that is not negative and `n` up to zero.
            #[inline(always)]
            fn shrink(x: $float, n: $bits) -> $float {
                let lifted = x * power(n.wrapping_add(SHIFT));
                if lifted.is_nan() { lifted } else { lowered(lifted) }
            }

            /// n and r such that x = n ln 2 + r, with |r| at most ln 2 / 2.
            #[inline(always)]
            pub fn split<const FUSED: bool>(x: $float) -> ($bits, $float) {
                let rounded = mul_add::<FUSED>(x, LOG2_E, ROUNDER);
                let n = rounded - ROUNDER;
                let r = mul_add::<FUSED>(n, -LN_2_HIGH, x);
                (rounded.to_bits(), mul_add::<FUSED>(n, -LN_2_LOW, r))
            }

            #[inline(always)]
            fn exp_near_zero<const FUSED: bool>(r: $float) -> $float {
                mul_add::<FUSED>(r * r, polynomial::<FUSED>(r, &EXP), 1.0 + r)
            }

            #[inline(always)]
            pub fn exp<const FUSED: bool>(x: $float) -> $float {
                let (n, r) = split::<FUSED>(x.clamp(-$exp_limit, $exp_limit));
                // The power stays normal when the result overflows, or is subnormal.
                const DROP: $bits = 2 * FRACTION_BITS as $bits - 6;
                let lift = if x < 16.0 { SHIFT } else { DROP.wrapping_neg() };
                let lifted = exp_near_zero::<FUSED>(r) * power(n.wrapping_add(lift));
                if x < 16.0 { lowered(lifted) } else { lifted * (1u128 << DROP) as $float }
            }

            #[inline(always)]
            pub fn exp_of_negative<const FUSED: bool>(x: $float) -> $float {
                let (n, r) = split::<FUSED>(if x < -$exp_limit { -$exp_limit } else { x });
                shrink(exp_near_zero::<FUSED>(r), n)
            }

            /// exp(r) - 1, for |r| up to ln 2 / 2.
            #[inline(always)]
            pub fn expm1_near_zero<const FUSED: bool>(r: $float) -> $float {
                mul_add::<FUSED>(r * r, polynomial::<FUSED>(r, &EXP), r)
            }

            /// n and f such that the normal number x is 2ⁿ (1 + f), with 1 + f within √2 of one.
            #[inline(always)]
            pub fn fraction(x: $float) -> ($float, $float) {
                let floor = FRAC_1_SQRT_2.to_bits();
                let bits = x.to_bits().wrapping_add(ONE - floor);
                let exponent = $float::from_bits(ROUNDER.to_bits() + (bits >> FRACTION_BITS));
                let n = exponent - (ROUNDER + (ONE >> FRACTION_BITS) as $float);
                (n, $float::from_bits((bits & ((1 << FRACTION_BITS) - 1)) + floor) - 1.0)
            }

            /// ln(1 + f) = 2 atanh(f / (2 + f)), for the `f` of [`fraction`].
            #[inline(always)]
            pub fn ln_near_one<const FUSED: bool>(f: $float) -> $float {
                let s = f / (2.0 + f);
                let excess = mul_add::<FUSED>(s * s, polynomial::<FUSED>(s * s, &LN), -f);
                mul_add::<FUSED>(s, excess, f)
            }

            /// n and y such that ln x = n ln 2 + y, if `x` is positive and finite.
            #[inline(always)]
            pub fn split_ln<const FUSED: bool>(x: $float) -> ($float, $float) {
                const LIFT: $float = (1u64 << FRACTION_BITS) as $float;
                let subnormal = x < $float::MIN_POSITIVE;
                let (n, f) = fraction(if subnormal { x * LIFT } else { x });
                (n - if subnormal { FRACTION_BITS as $float } else { 0.0 }, ln_near_one::<FUSED>(f))
            }

            /// A logarithm of `x`, which is `finite` if `x` is positive and finite.
            #[inline(always)]
            pub fn logarithm(x: $float, finite: $float) -> $float {
                let positive = if x < $float::INFINITY { finite } else { x };
                let other = if x == 0.0 { $float::NEG_INFINITY } else { $float::NAN };
                if x > 0.0 { positive } else { other }
            }

            #[inline(always)]
            pub fn ln<const FUSED: bool>(x: $float) -> $float {
                let (n, y) = split_ln::<FUSED>(x);
                logarithm(x, mul_add::<FUSED>(n, LN_2, y))
            }

            /// tanh(x) = m / (m + 2), where m = exp(2x) - 1 is found without cancellation.
            #[inline(always)]
            pub fn tanh<const FUSED: bool>(x: $float) -> $float {
                let twice = at_most((x + x).abs(), 40.0);
                let rounded = mul_add::<FUSED>(twice, LOG2_E, ROUNDER);
                // One part of ln 2 is enough: as n grows, the result depends ever less on r.
                let r = mul_add::<FUSED>(rounded - ROUNDER, -LN_2, twice);
                let small = expm1_near_zero::<FUSED>(r);
                let power = power(rounded.to_bits());
                let m = mul_add::<FUSED>(small, power, power - 1.0);
                $float::from_bits((m / (m + 2.0)).to_bits() | (x.to_bits() & SIGN))
            }

            #[inline(always)]
            pub fn sigmoid<const FUSED: bool>(x: $float) -> $float {
                let small = exp_of_negative::<FUSED>(-x.abs());
                (if x < 0.0 { small } else { 1.0 }) / (1.0 + small)
            }

            /// `x` times the sigmoid of `gate`, which is zero for an infinity that is gated off.
            #[inline(always)]
            fn gated<const FUSED: bool>(x: $float, gate: $float) -> $float {
                (if gate < -$exp_limit { -0.0 } else { x }) * sigmoid::<FUSED>(gate)
            }

            #[inline(always)]
            pub fn silu<const FUSED: bool>(x: $float) -> $float {
                gated::<FUSED>(x, x)
            }

            /// x (1 + tanh(y)) / 2 = x sigmoid(2y).
            #[inline(always)]
            pub fn gelu_tanh<const FUSED: bool>(x: $float) -> $float {
                const SLOPE: $float = SQRT_2 * std::$float::consts::FRAC_2_SQRT_PI;
                gated::<FUSED>(x, x * mul_add::<FUSED>(x * x, 0.044715 * SLOPE, SLOPE))
            }

            /// `factor` Φ(-a), for `a` from zero to `TAIL_END`. Φ is the normal distribution.
            #[inline(always)]
            fn tail<const FUSED: bool>(a: $float, factor: $float) -> $float {
                // exp magnifies the rounding of -a² / 2, so that is kept in two parts.
                let (high, low) = if FUSED {
                    let high = -0.5 * a * a;
                    (high, (-0.5 * a).mul_add(a, -high))
                } else {
                    let head = $float::from_bits(a.to_bits() & (!0 << (FRACTION_BITS / 2 + 1)));
                    (-0.5 * head * head, 0.5 * (head - a) * (head + a))
                };
                let whole = if FUSED { high } else { high + low };
                let rounded = mul_add::<FUSED>(whole, LOG2_E, ROUNDER);
                let n = rounded - ROUNDER;
                let r = mul_add::<FUSED>(n, -LN_2_HIGH, high) + mul_add::<FUSED>(n, -LN_2_LOW, low);
                let inverse = 1.0 / (a + 3.0);
                let ratio = polynomial::<FUSED>((a - 3.0) * inverse, &TAIL) * (factor * inverse);
                shrink(exp_near_zero::<FUSED>(r) * ratio, rounded.to_bits())
            }

            #[inline(always)]
            pub fn erf<const FUSED: bool>(x: $float) -> $float {
                let a = at_most(x.abs(), 6.0);
                let near = mul_add::<FUSED>(a, polynomial::<FUSED>(a * a, &ERF), a);
                let far = 1.0 - tail::<FUSED>(a * SQRT_2, 2.0);
                (if a < 1.0 { near } else { far }).copysign(x)
            }

            /// x Φ(x) = max(x, 0) - |x| Φ(-|x|).
            #[inline(always)]
            pub fn gelu<const FUSED: bool>(x: $float) -> $float {
                let a = at_most(x.abs(), TAIL_END);
                // The floor changes no digit, and keeps the square from underflowing.
                ((if x > 0.0 { x } else { 0.0 }) - tail::<FUSED>(if a < 1e-18 { 1e-18 } else { a }, a)).copysign(x)
            }

            /// The tail and the density share their exponential.
            #[cfg(feature = "grad")]
            #[inline(always)]
            pub fn gelu_slope<const FUSED: bool>(x: $float) -> $float {
                const PEAK: $float = 0.5 * FRAC_1_SQRT_2 * std::$float::consts::FRAC_2_SQRT_PI;
                let a = at_most(x.abs(), TAIL_END);
                let inverse = 1.0 / (a + 3.0);
                let ratio = mul_add::<FUSED>(polynomial::<FUSED>((a - 3.0) * inverse, &TAIL), inverse, -PEAK * a);
                let left = exp_of_negative::<FUSED>(-0.5 * a * a) * ratio;
                if x > 0.0 { 1.0 - left } else { left }
            }

            /// n, sin r and cos r such that a = n π/2 + r, for `a` from zero to [`ANGLE_LIMIT`].
            #[inline(always)]
            fn split_angle<const FUSED: bool>(a: $float) -> ($bits, $float, $float) {
                let rounded = mul_add::<FUSED>(a, FRAC_2_PI, ROUNDER);
                let n = rounded - ROUNDER;
                let r = if FUSED {
                    (-n).mul_add($third, (-n).mul_add($second, (-n).mul_add(FRAC_PI_2, a)))
                } else {
                    let (n, [p, q, r, s]) = (n as f64, super::SHORT_HALF_PI);
                    (a as f64 - n * p - n * q - n * r - n * s) as $float
                };
                let z = r * r;
                let sin = mul_add::<FUSED>(r * z, polynomial::<FUSED>(z, &SIN), r);
                let cos = mul_add::<FUSED>(z, polynomial::<FUSED>(z, &COS), 1.0);
                (rounded.to_bits(), sin, cos)
            }

            /// sin(a + `quarters` π/2).
            #[inline(always)]
            fn wave<const FUSED: bool>(a: $float, quarters: $bits) -> $bits {
                let (n, sin, cos) = split_angle::<FUSED>(a);
                let quadrant = n.wrapping_add(quarters);
                let size = if quadrant & 1 == 0 { sin } else { cos };
                size.to_bits() ^ ((quadrant << (<$bits>::BITS - 2)) & SIGN)
            }

            #[inline(always)]
            pub fn sin<const FUSED: bool>(x: $float) -> $float {
                $float::from_bits(wave::<FUSED>(x.abs(), 0) ^ (x.to_bits() & SIGN))
            }

            #[inline(always)]
            pub fn cos<const FUSED: bool>(x: $float) -> $float {
                $float::from_bits(wave::<FUSED>(x.abs(), 1))
            }

            #[inline(always)]
            pub fn tan<const FUSED: bool>(x: $float) -> $float {
                let (n, sin, cos) = split_angle::<FUSED>(x.abs());
                let (rise, run) = if n & 1 == 0 { (sin, cos) } else { (-cos, sin) };
                $float::from_bits((rise / run).to_bits() ^ (x.to_bits() & SIGN))
            }
        }
    };
}

/// Repeats `$body` with `$I` counting down through the even powers of the longest series.
macro_rules! each_pair {
    ($I:ident => $body:expr) => {
        each_pair!($I, $body, 24 22 20 18 16 14 12 10 8 6 4 2 0)
    };
    ($I:ident, $body:expr, $($i:literal)*) => {
        $({
            const $I: usize = $i;
            $body
        })*
    };
}

elementary!(single, f32, u32, ln_2 = 0.693_359_4 + -2.121_944_4e-4,
    half_pi = FRAC_PI_2 + -4.371139e-08 + -1.7151245e-15,
    exp within 110.0, angles within 1e5);
elementary!(double, f64, u64, ln_2 = 0.693_147_180_369_123_8 + 1.908_214_929_270_587_7e-10,
    half_pi = FRAC_PI_2 + 6.123233995736766e-17 + -1.4973849048591698e-33,
    exp within 760.0, angles within 1e6);
