//! Calls to functions that TVM compiled, with no Python in the process.
//!
//! Load a [`Module`], which has an example, find a [`Function`] in it, and call that on a tuple of
//! [`Argument`]s. Nothing can check what compiled code does, so the caller vouches for it.

mod arguments;
mod error;
mod module;
mod runtime;

pub use arguments::{Argument, Arguments};
pub use error::{Error, ErrorKind};
pub use module::{Function, Module, preload};
