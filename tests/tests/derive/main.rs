//! `#[derive(Element)]` and `#[derive(Data)]`.
#![forbid(unsafe_code)]
#![deny(warnings)]

mod data;
mod element;
mod fields;
mod hygiene;
mod lints;
mod variants;
