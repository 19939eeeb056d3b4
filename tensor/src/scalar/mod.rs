//! The thirteen scalar types and their classes.

mod arithmetic;
mod bits;
mod bytes;
mod cast;
mod class;
mod elementary;
mod exponent;
pub(crate) mod function;
mod scalar_type;
mod series;
mod sixteen;
mod truncate;

pub(crate) use arithmetic::{Arithmetic, is_finite, is_nan};
pub(crate) use bits::{Logic, Shift};
pub(crate) use bytes::{cast_slice, cast_slice_mut};
pub(crate) use cast::{Cast, cast};
pub use class::{Bitwise, Float, Integer, Number, Scalar};
pub(crate) use exponent::{join_exponent, power_of_two, split_exponent};
pub use scalar_type::ScalarType;
pub(crate) use scalar_type::{with_float, with_scalar};
