//! DLPack in Rust alone, against a producer written from the C header.
#![allow(unsafe_code)]

mod columns;
mod export;
mod import;
mod producer;
