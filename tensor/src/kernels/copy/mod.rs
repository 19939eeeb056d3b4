//! Copies between strided columns.
//!
//! A copy is cut into planes, each spanning the axis on which the destination is densest and the
//! one on which the source is. The strides of those two axes choose the loop.

mod planes;
#[cfg(test)]
mod tests;
mod transpose;

pub(crate) use planes::copy;
pub(super) use planes::copy_cells;
#[cfg(feature = "npy")]
pub(crate) use planes::reverse_axes;
