//! The angle and the length of a point. Like those of `elementary`, they are straight-line code.

macro_rules! inverse_trigonometric {
    ($module:ident, $float:ident, $bits:ty, quarter_pi = FRAC_PI_4 + $low:literal) => {
        pub(super) mod $module {
            use crate::scalar::elementary::$module::*;
            use crate::scalar::series::$module::{ASIN, ATAN};
            use std::$float::consts::{FRAC_PI_4, SQRT_2};

            /// `eighths` π/4 + `rest`.
            #[inline(always)]
            fn turned<const FUSED: bool>(eighths: $float, rest: $float) -> $float {
                mul_add::<FUSED>(eighths, FRAC_PI_4, mul_add::<FUSED>(eighths, $low, rest))
            }

            /// The angle of the point (`run`, `rise`) in the first quadrant, as the nearest multiple of
            /// π/4 and the rest.
            #[inline(always)]
            fn angle<const FUSED: bool>(rise: $float, run: $float) -> ($float, $float) {
                let (is_steep, is_flat) =
                    (rise * (SQRT_2 - 1.0) > run, rise <= run * (SQRT_2 - 1.0));
                let between = if is_flat {
                    (0.0, rise, run)
                } else {
                    (1.0, rise - run, rise + run)
                };
                let (eighths, above, below) = if is_steep { (2.0, -run, rise) } else { between };
                let t = above / below;
                (
                    eighths,
                    mul_add::<FUSED>(t * t * t, polynomial::<FUSED>(t * t, &ATAN), t),
                )
            }

            #[inline(always)]
            pub fn atan<const FUSED: bool>(x: $float) -> $float {
                let (eighths, rest) = angle::<FUSED>(x.abs(), 1.0);
                turned::<FUSED>(eighths, rest).copysign(x)
            }

            #[inline(always)]
            pub fn atan2<const FUSED: bool>(y: $float, x: $float) -> $float {
                let (rise, run) = (y.abs(), x.abs());
                // Their sum must not overflow, nor their products be subnormal.
                let unit = if rise + run > 1e30 {
                    0.25
                } else if rise + run < 1e-20 {
                    (1u64 << 60) as $float
                } else {
                    1.0
                };
                // Two zeros lie on the axis, and two infinities on the diagonal.
                let same = (if rise == 0.0 { 0.0 } else { 1.0 }, 1.0);
                let (rise, run) = if rise == run {
                    same
                } else {
                    (rise * unit, run * unit)
                };
                let (eighths, rest) = angle::<FUSED>(rise, run);
                let (eighths, rest) = if x.is_sign_negative() {
                    (4.0 - eighths, -rest)
                } else {
                    (eighths, rest)
                };
                turned::<FUSED>(eighths, rest).copysign(y)
            }

            /// asin(a) if `a` is at most a half, and otherwise acos(a) / 2.
            #[inline(always)]
            fn arc<const FUSED: bool>(a: $float) -> $float {
                let z = if a <= 0.5 { a * a } else { 0.5 - 0.5 * a };
                let s = if a <= 0.5 { a } else { z.sqrt() };
                mul_add::<FUSED>(s * z, polynomial::<FUSED>(z, &ASIN), s)
            }

            #[inline(always)]
            pub fn asin<const FUSED: bool>(x: $float) -> $float {
                let arc = arc::<FUSED>(x.abs());
                (if x.abs() <= 0.5 {
                    arc
                } else {
                    turned::<FUSED>(2.0, -2.0 * arc)
                })
                .copysign(x)
            }

            #[inline(always)]
            pub fn acos<const FUSED: bool>(x: $float) -> $float {
                let arc = arc::<FUSED>(x.abs()).copysign(x);
                let far = (if x < 0.0 { 4.0 } else { 0.0 }, 2.0 * arc);
                let (eighths, rest) = if x.abs() <= 0.5 { (2.0, -arc) } else { far };
                turned::<FUSED>(eighths, rest)
            }

            #[inline(always)]
            pub fn hypot<const FUSED: bool>(x: $float, y: $float) -> $float {
                // Between 1 / LARGE and LARGE a square is normal, and UNIT brings any number there.
                const LARGE: $float =
                    $float::from_bits((($float::MAX_EXP * 11 / 8 - 1) as $bits) << FRACTION_BITS);
                const UNIT: $float = LARGE * LARGE;
                let (a, b) = (x.abs(), y.abs());
                let small = if a + b < 1.0 / LARGE {
                    (UNIT, 1.0 / UNIT)
                } else {
                    (1.0, 1.0)
                };
                let (scale, back) = if a + b > LARGE {
                    (1.0 / UNIT, UNIT)
                } else {
                    small
                };
                let (p, q) = (a * scale, b * scale);
                let length = mul_add::<FUSED>(p, p, q * q).sqrt() * back;
                if (a == $float::INFINITY) | (b == $float::INFINITY) {
                    $float::INFINITY
                } else {
                    length
                }
            }
        }
    };
}

inverse_trigonometric!(single, f32, u32, quarter_pi = FRAC_PI_4 + -2.185_569_4e-8);
inverse_trigonometric!(
    double,
    f64,
    u64,
    quarter_pi = FRAC_PI_4 + 3.061_616_997_868_383e-17
);
