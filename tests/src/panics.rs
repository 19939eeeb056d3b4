use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::Once;

thread_local! {
    /// While a panic is expected, this is `Some`, and receives its message and file.
    static EXPECTED: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// Asserts that `work` panics with `message` in its text, and blames the caller's file.
#[track_caller]
pub fn assert_panics<R>(message: &str, work: impl FnOnce() -> R) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            EXPECTED.with_borrow_mut(|expected| match (expected, info.location()) {
                (Some(seen), Some(location)) => *seen = (info.to_string(), location.file().into()),
                _ => usual(info),
            });
        }));
    });
    EXPECTED.set(Some(Default::default()));
    let panicked = panic::catch_unwind(AssertUnwindSafe(work)).is_err();
    let (text, file) = EXPECTED.take().unwrap_or_default();
    assert!(panicked, "expected a panic with {message:?}");
    assert!(
        text.contains(message),
        "expected {message:?}, found {text:?}"
    );
    assert_eq!(
        file,
        Location::caller().file(),
        "the panic is not on the caller's line: {text}"
    );
}
