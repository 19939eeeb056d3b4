//! What the integration tests share.

mod panics;

pub use panics::assert_panics;
