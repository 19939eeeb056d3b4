//! The types, traits, derives and macros that most programs use.
//!
//! ```
//! use tensor::prelude::*;
//!
//! assert_eq!(Tensor::<f32, Shape![2, 3]>::zeros().len(), 6);
//! ```

pub use crate::shape::{Absorb, Axis, Broadcast, DimAdd, DimMul, DimProd, DimSum};
pub use crate::zip;
// Without their names, which could clash with a user's.
#[cfg(feature = "complex")]
pub use crate::ComplexMath as _;
pub use crate::Scatter as _;
pub use crate::nn::Convolve as _;
pub use crate::{Array, Concat, Narrow, Stack, Take};
pub use crate::{Bitwise, Element, Float, Integer, Number, Scalar, bf16, f16};
pub use crate::{Const, Dense, Dim, Dyn, Layout, One, Shape, ShapeError, StaticShape, Strided};
pub use crate::{Data, FromData};
pub use crate::{Kernel, Lanes};
pub use crate::{Mut, Owned, Ref, Shared, Storage, Writable};
pub use crate::{Operand, Record, Tensor, View, ViewMut, shape};
pub use crate::{rearrange, reshape, slice, tensor};
