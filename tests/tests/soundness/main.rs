//! Attempts to reach undefined behaviour from safe code. Those that must not compile are in
//! `src/refused.rs`. Many can fail only under a memory checker: `.ci/run` uses valgrind, and
//! `.ci/sanitize` AddressSanitizer.

mod exchange;
mod hidden;
mod impls;
mod kernels;
mod sharing;
mod sizes;
mod strides;
#[cfg(feature = "gradients")]
mod tape;
mod unwinding;

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Asserts that `work` panics with `message` in its text, on any line and any thread.
#[track_caller]
fn assert_refused<R>(message: &str, work: impl FnOnce() -> R) {
    let Err(payload) = catch_unwind(AssertUnwindSafe(work)) else {
        panic!("expected a panic with {message:?}")
    };
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied());
    assert!(
        text.is_some_and(|text| text.contains(message)),
        "expected {message:?}, found {text:?}"
    );
}
