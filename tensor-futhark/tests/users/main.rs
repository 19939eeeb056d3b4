//! Small crates that use `tensor-futhark`, built by Cargo.
#![cfg(unix)]

mod building;
mod committed;
mod mistakes;
mod other_compilers;
mod user;
