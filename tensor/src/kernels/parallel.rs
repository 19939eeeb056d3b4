//! Spreads large work over rayon's threads. Without the `rayon` feature it all runs inline.
//!
//! A `cost` is the bytes that the work streams through, or as many as would take equally long. How
//! work is split depends on the threads, so only work whose result does not may be split.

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
    if is_worth(cost) {
        halve_chunks((0, values), unit, cost, 4 * threads(), &f);
    } else {
        f(0, values);
    }
}

/// Where to cut `len` items. Long runs are cut on a multiple of 64, which keeps vectors aligned and
/// cache lines apart.
fn middle(len: usize) -> usize {
    if len >= 2048 {
        (len / 2) & !63
    } else {
        len / 2
    }
}

fn halve(range: Range<usize>, cost: usize, pieces: usize, f: &(dyn Fn(Range<usize>) + Sync)) {
    if range.len() < 2 || pieces < 2 || !is_worth(cost) {
        return f(range);
    }
    let mid = range.start + middle(range.len());
    let run = |range| halve(range, cost / 2, pieces / 2, f);
    join(cost, || run(range.start..mid), || run(mid..range.end));
}

fn halve_chunks<T: Send>(
    (start, values): (usize, &mut [T]),
    unit: usize,
    cost: usize,
    pieces: usize,
    f: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    if values.len() / unit < 2 || pieces < 2 || !is_worth(cost) {
        return f(start, values);
    }
    let mid = middle(values.len() / unit) * unit;
    let (left, right) = values.split_at_mut(mid);
    let run = |part| halve_chunks(part, unit, cost / 2, pieces / 2, f);
    join(cost, || run((start, left)), || run((start + mid, right)));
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
