//! Arithmetic on tensors: each operation checks shapes, forgets them, and calls a kernel.
//!
//! A closure has the generic parameters of the function around it. So that kernels are compiled
//! once for each scalar type, and not for each shape, what reaches them is always a function or a
//! closure written where no shape is in scope.

#[cfg(test)]
mod accuracy;
mod activations;
mod adapt;
pub(crate) mod apply;
mod array;
mod array_matmul;
mod compare;
mod convert;
mod dot;
mod functions;
mod matmul;
mod operators;
mod reduce;
mod scan;
mod select;
mod variants;
mod zip;

pub use variants::{Enum, tags};
pub use zip::{Operands, Zip, zip};
