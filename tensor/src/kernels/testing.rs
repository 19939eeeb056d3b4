//! What the kernels' tests share.

use super::SimdLevel;
use crate::scalar::{Scalar, cast};
use std::cell::Cell;

thread_local! {
    /// Overrides [`SimdLevel::current`]. It is only ever set to an available level.
    pub(super) static FORCED_LEVEL: Cell<Option<SimdLevel>> = const { Cell::new(None) };
}

/// Past four of the widest vectors of bytes, and past every unrolled loop.
pub(super) const LENGTHS: std::ops::Range<usize> = 0..300;

/// Runs `test` at each level that the processor has.
pub(crate) fn at_every_level(mut test: impl FnMut()) {
    for level in SimdLevel::available() {
        println!("at {level}");
        FORCED_LEVEL.set(Some(level));
        test();
    }
    FORCED_LEVEL.set(None);
}

/// Small whole numbers, whose sums and products are exact in any order.
pub(super) fn whole_numbers<T: Scalar>(len: usize, seed: u64) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| cast(rng.i32(-9..10))).collect()
}
