//! A few large allocations that have been freed, kept for the next tensor of about their size.
//!
//! The system's allocator hands such memory back to the kernel, and each page then faults again when it
//! is next written. That can take several times as long as the operation that writes it.

use std::sync::{LazyLock, Mutex};

/// Smaller allocations are reused by the allocator itself, and larger ones get huge pages.
const SIZES: std::ops::RangeInclusive<usize> = 64 << 10..=(16 << 20) + 4096;
const MOST_BLOCKS: usize = 128;

/// The bound on all that is kept. `TENSOR_KEPT_BYTES` sets it.
static MOST_BYTES: LazyLock<usize> = LazyLock::new(|| {
    let setting = std::env::var("TENSOR_KEPT_BYTES").ok();
    setting
        .and_then(|text| text.trim().parse().ok())
        .unwrap_or(64 << 20)
});

/// Allocations with their sizes, the oldest first. Dropping one frees it. No call waits for the lock, so
/// threads never queue here, and a forked child cannot hang.
pub(super) struct Spare<A>(Mutex<[Option<(A, usize)>; MOST_BLOCKS]>);

impl<A> Spare<A> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new([const { None }; MOST_BLOCKS]))
    }

    /// The latest of at least `size` bytes and at most an eighth more.
    #[inline]
    pub(super) fn take(&self, size: usize) -> Option<(A, usize)> {
        let mut kept = SIZES.contains(&size).then(|| self.0.try_lock().ok())??;
        let fits = |block: &Option<(A, usize)>| {
            block
                .as_ref()
                .is_some_and(|block| (size..=size + size / 8).contains(&block.1))
        };
        let at = kept.iter().rposition(fits)?;
        kept[..=at].rotate_right(1);
        kept[0].take()
    }

    /// Keeps or frees an allocation, and frees the oldest to stay within the bounds.
    #[inline]
    pub(super) fn give(&self, allocation: A, size: usize) {
        if SIZES.contains(&size)
            && let Ok(mut kept) = self.0.try_lock()
        {
            kept[0] = Some((allocation, size));
            kept.rotate_left(1);
            let mut total = 0;
            for block in kept.iter_mut().rev() {
                total += block.as_ref().map_or(0, |block| block.1);
                block.take_if(|_| total > *MOST_BYTES);
            }
        }
    }

    /// Frees all.
    pub(super) fn clear(&self) {
        if let Ok(mut kept) = self.0.try_lock() {
            kept.fill_with(|| None);
        }
    }
}
