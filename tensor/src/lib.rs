//! Tensors whose shapes are types.

mod kernels;
mod scalar;

pub use half::{bf16, f16};
pub use scalar::{Float, Integer, Number, Scalar, ScalarType};
