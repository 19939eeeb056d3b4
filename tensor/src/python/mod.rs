//! Tensors and derived data as arguments and results of a pyo3 `#[pyfunction]`.
//!
//! An argument is any object with `__dlpack__`, and is copied. [`share`] reads it in place instead.
//! A result is an object that the `from_dlpack` of NumPy, PyTorch, JAX and TVM accept. Records are
//! a `dict` of columns in both directions.
//!
//! ```no_run
//! use pyo3::prelude::*;
//! use tensor::prelude::*;
//!
//! #[pyfunction]
//! fn lengths(points: Tensor<f32, Shape![_, 3]>) -> Tensor<f32, Shape![_]> {
//!     (&points * &points).sum_axis::<1>().sqrt()
//! }
//! ```
//!
//! # Trust
//!
//! No consumer can check a DLPack capsule. One with DLPack's name is trusted to describe real
//! memory, which nothing moves or writes from its export until it has been copied.

mod capsule;
mod conversions;
mod device;
mod error;
pub(crate) mod export;
pub(crate) mod import;
mod protocol;

pub use capsule::share;
