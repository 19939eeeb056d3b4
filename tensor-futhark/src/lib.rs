//! Links [Futhark](https://futhark-lang.org) programs into Rust, with their sizes in the types.
//!
//! In `build.rs`:
//!
//! ```no_run
//! use tensor_futhark::{Backend, Build};
//!
//! Build::new("demo.fut").backend(Backend::Multicore).compile()?;
//! # Ok::<(), tensor_futhark::Error>(())
//! ```
//!
//! Then `mod demo { tensor::futhark::include_program!("demo"); }` gives `demo::Program`, with a
//! method for each entry point. The page `docs/futhark-linking.md` of the repository has the rest.

// From the compiler to the bindings: `compiler` runs Futhark, or `committed` reads what it gave.
// `program` joins the `manifest` and the `signatures` into `types`. `bindings` writes the Rust, by
// way of `definitions`, `items` and `methods`, and `shim` writes the C.
mod abbreviations;
mod backend;
mod bindings;
mod build;
mod c_types;
mod committed;
mod compiler;
mod definitions;
mod error;
mod items;
mod manifest;
mod methods;
mod names;
mod program;
mod shim;
mod signatures;
mod types;

pub use backend::Backend;
pub use build::Build;
pub use error::Error;
