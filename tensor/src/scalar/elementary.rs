//! `exp` and `ln` as straight-line code. They use no fused multiply-add, so every SIMD level gives
//! the same bits.

macro_rules! elementary {
    ($module:ident, $float:ident, $bits:ty, ln_2 = $high:literal + $low:literal,
        exp within $limit:literal to degree $degree:literal, ln with $terms:literal terms) => {
        pub(super) mod $module {
            use std::$float::consts::{FRAC_1_SQRT_2, LOG2_E};

            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const ONE: $bits = (1.0 as $float).to_bits();
            /// Adding this rounds a small number to an integer, which lands in the low bits.
            const ROUNDER: $float = (3u64 << (FRACTION_BITS - 1)) as $float;
            /// The short head of ln 2, whose product with any exponent is exact.
            const LN_2_HIGH: $float = $high;
            const LN_2_LOW: $float = $low;

            /// 1/2!, 1/3!, ...
            const EXP_SERIES: [$float; $degree - 1] = {
                let (mut series, mut i, mut factorial) = ([0.0; $degree - 1], 0, 1u64);
                while i < series.len() {
                    factorial *= i as u64 + 2;
                    series[i] = 1.0 / factorial as $float;
                    i += 1;
                }
                series
            };

            /// 2/3, 2/5, ...
            const LN_SERIES: [$float; $terms] = {
                let (mut series, mut i) = ([0.0; $terms], 0);
                while i < series.len() {
                    series[i] = 2.0 / (2 * i + 3) as $float;
                    i += 1;
                }
                series
            };

            #[inline(always)]
            fn polynomial<const N: usize>(x: $float, series: [$float; N]) -> $float {
                let mut sum = series[N - 1];
                for i in (0..N - 1).rev() {
                    sum = sum * x + series[i];
                }
                sum
            }

            /// exp(n ln 2 + r) = 2^n exp(r), with |r| at most ln 2 / 2.
            #[inline(always)]
            pub(in crate::scalar) fn exp(x: $float) -> $float {
                let x = x.clamp(-$limit, $limit);
                let rounded = x * LOG2_E + ROUNDER;
                let n = rounded - ROUNDER;
                let r = x - n * LN_2_HIGH - n * LN_2_LOW;
                let near_one = 1.0 + (r + r * r * polynomial(r, EXP_SERIES));
                // 2^n in two factors, which stay normal when the result overflows or is subnormal.
                let whole = rounded.to_bits();
                let half = whole >> 1;
                let power = |n: $bits| $float::from_bits((n << FRACTION_BITS).wrapping_add(ONE));
                near_one * power(half) * power(whole - half)
            }

            /// ln(2^n (1 + f)) = n ln 2 + 2 atanh(f / (2 + f)), with 1 + f within √2 of one.
            #[inline(always)]
            pub(in crate::scalar) fn ln(x: $float) -> $float {
                let (normal, bias) = if x < $float::MIN_POSITIVE {
                    (
                        x * (1u64 << FRACTION_BITS) as $float,
                        FRACTION_BITS as $float,
                    )
                } else {
                    (x, 0.0)
                };
                let floor = FRAC_1_SQRT_2.to_bits();
                let bits = normal.to_bits().wrapping_add(ONE - floor);
                let exponent = $float::from_bits(ROUNDER.to_bits() + (bits >> FRACTION_BITS));
                let n = exponent - (ROUNDER + (ONE >> FRACTION_BITS) as $float) - bias;
                let f = $float::from_bits((bits & ((1 << FRACTION_BITS) - 1)) + floor) - 1.0;
                let s = f / (2.0 + f);
                let tail = s * s * polynomial(s * s, LN_SERIES);
                let finite = n * LN_2_HIGH + (f - (s * (f - tail) - n * LN_2_LOW));

                let positive = if x < $float::INFINITY { finite } else { x };
                let other = if x == 0.0 {
                    $float::NEG_INFINITY
                } else {
                    $float::NAN
                };
                if x > 0.0 { positive } else { other }
            }
        }
    };
}

elementary!(single, f32, u32, ln_2 = 0.693_359_4 + -2.121_944_4e-4,
    exp within 110.0 to degree 7, ln with 4 terms);
elementary!(double, f64, u64, ln_2 = 0.693_147_180_369_123_8 + 1.908_214_929_270_587_7e-10,
    exp within 760.0 to degree 13, ln with 10 terms);
