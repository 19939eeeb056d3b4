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
mod close;
mod compare;
#[cfg(feature = "complex")]
pub(crate) mod complex;
mod convert;
mod counting;
mod deviation;
mod dot;
pub(crate) mod einsum;
mod elementary;
mod functions;
mod masks;
pub(crate) mod matmul;
mod missing;
mod numeric;
mod operators;
mod quantiles;
mod reduce;
pub(crate) mod reduce_axes;
mod scan;
mod scatter;
mod search;
mod select;
mod signs;
mod sort;
mod sort_by_key;
mod unique;
mod variants;
mod wide_sums;
mod zip;

#[cfg(feature = "complex")]
pub use complex::ComplexMath;
pub use numeric::Numeric;
pub use scatter::Scatter;
pub use sort_by_key::SortKey;
pub use unique::Unique;
pub use variants::{Enum, VariantOf, tags};
pub use zip::{Operands, Zip, zip};
