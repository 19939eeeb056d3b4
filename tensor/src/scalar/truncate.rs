//! Floats to integers. `as` means the same, but on x86 it converts one value at a time.
#![allow(unsafe_code)]

use super::for_types;

/// Rounds towards zero and saturates. NaN becomes zero.
pub(super) trait Truncate<F> {
    fn truncate(x: F) -> Self;
}

macro_rules! truncate {
    ($float:ty => [$($integer:ty,)*]) => {$(
        impl Truncate<$float> for $integer {
            #[inline(always)]
            fn truncate(x: $float) -> Self {
                const LOW: $float = <$integer>::MIN as $float;
                const EXACT: bool = <$integer>::BITS <= <$float>::MANTISSA_DIGITS;
                const MAX: $float = <$integer>::MAX as $float;
                const HIGH: $float = if EXACT { MAX } else { MAX.next_down() };
                if cfg!(target_arch = "aarch64") {
                    return x as Self;
                }
                let number = if LOW < 0.0 && x.is_nan() { 0.0 } else { x };
                let raised = if number > LOW { number } else { LOW };
                let inside = if raised < HIGH { raised } else { HIGH };
                // SAFETY: `inside` is a number from `LOW` to `HIGH`, which are both in range.
                let whole = unsafe { inside.to_int_unchecked() };
                if !EXACT && x > HIGH { Self::MAX } else { whole }
            }
        }
    )*};
}

for_types!(Integer, truncate, f32 =>);
for_types!(Integer, truncate, f64 =>);
