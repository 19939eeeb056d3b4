//! `#[derive(Element)]` and `#[derive(Data)]`.
#![forbid(unsafe_code)]
#![deny(warnings)]

mod data;
mod discriminants;
mod element;
mod field_types;
mod fields;
mod formats;
mod hygiene;
mod lints;
mod positions;
mod skip;
mod variants;
