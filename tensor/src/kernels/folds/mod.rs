//! What each reduction computes. `reduce` decides the order in which values are met.

/// Calls a kernel on explicit vectors for the native floats, whose loops the compiler may not reorder.
macro_rules! on_vectors {
    ($kernel:ident($simd:ident, $values:ident $(, $more:expr)*) else $otherwise:expr) => {
        match (cast_slice::<_, f32>($values), cast_slice::<_, f64>($values)) {
            (Some(values), _) => cast($kernel::<f32, _>($simd, values $(, $more)*)),
            (_, Some(values)) => cast($kernel::<f64, _>($simd, values $(, $more)*)),
            _ => $otherwise,
        }
    };
}

mod extremes;
mod moments;
mod products;
mod sums;
mod truth;

pub(crate) use extremes::{ArgMax, ArgMin, LargestFinite, Max, Min};
pub(crate) use moments::{Moments, Variance};
pub(crate) use products::{FloatProduct, Unbounded, WrappingProduct};
pub(crate) use sums::{Sum, SumAs, SumOfNumbers};
pub(crate) use truth::{All, Any, CountTrue};

use super::matrix::Matrix;
use crate::scalar::Scalar;
use pulp::Simd;

/// An associative and commutative way to combine values of `T`.
pub(crate) trait Fold<T: Scalar>: Sized + 'static {
    /// The result for some of the values.
    type Partial: Copy + Send + Sync;
    /// Whether results round, so that long runs must be cut short and combined in pairs.
    const ROUNDS: bool = false;
    /// Whether the result depends on the numbers that the values are given.
    const NUMBERED: bool = false;
    /// Whether starting and finishing a run costs more than a few vectors of values do.
    const SLOW_START: bool = false;

    /// The result for no values.
    fn empty() -> Self::Partial;

    /// The result for the one value `x`, which is number `index` of all.
    fn lift(x: T, index: usize) -> Self::Partial;

    /// The result for two sets of values together.
    fn combine(a: Self::Partial, b: Self::Partial) -> Self::Partial;

    /// Takes in `x`, whose number is above all those in `partial`, which is not empty.
    #[inline(always)]
    fn absorb(partial: Self::Partial, x: T, index: usize) -> Self::Partial {
        Self::combine(partial, Self::lift(x, index))
    }

    /// The result for the same values, if they were numbered from `first` in steps of `step`.
    #[inline(always)]
    fn renumber(partial: Self::Partial, _first: usize, _step: usize) -> Self::Partial {
        partial
    }

    /// The result for `values`, numbered from zero.
    #[inline(always)]
    fn run<S: Simd>(_: S, values: &[T]) -> Self::Partial {
        any_order::<T, Self>(values)
    }

    /// Sets each of `partials` to the result for its column, whose rows are numbered from zero.
    /// There is a row, and the rows are contiguous.
    #[inline(always)]
    fn run_columns(partials: &mut [Self::Partial], rows: Matrix<'_, T>) {
        for (partial, &x) in partials.iter_mut().zip(rows.row_slice(0)) {
            *partial = Self::lift(x, 0);
        }
        let mut row = 1;
        // Several rows at once save loads and stores of the partials.
        while row + 4 <= rows.height() {
            let early = rows.row_slice(row).iter().zip(rows.row_slice(row + 1));
            let late = rows.row_slice(row + 2).iter().zip(rows.row_slice(row + 3));
            for (partial, ((&a, &b), (&c, &d))) in partials.iter_mut().zip(early.zip(late)) {
                let half = Self::absorb(Self::absorb(*partial, a, row), b, row + 1);
                *partial = Self::absorb(Self::absorb(half, c, row + 2), d, row + 3);
            }
            row += 4;
        }
        for row in row..rows.height() {
            for (partial, &x) in partials.iter_mut().zip(rows.row_slice(row)) {
                *partial = Self::absorb(*partial, x, row);
            }
        }
    }
}

#[inline(always)]
fn one_by_one<T: Scalar, F: Fold<T>>(values: &[T]) -> F::Partial {
    let mut partial = F::empty();
    for (i, &x) in values.iter().enumerate() {
        partial = F::combine(partial, F::lift(x, i));
    }
    partial
}

/// A loop that vectorises, for a fold that ignores numbers. The compiler reorders integers by
/// itself, but floats only if the lanes are spelt out.
#[inline(always)]
fn any_order<T: Scalar, F: Fold<T>>(values: &[T]) -> F::Partial {
    const LANES: usize = 32;
    if !T::TYPE.is_float() || values.len() < LANES {
        return one_by_one::<T, F>(values);
    }
    let (blocks, tail) = values.as_chunks::<LANES>();
    let mut lanes = [F::empty(); LANES];
    for block in blocks {
        for (lane, &x) in lanes.iter_mut().zip(block) {
            *lane = F::combine(*lane, F::lift(x, 0));
        }
    }
    for half in [16, 8, 4, 2, 1] {
        for i in 0..half {
            lanes[i] = F::combine(lanes[i], lanes[i + half]);
        }
    }
    F::combine(lanes[0], one_by_one::<T, F>(tail))
}
