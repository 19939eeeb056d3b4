//! The thirteen scalar types and their classes.

mod arithmetic;
mod bytes;
mod cast;
mod class;
mod elementary;
mod scalar_type;

pub(crate) use arithmetic::{Arithmetic, Elementary, is_nan};
pub(crate) use bytes::{cast_slice, cast_slice_mut};
pub(crate) use cast::{Cast, cast};
pub use class::{Float, Integer, Number, Scalar};
pub use scalar_type::ScalarType;
pub(crate) use scalar_type::with_scalar;
