//! The greatest and the least value, and where they are. A NaN beats any number.

use super::{Fold, any_order, one_by_one};
use crate::kernels::matrix::Matrix;
use crate::kernels::vector::{CHAINS, Native, Vector, sum_of_chains};
use crate::scalar::{Arithmetic, Number, Scalar, cast, cast_slice, is_nan};
use pulp::Simd;

pub(crate) type Max = Extreme<true>;
pub(crate) type Min = Extreme<false>;
pub(crate) type ArgMax = Place<true>;
pub(crate) type ArgMin = Place<false>;

/// The value that beats no other.
#[inline(always)]
fn worst<T: Number>(greatest: bool) -> T {
    if greatest {
        T::LOWEST
    } else {
        cast(f64::INFINITY)
    }
}

#[inline(always)]
fn beats<T: Number>(greatest: bool, x: T, best: T) -> bool {
    let further = if greatest { x > best } else { x < best };
    further | (is_nan(x) & !is_nan(best))
}

/// The greatest or the least value.
pub(crate) struct Extreme<const GREATEST: bool>;

impl<T: Number, const GREATEST: bool> Fold<T> for Extreme<GREATEST> {
    type Partial = T;

    #[inline(always)]
    fn empty() -> T {
        worst(GREATEST)
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> T {
        x
    }
    #[inline(always)]
    fn combine(a: T, b: T) -> T {
        let further = if GREATEST { b > a } else { b < a };
        if further | is_nan(b) { b } else { a }
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> T {
        on_vectors!(extreme(simd, values, GREATEST) else any_order::<T, Self>(values))
    }
}

/// The largest magnitude among the finite values.
pub(crate) struct LargestFinite;

impl<T: Number> Fold<T> for LargestFinite {
    type Partial = T::Wide;

    #[inline(always)]
    fn empty() -> T::Wide {
        Scalar::ZERO
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> T::Wide {
        let size: T::Wide = Arithmetic::magnitude(cast(x));
        if size < cast(f64::INFINITY) {
            size
        } else {
            Scalar::ZERO
        }
    }
    #[inline(always)]
    fn combine(a: T::Wide, b: T::Wide) -> T::Wide {
        if b > a { b } else { a }
    }
}

#[inline(always)]
fn better<V: Vector>(greatest: bool, a: V, b: V) -> V {
    if greatest { a.max(b) } else { a.min(b) }
}

#[inline(always)]
fn extreme<T: Native, S: Simd>(simd: S, values: &[T], greatest: bool) -> T {
    let width = T::Vector::<S>::WIDTH;
    let Some(last) = values.len().checked_sub(width) else {
        return match greatest {
            true => one_by_one::<T, Max>(values),
            false => one_by_one::<T, Min>(values),
        };
    };
    // Meeting a value twice does no harm, so the last vector covers the tail.
    let last = T::Vector::<S>::load(simd, &values[last..], 0);
    // A sum is the cheapest way to notice a NaN: adders are idle, and comparers are not.
    let (mut best, mut sum) = (last, last);
    let blocks = values.chunks_exact(CHAINS * width);
    for vector in blocks.remainder().chunks_exact(width) {
        let x = Vector::load(simd, vector, 0);
        (best, sum) = (better(greatest, best, x), sum.add(x));
    }
    if blocks.len() > 0 {
        let (mut bests, mut sums) = ([best; 4], [sum; CHAINS]);
        for block in blocks {
            for (i, sum) in sums.iter_mut().enumerate() {
                let x = Vector::load(simd, block, i);
                (bests[i % 4], *sum) = (better(greatest, bests[i % 4], x), sum.add(x));
            }
        }
        let [a, b, c, d] = bests;
        best = better(greatest, better(greatest, a, b), better(greatest, c, d));
        sum = sum_of_chains(sums);
    }
    // Infinities of both signs also add up to NaN.
    if is_nan(sum.reduce_sum())
        && let Some(at) = first_nan(values)
    {
        return values[at];
    }
    if greatest {
        best.reduce_max()
    } else {
        best.reduce_min()
    }
}

#[cold]
#[inline(never)]
fn first_nan<T: Number>(values: &[T]) -> Option<usize> {
    position(values, is_nan)
}

#[inline(always)]
fn position<T: Copy>(values: &[T], is_it: impl Fn(T) -> bool) -> Option<usize> {
    let mut at = groups_without::<T, 64>(values, &is_it);
    at += groups_without::<T, 8>(&values[at..], &is_it);
    Some(at + values[at..].iter().position(|&x| is_it(x))?)
}

/// How many values lie in the leading groups that have no match.
#[inline(always)]
fn groups_without<T: Copy, const GROUP: usize>(values: &[T], is_it: &impl Fn(T) -> bool) -> usize {
    let mut skipped = 0;
    for group in values.as_chunks::<GROUP>().0 {
        // No early exit, so that the test of a group vectorises.
        let mut found = false;
        for &x in group {
            found |= is_it(x);
        }
        if found {
            break;
        }
        skipped += GROUP;
    }
    skipped
}

/// An [`Extreme`], with the lowest number that it has.
pub(crate) struct Place<const GREATEST: bool>;

impl<T: Number, const GREATEST: bool> Fold<T> for Place<GREATEST> {
    type Partial = (T, usize);
    const NUMBERED: bool = true;

    #[inline(always)]
    fn empty() -> (T, usize) {
        (worst(GREATEST), usize::MAX)
    }
    #[inline(always)]
    fn lift(x: T, index: usize) -> (T, usize) {
        (x, index)
    }
    #[inline(always)]
    fn combine(a: (T, usize), b: (T, usize)) -> (T, usize) {
        let (earlier, later) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        Self::absorb(earlier, later.0, later.1)
    }
    #[inline(always)]
    fn absorb((best, place): (T, usize), x: T, index: usize) -> (T, usize) {
        let wins = beats(GREATEST, x, best);
        (
            if wins { x } else { best },
            if wins { index } else { place },
        )
    }
    #[inline(always)]
    fn renumber((x, index): (T, usize), first: usize, step: usize) -> (T, usize) {
        (x, first + index * step)
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> (T, usize) {
        // Only the group that wins is read a second time.
        const GROUP: usize = 2048;
        let (mut best, mut start) = (worst(GREATEST), 0);
        for (i, group) in values.chunks(GROUP).enumerate() {
            let x = Extreme::<GREATEST>::run(simd, group);
            (best, start) = Self::absorb((best, start), x, i * GROUP);
        }
        let at = match is_nan(best) {
            true => first_nan(&values[start..]),
            false => position(&values[start..], |x| x == best),
        };
        at.map_or(Self::empty(), |at| (best, start + at))
    }
    #[inline(always)]
    fn run_columns(partials: &mut [(T, usize)], rows: Matrix<'_, T>) {
        // The loop vectorises only if values and places lie in arrays of their own.
        const WIDTH: usize = 256;
        let height = u32::try_from(rows.height()).expect("columns are folded in short stretches");
        for (i, partials) in partials.chunks_mut(WIDTH).enumerate() {
            let rows = rows.columns(i * WIDTH, partials.len());
            let (mut bests, mut places) = ([worst(GREATEST); WIDTH], [0; WIDTH]);
            for row in 0..height {
                let columns = bests.iter_mut().zip(&mut places);
                for ((best, place), &x) in columns.zip(rows.row_slice(row as usize)) {
                    let wins = beats(GREATEST, x, *best);
                    *best = if wins { x } else { *best };
                    *place = (*place).max(row * u32::from(wins));
                }
            }
            for ((partial, &best), &place) in partials.iter_mut().zip(&bests).zip(&places) {
                *partial = (best, place as usize);
            }
        }
    }
}
