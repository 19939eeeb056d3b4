//! The transform of Box and Muller.
//!
//! Its bits are promised for ever and on every processor. So it fuses no operation, and has Taylor
//! series of its own, which no change to the elementary functions reaches.

/// The first `N` of 1 / `start`!, -1 / (`start` + 2)!, and so on.
const fn alternating<const N: usize>(start: usize) -> [f64; N] {
    let (mut terms, mut factorial, mut k) = ([0.0; N], 1.0, 1);
    while k < start + 2 * N - 1 {
        factorial *= k as f64;
        if k >= start && (k - start).is_multiple_of(2) {
            let at = (k - start) / 2;
            terms[at] = if at.is_multiple_of(2) { 1.0 } else { -1.0 } / factorial;
        }
        k += 1;
    }
    terms
}

/// 2, 2/3, 2/5 and so on.
const fn odd_reciprocals<const N: usize>() -> [f64; N] {
    let (mut terms, mut at) = ([0.0; N], 0);
    while at < N {
        terms[at] = 2.0 / (2 * at + 1) as f64;
        at += 1;
    }
    terms
}

macro_rules! gaussian {
    ($module:ident, $float:ident, $bits:ty, ln: $ln:literal, sin: $sin:literal, cos: $cos:literal) => {
        pub(super) mod $module {
            use std::$float::consts::{FRAC_1_SQRT_2, FRAC_PI_4, LN_2};

            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn series<const N: usize>(x: $float, terms: [f64; N]) -> $float {
                let mut sum = terms[N - 1] as $float;
                for at in 2..N + 1 {
                    sum = sum * x + terms[N - at] as $float;
                }
                sum
            }

            /// The logarithm of a positive normal number.
            #[inline(always)]
            pub fn ln(x: $float) -> $float {
                let (one, floor) = ((1.0 as $float).to_bits(), FRAC_1_SQRT_2.to_bits());
                let bits = x.to_bits().wrapping_add(one - floor);
                let exponent = (bits >> FRACTION_BITS) as i32 - (one >> FRACTION_BITS) as i32;
                let fraction = $float::from_bits((bits & ((1 << FRACTION_BITS) - 1)) + floor);
                let s = (fraction - 1.0) / (fraction + 1.0);
                exponent as $float * LN_2
                    + s * series(s * s, const { super::odd_reciprocals::<$ln>() })
            }

            /// Two normal values, from the logarithm of a uniform fraction, and a uniform `turn` within ±1.
            /// The two low bits of `quarter` pick the quarter of the circle that `turn` spans.
            #[inline(always)]
            pub fn pair(logarithm: $float, turn: $float, quarter: u32) -> ($float, $float) {
                let length = (-2.0 * logarithm).sqrt();
                let radius = $float::from_bits(
                    length.to_bits() ^ <$bits>::from(quarter >> 1) << (<$bits>::BITS - 1),
                );
                let (angle, square) = (turn * FRAC_PI_4, (turn * FRAC_PI_4) * (turn * FRAC_PI_4));
                let sin =
                    radius * (angle * series(square, const { super::alternating::<$sin>(1) }));
                let cos = radius
                    * (1.0 - square * series(square, const { super::alternating::<$cos>(2) }));
                if quarter & 1 == 0 {
                    (cos, sin)
                } else {
                    (sin, cos)
                }
            }
        }
    };
}

gaussian!(single, f32, u32, ln: 5, sin: 5, cos: 4);
gaussian!(double, f64, u64, ln: 10, sin: 9, cos: 8);
