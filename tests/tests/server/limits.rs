//! Replies and types past a limit, and the memory that refusing them takes.
#![allow(unsafe_code)]

use crate::harness::{assert_error, echo, is_rerun, rerun, scripted};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tensor::Value;
use tensor::futhark::ServerErrorKind::{Mismatch, Stopped};
use tensor::futhark::{Remote, ServerError};

/// It counts all threads, since one of its own reads a server's output.
struct Counting;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(
            HELD.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Runs the test of this name alone, where it must stay within 100 MB.
fn alone(name: &str, test: impl FnOnce()) {
    if is_rerun() {
        test();
        assert!(PEAK.load(Relaxed) < 100_000_000, "{PEAK:?}");
    } else {
        rerun(&format!("limits::{name}"), &std::env::temp_dir());
    }
}

/// Calls the entry point whose result the fault changes. The server must go on.
fn wrap(fault: &str) -> Result<(), ServerError> {
    let server = scripted(fault).start().unwrap();
    let result = server.call::<Remote<Value>>("wrap", (vec![1],));
    assert_eq!(echo(&server, &[2]).unwrap(), [2]);
    result.map(drop)
}

#[test]
fn a_reply_of_endless_lines() {
    alone("a_reply_of_endless_lines", || {
        let error = scripted("reports-lines").start().unwrap().report();
        assert_error(&error.unwrap_err(), Stopped, &["passed 67108864 bytes"]);
    });
}

#[test]
fn a_reply_of_one_endless_line() {
    alone("a_reply_of_one_endless_line", || {
        let error = scripted("reports-one-line").start().unwrap().report();
        assert_error(&error.unwrap_err(), Stopped, &["passed 67108864 bytes"]);
    });
}

#[test]
fn a_command_of_too_many_words() {
    alone("a_command_of_too_many_words", || {
        let error = wrap("has-many-results").unwrap_err();
        assert_error(&error, Mismatch, &["at most 999 words, found 1000"]);
    });
}

#[test]
fn a_type_that_doubles_at_each_level() {
    alone("a_type_that_doubles_at_each_level", || {
        let error = wrap("has-a-doubling-type").unwrap_err();
        assert_error(&error, Mismatch, &["at most 262144 parts"]);
    });
}

#[test]
fn a_type_of_too_many_levels() {
    alone("a_type_of_too_many_levels", || {
        let error = wrap("has-a-deep-type").unwrap_err();
        assert_error(&error, Mismatch, &["at most 255 levels"]);
    });
}

#[test]
fn brackets_and_abbreviations_share_one_depth() {
    alone("brackets_and_abbreviations_share_one_depth", || {
        wrap("has-a-bracketed-type").unwrap();
    });
}
