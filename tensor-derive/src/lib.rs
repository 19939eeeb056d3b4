//! The procedural macros of the `tensor` crate, which re-exports and documents them.
