//! `f32` to and from `f16` by the F16C instructions, which the compiler does not find by itself.
#![allow(unsafe_code)]

use super::SimdLevel;
use super::lanes::prefetch;
use super::parallel::{self, Shared};
use crate::scalar::{Scalar, ScalarType, cast};
use std::arch::x86_64::*;
use std::mem::MaybeUninit;

/// How many bytes ahead memory is fetched.
const AHEAD: usize = 2048;

/// Whether [`convert`] takes these types, at the current level.
#[inline(always)]
pub(crate) fn is_native<T: Scalar, U: Scalar>() -> bool {
    use ScalarType::{F16, F32};
    matches!((T::TYPE, U::TYPE), (F16, F32) | (F32, F16)) && SimdLevel::current() >= SimdLevel::Avx2
}

/// Fills `output` with as many `values`, converted.
pub(crate) fn convert<T: Scalar, U: Scalar>(output: &mut [MaybeUninit<U>], values: &[T]) {
    assert!(is_native::<T, U>() && output.len() == values.len());
    // SAFETY: each thread has a range of its own.
    let first = unsafe { Shared::new(output.as_mut_ptr()) };
    parallel::for_each(values.len(), values.len().saturating_mul(6), |range| {
        // SAFETY: the range lies within the output, and by the assertion the processor has F16C
        // and the types are `f16` and `f32`.
        unsafe {
            let output = std::slice::from_raw_parts_mut(first.get().add(range.start), range.len());
            by_eights(output, &values[range]);
        }
    });
}

/// # Safety
/// One type must be `f16` and the other `f32`.
#[target_feature(enable = "avx2,f16c")]
unsafe fn by_eights<T: Scalar, U: Scalar>(output: &mut [MaybeUninit<U>], values: &[T]) {
    let ((outputs, last), (inputs, rest)) = (output.as_chunks_mut::<8>(), values.as_chunks::<8>());
    for (to, from) in outputs.iter_mut().zip(inputs) {
        let (to, from) = (to.as_mut_ptr(), from.as_ptr());
        prefetch(from.wrapping_byte_add(AHEAD));
        prefetch(to.wrapping_byte_add(AHEAD));
        // SAFETY: each pointer is to eight values of the type that it is used as.
        unsafe {
            if T::TYPE == ScalarType::F32 {
                let halves =
                    _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(_mm256_loadu_ps(from.cast()));
                _mm_storeu_si128(to.cast(), halves);
            } else {
                _mm256_storeu_ps(to.cast(), _mm256_cvtph_ps(_mm_loadu_si128(from.cast())));
            }
        }
    }
    for (to, &from) in last.iter_mut().zip(rest) {
        to.write(cast(from));
    }
}
