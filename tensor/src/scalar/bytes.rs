//! Slices of scalars seen as another type.
#![allow(unsafe_code)]

use super::Scalar;

/// `values`, if `T` is `U`. The test is a constant, so generic code can branch on it for free.
#[inline(always)]
pub(crate) fn cast_slice<T: Scalar, U: Scalar>(values: &[T]) -> Option<&[U]> {
    // SAFETY: each scalar has a `TYPE` of its own, so `T` is `U`.
    (T::TYPE == U::TYPE).then(|| unsafe { &*(values as *const [T] as *const [U]) })
}

/// [`cast_slice`], to write.
#[inline(always)]
pub(crate) fn cast_slice_mut<T: Scalar, U: Scalar>(values: &mut [T]) -> Option<&mut [U]> {
    // SAFETY: each scalar has a `TYPE` of its own, so `T` is `U`.
    (T::TYPE == U::TYPE).then(|| unsafe { &mut *(values as *mut [T] as *mut [U]) })
}
