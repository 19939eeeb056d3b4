//! The three types that are really sorted, and the way from each scalar to one of them and back.
#![allow(unsafe_code)]

use crate::scalar::{Scalar, ScalarType, cast};
use std::ops::Range;

/// A number that is never NaN. Keys are in the order of their scalars, with both zeros as one.
pub(super) trait Key: Scalar + pulp::bytemuck::Pod {
    /// What pads a vector.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    const LAST: Self;

    fn of<T: Scalar>(x: T) -> Self;

    /// The scalar of this key, but for the sign of a zero and all that concerns NaN.
    fn value<T: Scalar>(self) -> T;

    /// Moves the keys that belong at `wanted` there, with none greater before and none less after.
    fn sort_part(keys: &mut [Self], wanted: Range<usize>);

    fn sort(keys: &mut [Self]) {
        Self::sort_part(keys, 0..keys.len());
    }
}

/// Calls `$function::<$T, K>` with the key that holds every `$T` and sorts fastest.
macro_rules! with_key {
    ($function:ident::<$T:ty>($($argument:expr),*)) => {
        if const { <$T>::TYPE.size() <= 4 } {
            $function::<$T, i32>($($argument),*)
        } else if const { <$T>::TYPE.is_float() } {
            $function::<$T, f64>($($argument),*)
        } else {
            $function::<$T, i64>($($argument),*)
        }
    };
}
pub(super) use with_key;

/// For scalars of up to four bytes. NaN is last.
impl Key for i32 {
    const LAST: Self = Self::MAX;

    #[inline(always)]
    fn of<T: Scalar>(x: T) -> Self {
        match T::TYPE {
            ScalarType::U32 => cast::<T, Self>(x) ^ Self::MIN,
            scalar if scalar.is_float() => {
                let x = cast::<T, f32>(x) + 0.0;
                let bits = x.to_bits() as Self;
                let key = bits ^ (bits >> 31 & Self::MAX);
                if x.is_nan() { Self::MAX } else { key }
            }
            _ => cast(x),
        }
    }

    #[inline(always)]
    fn value<T: Scalar>(self) -> T {
        match T::TYPE {
            ScalarType::U32 => cast(self ^ Self::MIN),
            scalar if scalar.is_float() => {
                cast(f32::from_bits((self ^ (self >> 31 & Self::MAX)) as u32))
            }
            _ => cast(self),
        }
    }

    fn sort_part(keys: &mut [Self], wanted: Range<usize>) {
        sort_part(keys, wanted);
    }
}

/// For every scalar, though `value` gives only integers. NaN is last.
impl Key for i64 {
    const LAST: Self = Self::MAX;

    #[inline(always)]
    fn of<T: Scalar>(x: T) -> Self {
        match T::TYPE {
            ScalarType::U64 => cast::<T, Self>(x) ^ Self::MIN,
            ScalarType::F64 => {
                let x = cast::<T, f64>(x) + 0.0;
                let bits = x.to_bits() as Self;
                let key = bits ^ (bits >> 63 & Self::MAX);
                if x.is_nan() { Self::MAX } else { key }
            }
            scalar if scalar.is_float() => i32::of(x).into(),
            _ => cast(x),
        }
    }

    #[inline(always)]
    fn value<T: Scalar>(self) -> T {
        match T::TYPE {
            ScalarType::U64 => cast(self ^ Self::MIN),
            _ => cast(self),
        }
    }

    fn sort_part(keys: &mut [Self], wanted: Range<usize>) {
        sort_part(keys, wanted);
    }
}

/// For `f64`, since AVX2 has no minimum of 64-bit integers. NaN ties with infinity.
impl Key for f64 {
    const LAST: Self = Self::INFINITY;

    #[inline(always)]
    fn of<T: Scalar>(x: T) -> Self {
        let x = cast::<T, Self>(x) + 0.0;
        if x.is_nan() { Self::INFINITY } else { x }
    }

    #[inline(always)]
    fn value<T: Scalar>(self) -> T {
        cast(self)
    }

    fn sort_part(keys: &mut [Self], wanted: Range<usize>) {
        sort_part(keys, wanted);
    }
}

#[cfg(target_arch = "x86_64")]
use super::quicksort::sort_part;
#[cfg(not(target_arch = "x86_64"))]
use sort_part_plainly as sort_part;

/// [`Key::sort_part`] without vectors.
pub(super) fn sort_part_plainly<K: Key>(mut keys: &mut [K], wanted: Range<usize>) {
    let compare = |a: &K, b: &K| (a > b).cmp(&(a < b));
    if wanted.end < keys.len() {
        keys = keys.select_nth_unstable_by(wanted.end, compare).0;
    }
    if 0 < wanted.start && wanted.start < keys.len() {
        keys = keys.select_nth_unstable_by(wanted.start, compare).2;
    }
    keys.sort_unstable_by(compare);
}

/// Lends the memory of `values` to `fill` as keys, and then replaces each key by its scalar.
/// It uses `spare` instead if the two types differ in size.
pub(super) fn fill_through_keys<T: Scalar, K: Key>(
    values: &mut [T],
    spare: &mut Vec<K>,
    fill: impl FnOnce(&mut [K]),
) {
    if const { size_of::<T>() != size_of::<K>() } {
        spare.resize(values.len(), K::ZERO);
        fill(spare);
        let pairs = values.iter_mut().zip(spare);
        return pairs.for_each(|(value, key)| *value = key.value());
    }
    // SAFETY: scalars of one size have one alignment, and at four or eight bytes any bits are a value.
    let keys = unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) };
    fill(keys);
    for key in keys {
        let value: T = key.value();
        // SAFETY: as above.
        *key = unsafe { std::mem::transmute_copy(&value) };
    }
}
