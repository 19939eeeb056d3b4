//! The thirteen scalar types and their classes.

mod bytes;
mod class;
mod scalar_type;

pub(crate) use bytes::{as_bytes, cast_slice, cast_slice_mut};
pub use class::{Float, Integer, Number, Scalar};
pub use scalar_type::ScalarType;
pub(crate) use scalar_type::with_scalar;
