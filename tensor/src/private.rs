//! What the macros' output calls. None of it is part of the public API.

pub use crate::element::filler;
pub use crate::shape::rule::Rule;
pub use crate::tensor::fields::{cast, pair, unpair};
