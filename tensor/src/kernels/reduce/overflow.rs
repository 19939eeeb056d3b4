//! Computes again the results that are not finite only because a step on the way overflowed.

use super::careful::{ScaledMoments, sum_of_products};
use super::{fold_all, fold_dense};
use crate::kernels::DynView;
use crate::kernels::folds::{LargestFinite, Sum};
use crate::scalar::{Number, Scalar, ScalarType, cast, is_finite, with_float};
use std::any::Any;

/// A reduction whose steps can overflow though its result fits.
#[derive(Clone, Copy)]
pub(crate) enum Statistic {
    Sum,
    Mean,
    Variance,
    Deviation,
}

/// Whether some of `values` may not be finite. It can err only towards `true`.
#[inline]
pub(in crate::kernels) fn may_have_overflowed<T: Number>(values: &[T]) -> bool {
    if const { T::TYPE.is_float() } {
        !is_finite(fold_dense::<T, Sum>(values))
    } else {
        false
    }
}

/// Whether a sum of `count` terms, none above `largest`, can overflow the type that `T` adds in.
pub(in crate::kernels) fn can_overflow<T: Number>(largest: f64, count: usize) -> bool {
    // Rounding errors cannot double a sum.
    !is_finite::<T::Wide>(cast(2.0 * largest * count as f64))
}

/// The largest magnitude among the finite cells.
pub(in crate::kernels) fn largest_finite<T: Number>(view: &DynView<'_, T>) -> f64 {
    cast(fold_all::<T, LargestFinite>(view))
}

/// Corrects `results`, which has the `statistic` of each lane along `axis`, or of the whole view.
#[inline]
pub(crate) fn mend_overflow<T: Number>(
    statistic: Statistic,
    results: &mut [T],
    view: &DynView<'_, T>,
    axis: Option<usize>,
) {
    if may_have_overflowed(results)
        && let Some(mend) = mend_for(T::TYPE).downcast_ref::<Mend<T>>()
    {
        mend(statistic, results, view, axis);
    }
}

type Mend<T> = fn(Statistic, &mut [T], &DynView<'_, T>, Option<usize>);

/// The [`Mend`] of a float. This is not generic, so that they are compiled once, in this crate.
#[cold]
#[inline(never)]
fn mend_for(scalar: ScalarType) -> &'static dyn Any {
    with_float!(scalar, T => &const { mend::<T> as Mend<T> }, else &())
}

fn mend<T: Number>(
    statistic: Statistic,
    results: &mut [T],
    view: &DynView<'_, T>,
    axis: Option<usize>,
) {
    // Far more often a NaN or an infinity was among the values, and a fast pass shows that.
    let (largest, count) = (
        largest_finite(view),
        axis.map_or(view.len(), |axis| view.sizes()[axis]),
    );
    let largest_term = match statistic {
        Statistic::Sum | Statistic::Mean => largest,
        Statistic::Variance | Statistic::Deviation => 4.0 * largest * largest,
    };
    if !can_overflow::<T>(largest_term, count) {
        return;
    }
    let mut lanes = axis.map(|axis| view.lanes(axis));
    assert_eq!(
        results.len(),
        lanes.as_ref().map_or(1, ExactSizeIterator::len)
    );
    for result in results {
        let lane = lanes.as_mut().and_then(Iterator::next);
        if is_finite(*result) {
            continue;
        }
        let values = lane.map_or(*view, |lane| lane.erased()).values().map(cast);
        let terms = values.clone().map(|x| (x, f64::ONE));
        *result = cast(match statistic {
            Statistic::Sum => sum_of_products(terms, 1.0),
            Statistic::Mean => sum_of_products(terms, count as f64),
            Statistic::Variance => ScaledMoments::of(values).map_or(f64::NAN, |m| m.variance()),
            Statistic::Deviation => ScaledMoments::of(values).map_or(f64::NAN, |m| m.deviation()),
        });
    }
}
