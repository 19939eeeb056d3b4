//! The hyperbolic functions, their inverses, and the other relatives of `exp` and `ln`. Like those of
//! `elementary`, they are straight-line code.

macro_rules! hyperbolic {
    ($module:ident, $float:ident, $bits:ty, log10_2 = $high:literal + $low:literal) => {
        pub(super) mod $module {
            use crate::scalar::elementary::$module::*;
            use std::$float::consts::{LN_2, LOG2_E, LOG10_E};

            /// The logarithm of the greatest number.
            const OVERFLOW: $float = $float::MAX_EXP as $float * LN_2;
            /// Below this, a function with slope 1 at zero rounds to its argument.
            const TINY: $float = 1e-20;
            /// Above this, adding 1 changes no logarithm.
            const HUGE: $float = 1e18;

            /// 2ⁿ (exp(r) - 1) + (2ⁿ - 1), at half its size so that 2ⁿ cannot overflow.
            #[inline(always)]
            pub fn expm1<const FUSED: bool>(x: $float) -> $float {
                let (n, r) = split::<FUSED>(x.clamp(-40.0, OVERFLOW + 0.25));
                let half = power(n.wrapping_sub(1));
                let y = 2.0 * mul_add::<FUSED>(expm1_near_zero::<FUSED>(r), half, half - 0.5);
                if x.abs() < TINY { x } else { y }
            }

            /// As `ln`, but the fraction of 1 + x is found from `x`, so it keeps the digits that the
            /// sum loses.
            #[inline(always)]
            pub fn log1p<const FUSED: bool>(x: $float) -> $float {
                let (n, rounded) = fraction(1.0 + x);
                let unit = power((ROUNDER - at_most(n, 60.0)).to_bits());
                let f = if n < 60.0 {
                    mul_add::<FUSED>(x, unit, unit - 1.0)
                } else {
                    rounded
                };
                let y = logarithm(1.0 + x, mul_add::<FUSED>(n, LN_2, ln_near_one::<FUSED>(f)));
                if x == 0.0 { x } else { y }
            }

            #[inline(always)]
            pub fn log2<const FUSED: bool>(x: $float) -> $float {
                let (n, y) = split_ln::<FUSED>(x);
                logarithm(x, mul_add::<FUSED>(y, LOG2_E, n))
            }

            /// The head of log10(2) is short, so that powers of ten give whole numbers.
            #[inline(always)]
            pub fn log10<const FUSED: bool>(x: $float) -> $float {
                let (n, y) = split_ln::<FUSED>(x);
                logarithm(
                    x,
                    mul_add::<FUSED>(n, $high, mul_add::<FUSED>(y, LOG10_E, n * $low)),
                )
            }

            #[inline(always)]
            pub fn logaddexp<const FUSED: bool>(x: $float, y: $float) -> $float {
                let gap = if x == y { 0.0 } else { -(x - y).abs() };
                (if x > y { x } else { y }) + log1p::<FUSED>(exp_of_negative::<FUSED>(gap))
            }

            /// (exp(a) + `sign` exp(-a)) / 2, worked out at a quarter of its size.
            #[inline(always)]
            fn halves<const FUSED: bool>(a: $float, sign: $float) -> $float {
                let (n, r) = split::<FUSED>(at_most(a, OVERFLOW + 1.25));
                let capped = at_most($float::from_bits(n), ROUNDER + 40.0).to_bits();
                let (up, down) = (
                    power(n.wrapping_sub(3)),
                    sign * power((!2 as $bits).wrapping_sub(capped)),
                );
                let rest = mul_add::<FUSED>(
                    up,
                    expm1_near_zero::<FUSED>(r),
                    down * expm1_near_zero::<FUSED>(-r),
                );
                4.0 * ((up + down) + rest)
            }

            #[inline(always)]
            pub fn sinh<const FUSED: bool>(x: $float) -> $float {
                if x.abs() < TINY {
                    x
                } else {
                    halves::<FUSED>(x.abs(), -1.0).copysign(x)
                }
            }

            #[inline(always)]
            pub fn cosh<const FUSED: bool>(x: $float) -> $float {
                halves::<FUSED>(x.abs(), 1.0)
            }

            /// `log1p(near)`, or ln 2a where `near` may have overflowed.
            #[inline(always)]
            fn area<const FUSED: bool>(a: $float, near: $float) -> $float {
                log1p::<FUSED>(if a > HUGE { a } else { near }) + if a > HUGE { LN_2 } else { 0.0 }
            }

            #[inline(always)]
            pub fn asinh<const FUSED: bool>(x: $float) -> $float {
                let a = x.abs();
                area::<FUSED>(a, a + a * a / (1.0 + mul_add::<FUSED>(a, a, 1.0).sqrt())).copysign(x)
            }

            #[inline(always)]
            pub fn acosh<const FUSED: bool>(x: $float) -> $float {
                let t = x - 1.0;
                let y = area::<FUSED>(x, t + mul_add::<FUSED>(t, t, t + t).sqrt());
                if x < 1.0 { $float::NAN } else { y }
            }

            #[inline(always)]
            pub fn atanh<const FUSED: bool>(x: $float) -> $float {
                let a = x.abs();
                (0.5 * log1p::<FUSED>((a + a) / (1.0 - a))).copysign(x)
            }
        }
    };
}

hyperbolic!(single, f32, u32, log10_2 = 0.301_025_4 + 4.605_039e-6);
hyperbolic!(
    double,
    f64,
    u64,
    log10_2 = 0.301_029_995_663_611_77 + 3.694_239_077_158_931e-13
);
