//! Slices of scalars seen as another type.
#![allow(unsafe_code)]

use super::Scalar;
use std::slice;

/// The bytes of `values`, in the host's order.
#[inline]
pub(crate) fn as_bytes<T: Scalar>(values: &[T]) -> &[u8] {
    // SAFETY: scalars have no padding, so each byte is initialised.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// `values`, if `T` is `U`. The test is a constant, so generic code can branch on it for free.
#[inline(always)]
pub(crate) fn cast_slice<T: Scalar, U: Scalar>(values: &[T]) -> Option<&[U]> {
    // SAFETY: each scalar has a `TYPE` of its own, so `T` is `U`.
    (T::TYPE == U::TYPE).then(|| unsafe { &*(values as *const [T] as *const [U]) })
}

/// [`cast_slice`] for a mutable slice.
#[inline(always)]
pub(crate) fn cast_slice_mut<T: Scalar, U: Scalar>(values: &mut [T]) -> Option<&mut [U]> {
    // SAFETY: each scalar has a `TYPE` of its own, so `T` is `U`.
    (T::TYPE == U::TYPE).then(|| unsafe { &mut *(values as *mut [T] as *mut [U]) })
}
