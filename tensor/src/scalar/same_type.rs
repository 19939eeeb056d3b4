//! Lets generic code use what was written for the one type that it has been given.

use super::Scalar;
use std::any::Any;

/// `value` as a `B`. Typically it is a pointer to the kernel for one scalar type, and `B` says the
/// same with `T`. The optimiser removes the test.
///
/// # Panics
/// Unless the two types are the same.
#[inline(always)]
pub(crate) fn same_type<A: Any, B: Any + Copy>(value: A) -> B {
    *(&value as &dyn Any)
        .downcast_ref()
        .expect("the types are the same")
}

/// `values`, if `T` is `U`. The test is a constant, so generic code can branch on it for free.
#[inline(always)]
pub(crate) fn cast_slice<T: Scalar, U: Scalar>(values: &[T]) -> Option<&[U]> {
    if const { T::TYPE as u8 == U::TYPE as u8 } {
        Some(same_type::<fn(&[T]) -> &[T], fn(&[T]) -> &[U]>(identity)(
            values,
        ))
    } else {
        None
    }
}

#[inline(always)]
fn identity<T>(values: &[T]) -> &[T] {
    values
}
