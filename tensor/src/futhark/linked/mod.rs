//! Futhark programs that are linked into yours, with their sizes in the types.
//!
//! The crate `tensor-futhark` compiles a program in `build.rs`, and [`include_program!`] gives a
//! `Program` with a method for each entry point. These are the types that those methods share.
//!
//! Futhark ends the process if it runs out of memory or finds no GPU platform. Where that matters,
//! use a [`Server`](super::Server).

// A call goes from `call`, by way of `leaves`, to `invoke`. `context` wraps the C functions.
#[allow(missing_docs, reason = "only generated code uses it")]
mod call;
mod config;
mod context;
mod error;
mod held;
mod invoke;
#[allow(missing_docs, reason = "only generated code uses it")]
mod leaves;
#[allow(missing_docs, reason = "only generated code uses it")]
mod library;

pub use config::Config;
pub use error::{Error, ErrorKind};
pub use held::Held;

/// What the generated code calls.
#[doc(hidden)]
pub mod __runtime {
    pub use super::call::{Call, Results};
    pub use super::invoke::Runtime;
    pub use super::leaves::Word;
    pub use super::library::{Api, ArrayType, Entry, Leaf, Library, Size};
}

/// Brings in the bindings that `tensor_futhark::Build` wrote for the program of this name.
///
/// Give it a module of its own. That then has `Program`, and a type for each record and sum.
///
/// ```ignore
/// mod demo {
///     tensor::futhark::include_program!("demo");
/// }
///
/// assert_eq!(demo::Program::new()?.add(1, 2)?, 3);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __include_program {
    ($name:literal) => {
        use $crate as __tensor;
        ::core::include!(::core::concat!(
            ::core::env!(
                "OUT_DIR",
                "this needs a `build.rs` that calls `tensor_futhark::Build`"
            ),
            "/futhark/",
            $name,
            ".rs"
        ));
    };
}

#[doc(inline)]
pub use __include_program as include_program;
