//! The tensor, its views, and everything that moves cells without looking at them.

mod access;
mod allocate;
mod array;
mod axis_iter;
mod column;
mod compare;
#[cfg(feature = "complex")]
mod complex;
mod copy;
mod cut;
mod diagonals;
mod display;
pub(crate) mod fields;
mod grid;
mod grow;
mod iter;
mod join;
mod make;
mod nested;
mod operand;
mod pick;
mod raw;
pub(crate) mod rearrange;
mod remap;
mod reorder;
mod repeat;
mod reshape;
mod shift;
mod source;
mod table;
pub(crate) mod trace;
mod tuples;

pub use crate::kernels::Iter;
pub use array::Array;
pub use axis_iter::AxisIter;
pub(crate) use column::Column;
pub use cut::Narrow;
pub use fields::Record;
pub use grow::Rows;
pub use join::{Concat, Stack};
pub use operand::Operand;
pub(crate) use operand::Sealed;
pub(crate) use pick::IndexCell;
pub use pick::Take;
pub use raw::{Tensor, View, ViewMut};
pub use source::Source;
