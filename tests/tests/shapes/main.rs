//! Making, reading, reshaping, cutting, joining and printing tensors.

mod cases;
mod chains;
mod display;
mod errors;
mod generic;
mod macros;
mod making;
mod neighbours;
mod pieces;
mod static_lengths;
