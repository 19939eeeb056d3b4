//! The tensor, its views, and everything that moves cells without looking at them.

mod access;
mod column;
mod compare;
mod copy;
pub(crate) mod fields;
mod geometry;
mod iter;
mod make;
mod operand;
mod raw;

pub(crate) use column::Column;
pub use fields::Record;
pub use iter::Iter;
pub use operand::Operand;
pub use raw::{Tensor, View, ViewMut};
