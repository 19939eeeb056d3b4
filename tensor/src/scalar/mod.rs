//! The thirteen scalar types and their classes.

mod arithmetic;
mod bits;
mod cast;
mod class;
mod elementary;
mod exponent;
pub(crate) mod function;
mod half_float;
mod hyperbolic;
mod inverse_trigonometric;
mod same_type;
mod scalar_type;
mod series;
mod table;
mod truncate;

pub(crate) use arithmetic::{Arithmetic, is_finite, is_nan};
pub(crate) use bits::{Logic, Shift};
pub(crate) use cast::{Cast, cast};
pub use class::{Bitwise, Float, Integer, Number, Real, Scalar};
pub(crate) use exponent::{join_exponent, power_of_two, split_exponent};
pub(crate) use same_type::{cast_slice, same_type};
pub(crate) use scalar_type::Precision;
pub use scalar_type::ScalarType;
pub(crate) use table::{for_types, scalar_table, with_float, with_scalar};
