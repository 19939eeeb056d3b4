//! Spreads large work over rayon's threads. Without the `rayon` feature it all runs inline.
//!
//! A `cost` is the bytes that the work streams through, or as many as would take equally long. How
//! work is split depends on the threads, so only work whose result does not may be split.
#![allow(unsafe_code)]

use super::walk::Walk;
use std::ops::Range;

/// About 50 µs of streaming, which is several times what waking a thread takes.
const LEAST_COST: usize = 2 << 20;

/// Whether work of this cost gains from more threads. Small work never starts the pool.
#[inline(always)]
pub(crate) fn is_worth(cost: usize) -> bool {
    cfg!(feature = "rayon") && cost >= LEAST_COST && threads() > 1
}

fn threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Runs both, at once if their total `cost` is worth it.
#[inline]
pub(crate) fn join<A: Send, B: Send>(
    cost: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth(cost) {
        #[cfg(feature = "rayon")]
        return rayon::join(at_this_level(a), at_this_level(b));
    }
    (a(), b())
}

/// Unit tests force a SIMD level for one thread, which the work has to take along.
#[cfg(feature = "rayon")]
fn at_this_level<R>(work: impl FnOnce() -> R + Send) -> impl FnOnce() -> R + Send {
    #[cfg(test)]
    let work = {
        use super::testing::FORCED_LEVEL;
        let level = FORCED_LEVEL.get();
        move || {
            let before = FORCED_LEVEL.replace(level);
            (work(), FORCED_LEVEL.set(before)).0
        }
    };
    work
}

/// Calls `f` on ranges that together are `0..count`, whose total cost is `cost`.
#[inline]
pub(crate) fn for_each(count: usize, cost: usize, f: impl Fn(Range<usize>) + Sync) {
    if is_worth(cost) {
        // A few pieces for each thread even out the load, and more would only cost.
        halve(0..count, cost, 4 * threads(), &f);
    } else {
        f(0..count);
    }
}

/// Calls `f` on parts of `values` that are whole multiples of `unit` long, each with its start.
#[inline]
pub(crate) fn for_each_chunk_mut<T: Send>(
    values: &mut [T],
    unit: usize,
    cost: usize,
    f: impl Fn(usize, &mut [T]) + Sync,
) {
    assert_eq!(values.len() % unit, 0);
    // SAFETY: the ranges of `for_each` do not overlap, so each thread has values of its own.
    let first = unsafe { Shared::new(values.as_mut_ptr()) };
    for_each(values.len() / unit, cost, |units| {
        let (start, len) = (units.start * unit, units.len() * unit);
        // SAFETY: these units lie within `values`, which is borrowed for the whole call.
        f(start, unsafe {
            std::slice::from_raw_parts_mut(first.get().add(start), len)
        });
    });
}

fn halve(range: Range<usize>, cost: usize, pieces: usize, f: &(dyn Fn(Range<usize>) + Sync)) {
    if range.len() < 2 || pieces < 2 || !is_worth(cost) {
        return f(range);
    }
    // Long ranges are cut on a multiple of 64, which keeps vectors aligned and cache lines apart.
    let half = range.len() / 2;
    let mid = range.start + if half >= 1024 { half & !63 } else { half };
    let run = |range| halve(range, cost / 2, pieces / 2, f);
    join(cost, || run(range.start..mid), || run(mid..range.end));
}

/// Calls `f` on parts of `walk`, each with the offsets of its first cell.
pub(crate) fn for_each_part<const N: usize>(
    walk: &Walk<N>,
    cost: usize,
    f: &(dyn Fn(&Walk<N>, [isize; N]) + Sync),
) {
    // The outermost axis that is long enough to share out evenly, or else the longest.
    let axes = walk.axes().iter().enumerate().rev();
    let Some((axis, &(len, strides))) = axes.max_by_key(|(_, (len, _))| (*len).min(16)) else {
        return f(walk, [0; N]);
    };
    for_each(len, cost, |range| {
        f(
            &walk.shortened(axis, range.len()),
            strides.map(|stride| stride * range.start as isize),
        );
    });
}

/// Pointers that the threads of one operation share.
#[derive(Clone, Copy)]
pub(crate) struct Shared<P>(P);

// SAFETY: the promise made to `new`.
unsafe impl<P> Send for Shared<P> {}
// SAFETY: the promise made to `new`.
unsafe impl<P> Sync for Shared<P> {}

impl<P: Copy> Shared<P> {
    /// # Safety
    /// No thread may write through `pointers` what another reads or writes.
    #[inline(always)]
    pub(crate) unsafe fn new(pointers: P) -> Self {
        Self(pointers)
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> P {
        self.0
    }
}
