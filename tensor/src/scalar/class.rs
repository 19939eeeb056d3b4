use super::{Arithmetic, Cast, Logic, ScalarType, Shift, cast, scalar_table};
use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// Unsafe code relies on this list being closed: a scalar has no padding, zero bytes are a valid
/// value of it, and only `bool` has invalid bit patterns.
pub trait Sealed: Cast {}

/// One of the thirteen types that tensors store: `bool`, `i8` to `i64`, `u8` to `u64`,
/// [`f16`](struct@half::f16), [`bf16`](half::bf16), `f32` and `f64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a scalar type",
    note = "the scalars are bool, i8 to i64, u8 to u64, f16, bf16, f32 and f64",
    note = "for other elements, use `get`, `set`, `map`, `fields` or `is`"
)]
pub trait Scalar:
    Sealed + Copy + Default + PartialOrd + Debug + Display + Send + Sync + 'static
{
    /// This type as a run-time value.
    const TYPE: ScalarType;
    /// Zero, or `false`.
    const ZERO: Self;
    /// One, or `true`.
    const ONE: Self;
}

/// Any [`Scalar`] but `bool`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number type",
    note = "`astype` converts a tensor of bool and `count_true` counts it; `fields` gives the columns of a record"
)]
pub trait Number: Scalar + Arithmetic {}

/// `bool` and the [`Integer`]s: the types that have `&`, `|`, `^` and `!`.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither bool nor an integer type")]
pub trait Bitwise: Scalar + Logic {}

/// `i8` to `i64` and `u8` to `u64`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer type")]
pub trait Integer: Number + Bitwise + Shift + TryInto<usize> {}

/// [`f16`](struct@half::f16), [`bf16`](half::bf16), `f32` and `f64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a floating-point type",
    note = "`astype::<f32>()` converts a tensor"
)]
pub trait Float:
    Number
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// The value nearest to `x`. Generic code writes its constants this way.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// fn shrink<T: Float, S: Shape>(x: Tensor<T, S>, by: T) -> Tensor<T, S> {
    ///     x / (by + T::from_f64(0.5))
    /// }
    /// assert_eq!(shrink(tensor![3.0f32, 1.0], 1.5), tensor![1.5, 0.5]);
    /// ```
    #[inline(always)]
    #[must_use]
    fn from_f64(x: f64) -> Self {
        cast(x)
    }
}

/// `f32` and `f64`, the types of linear algebra and the parts of a complex number.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither f32 nor f64",
    note = "`astype::<f64>()` converts a tensor"
)]
pub trait Real: Float {}

#[diagnostic::do_not_recommend]
impl Real for f32 {}
#[diagnostic::do_not_recommend]
impl Real for f64 {}

macro_rules! scalars {
    ([] truth: $truth:tt integers: $integers:tt floats: $floats:tt) => {
        scalars!([Bitwise] $truth);
        scalars!([Number Bitwise Integer] $integers);
        scalars!([Number Float] $floats);
    };
    ($classes:tt {
        $($(#[$_doc:meta])* $variant:ident: $type:ty, $_name:literal, $zero:expr, $one:expr $(, $_rest:expr)*;)*
    }) => {$(
        impl Sealed for $type {}
        #[diagnostic::do_not_recommend]
        impl Scalar for $type {
            const TYPE: ScalarType = ScalarType::$variant;
            const ZERO: Self = $zero;
            const ONE: Self = $one;
        }
        scalars!($classes for $type);
    )*};
    ([$($Class:ident)*] for $type:ty) => {
        $(#[diagnostic::do_not_recommend] impl $Class for $type {})*
    };
}
scalar_table!(scalars);
