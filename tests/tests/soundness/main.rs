//! Attempts to reach undefined behaviour from safe code. Those that must not compile are in
//! `src/refused.rs`. Many can fail only under `.ci/sanitize`.

mod exchange;
mod hidden;
mod impls;
mod sharing;
mod sizes;
mod strides;
mod unwinding;

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Asserts that `work` panics, on any line.
#[track_caller]
fn assert_refused<R>(work: impl FnOnce() -> R) {
    assert!(catch_unwind(AssertUnwindSafe(work)).is_err());
}
