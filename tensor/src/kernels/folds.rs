//! What each reduction computes. `reduce` decides the order in which values are met.

use super::lanes::{Lanes, Native};
use crate::scalar::{Arithmetic, Number, Scalar, cast, cast_slice, is_nan};
use pulp::Simd;

/// An associative way to combine values of `T`.
pub(crate) trait Fold<T: Scalar> {
    /// The result for some stretch of the values.
    type Partial: Copy;
    /// The result for no values.
    const EMPTY: Self::Partial;

    /// The result for the one value `x`, which is number `index` of all.
    fn lift(x: T, index: usize) -> Self::Partial;

    /// The result for two stretches, one after the other.
    fn combine(earlier: Self::Partial, later: Self::Partial) -> Self::Partial;

    /// The result for the same stretch, if its values were numbered from `first`.
    #[inline(always)]
    fn renumber(partial: Self::Partial, _first: usize) -> Self::Partial {
        partial
    }

    /// The result for `values`, numbered from zero.
    #[inline(always)]
    fn run<S: Simd>(_: S, values: &[T]) -> Self::Partial {
        one_by_one::<T, Self>(values)
    }
}

#[inline(always)]
fn one_by_one<T: Scalar, F: Fold<T> + ?Sized>(values: &[T]) -> F::Partial {
    let mut partial = F::EMPTY;
    for (i, &x) in values.iter().enumerate() {
        partial = F::combine(partial, F::lift(x, i));
    }
    partial
}

/// Calls a kernel on explicit lanes for the native floats, whose loops the compiler may not reorder.
macro_rules! on_lanes {
    ($kernel:ident($simd:ident, $values:ident) else $otherwise:expr) => {
        match (cast_slice::<_, f32>($values), cast_slice::<_, f64>($values)) {
            (Some(values), _) => cast($kernel::<f32, _>($simd, values)),
            (_, Some(values)) => cast($kernel::<f64, _>($simd, values)),
            _ => $otherwise,
        }
    };
}

/// Independent accumulators, enough to hide the latency of an addition.
const CHAINS: usize = 8;

/// The sum, in the wide type.
pub(crate) struct Sum;

impl<T: Number> Fold<T> for Sum {
    type Partial = T::Wide;
    const EMPTY: T::Wide = T::Wide::ZERO;

    #[inline(always)]
    fn lift(x: T, _: usize) -> T::Wide {
        cast(x)
    }
    #[inline(always)]
    fn combine(earlier: T::Wide, later: T::Wide) -> T::Wide {
        Arithmetic::plus(earlier, later)
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> T::Wide {
        on_lanes!(sum(simd, values) else one_by_one::<T, Self>(values))
    }
}

#[inline(always)]
fn sum<T: Native, S: Simd>(simd: S, values: &[T]) -> T {
    let width = T::Lanes::<S>::WIDTH;
    let mut total = T::Lanes::<S>::splat(simd, T::ZERO);
    let blocks = values.chunks_exact(CHAINS * width);
    let vectors = blocks.remainder().chunks_exact(width);
    let tail = vectors.remainder();
    if blocks.len() > 0 {
        let mut s = [total; CHAINS];
        for block in blocks {
            for (i, s) in s.iter_mut().enumerate() {
                *s = s.add(Lanes::load(simd, block, i));
            }
        }
        total = s[0]
            .add(s[1])
            .add(s[2].add(s[3]))
            .add(s[4].add(s[5]).add(s[6].add(s[7])));
    }
    for vector in vectors {
        total = total.add(Lanes::load(simd, vector, 0));
    }
    T::plus(total.reduce_sum(), cast(one_by_one::<T, Sum>(tail)))
}

/// The greatest value, or a NaN if there is one.
pub(crate) struct Max;

impl<T: Number> Fold<T> for Max {
    type Partial = T;
    const EMPTY: T = T::LOWEST;

    #[inline(always)]
    fn lift(x: T, _: usize) -> T {
        x
    }
    #[inline(always)]
    fn combine(earlier: T, later: T) -> T {
        if (later > earlier) | is_nan(later) {
            later
        } else {
            earlier
        }
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> T {
        on_lanes!(max(simd, values) else one_by_one::<T, Self>(values))
    }
}

#[inline(always)]
fn max<T: Native, S: Simd>(simd: S, values: &[T]) -> T {
    let width = T::Lanes::<S>::WIDTH;
    let Some(last) = values.len().checked_sub(width) else {
        return one_by_one::<T, Max>(values);
    };
    // Meeting a value twice does no harm, so the last vector covers the tail.
    let last = T::Lanes::<S>::load(simd, &values[last..], 0);
    let mut best = [last; CHAINS / 2];
    let mut nans = [T::Lanes::<S>::splat(simd, T::ZERO).or_nan_of(last); CHAINS / 2];
    let blocks = values.chunks_exact(best.len() * width);
    for vector in blocks.remainder().chunks_exact(width) {
        let x = Lanes::load(simd, vector, 0);
        (best[0], nans[0]) = (best[0].max(x), nans[0].or_nan_of(x));
    }
    for block in blocks {
        for i in 0..best.len() {
            let x = Lanes::load(simd, block, i);
            (best[i], nans[i]) = (best[i].max(x), nans[i].or_nan_of(x));
        }
    }
    let nan = nans[0].add(nans[1]).add(nans[2].add(nans[3])).reduce_sum();
    let best = best[0].max(best[1]).max(best[2].max(best[3])).reduce_max();
    if is_nan(nan) { nan } else { best }
}

/// The greatest value and its first index, or the first NaN and its index.
pub(crate) struct ArgMax;

impl<T: Number> Fold<T> for ArgMax {
    type Partial = (T, usize);
    const EMPTY: (T, usize) = (T::LOWEST, 0);

    #[inline(always)]
    fn lift(x: T, index: usize) -> (T, usize) {
        (x, index)
    }
    #[inline(always)]
    fn combine(earlier: (T, usize), later: (T, usize)) -> (T, usize) {
        let wins = (later.0 > earlier.0) | (is_nan(later.0) & !is_nan(earlier.0));
        if wins { later } else { earlier }
    }
    #[inline(always)]
    fn renumber((x, index): (T, usize), first: usize) -> (T, usize) {
        (x, first + index)
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> (T, usize) {
        const GROUP: usize = 32;
        let best = Max::run(simd, values);
        let is_best = |x: T| (x == best) | is_nan(x);
        let mut skipped = 0;
        for group in values.as_chunks::<GROUP>().0 {
            // No early exit, so that the test of a group vectorises.
            let mut found = false;
            for &x in group {
                found |= is_best(x);
            }
            if found {
                break;
            }
            skipped += GROUP;
        }
        let rest = values[skipped..].iter().position(|&x| is_best(x));
        (best, skipped + rest.unwrap_or(0))
    }
}

/// How many values are `true`.
pub(crate) struct CountTrue;

impl Fold<bool> for CountTrue {
    type Partial = usize;
    const EMPTY: usize = 0;

    #[inline(always)]
    fn lift(x: bool, _: usize) -> usize {
        x.into()
    }
    #[inline(always)]
    fn combine(earlier: usize, later: usize) -> usize {
        earlier + later
    }
}
