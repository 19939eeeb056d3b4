//! What the kernels' tests share.

use super::SimdLevel;
use super::uninit::{Slots, refill};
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

/// Panics unless each cell that `strides` reach from `first` is below `len`. It says whether they
/// surely repeat no cell.
pub(super) fn check_layout(len: usize, first: usize, sizes: &[usize], strides: &[isize]) -> bool {
    if sizes.contains(&0) {
        return true;
    }
    let mut axes: Vec<_> = sizes
        .iter()
        .zip(strides)
        .filter(|(size, _)| **size > 1)
        .collect();
    axes.sort_by_key(|(_, stride)| stride.abs());
    let (mut low, mut high, mut are_distinct) = (first as i128, first as i128, true);
    for (&size, &stride) in axes {
        are_distinct &= stride.unsigned_abs() as i128 > high - low;
        *if stride < 0 { &mut low } else { &mut high } += (size as i128 - 1) * stride as i128;
    }
    assert!(0 <= low && high < len as i128);
    are_distinct
}

/// The `len` values that `kernel` writes.
pub(super) fn filled<T>(len: usize, kernel: impl FnOnce(&mut Slots<T>) -> &mut [T]) -> Vec<T> {
    let mut values = Vec::new();
    refill(&mut values, len, kernel);
    values
}
