//! A function of the cells of several tensors, which broadcast.
//!
//! For scalars the function is compiled into a loop over contiguous values only, which `staging`
//! feeds from any other layout. Records have a loop of their own over their columns.

mod explicit;
mod map;
mod staging;

pub use explicit::Kernel;
pub(crate) use explicit::run_kernel;
pub(crate) use map::{Aligned, Inputs, map, update};
