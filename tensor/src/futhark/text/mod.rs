//! Futhark's text format.

mod array;
mod hex;
mod lexer;
mod literal;
mod nesting;
mod quick;
mod string;
mod write;

pub(super) use array::read;
pub(super) use lexer::{Lexer, Token};
pub(super) use literal::scalar_named;
pub(super) use write::write;
