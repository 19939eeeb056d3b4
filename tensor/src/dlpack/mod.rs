//! Tensors to and from any library that speaks [DLPack](https://dmlc.github.io/dlpack), uncopied.
//!
//! A [`Managed`] is a tensor in transit. [`Tensor::into_dlpack`](crate::Tensor::into_dlpack) makes
//! one, and `try_into` turns one into a tensor whose type, shape and device it has checked.
//! [`Managed::into_raw`] gives it to C, and [`Managed::from_raw`] takes it from C.
//!
//! ```
//! use tensor::prelude::*;
//!
//! let x = tensor![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
//! let address = x.as_slice().as_ptr();
//! let y: Tensor<f32, Shape![_, 3], Shared> = x.into_dlpack().try_into()?;
//! assert_eq!(y.as_slice().as_ptr(), address);
//! # Ok::<(), tensor::DataError>(())
//! ```
//!
//! DLPack has no records, so a tensor of them travels as [named columns](to_columns).

mod columns;
mod convert;
mod descriptor;
mod lease;
mod managed;
mod raw;
pub mod sys;

pub use columns::{from_columns, to_columns};
#[allow(unused_imports, reason = "only some features name it")]
pub(crate) use descriptor::Descriptor;
pub(crate) use lease::{ALIGNMENT, Failure, Lease, Lend};
pub use managed::Managed;
#[cfg(feature = "python")]
pub(crate) use raw::ImportMode;
