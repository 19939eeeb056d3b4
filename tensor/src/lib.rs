//! Tensors whose shapes are types.

mod element;
mod kernels;
mod scalar;
mod storage;

pub use half::{bf16, f16};
pub use kernels::SimdLevel;
pub use scalar::{Float, Integer, Number, Scalar, ScalarType};
pub use element::{Element, Leaves, Type};
pub use storage::{Mut, Owned, Ref, Shared, Storage, Writable};
