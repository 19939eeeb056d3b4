//! Computes again the results that are not finite only because a step on the way overflowed.
#![allow(unsafe_code)]

use super::careful::{ScaledMoments, sum_of_products};
use super::{fold_all, fold_dense};
use crate::kernels::folds::{LargestFinite, Sum};
use crate::kernels::walk::Walk;
use crate::scalar::{Number, Scalar, ScalarType, cast, is_finite, with_float};
use std::slice;

/// A reduction whose steps can overflow though its result fits.
#[derive(Clone, Copy)]
pub(crate) enum Statistic {
    Sum,
    Mean,
    Variance,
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

/// The largest magnitude among the finite cells of `walk`.
///
/// # Safety
/// Each offset of `walk` from `first` must be readable.
pub(in crate::kernels) unsafe fn largest_finite<T: Number>(first: *const T, walk: Walk<1>) -> f64 {
    // SAFETY: the caller vouches for the cells of the walk.
    cast(unsafe { fold_all::<T, LargestFinite>(first, walk) })
}

/// Corrects `results`, which has the `statistic` of the `lane` at each offset of `kept`.
///
/// # Safety
/// Each offset of `lane` must be readable from each offset of `kept` from `first`.
#[inline]
pub(crate) unsafe fn mend_overflow<T: Number>(
    statistic: Statistic,
    results: &mut [T],
    first: *const T,
    kept: &Walk<1>,
    lane: &Walk<1>,
) {
    assert_eq!(results.len(), kept.len());
    if may_have_overflowed(results) {
        let (results, first) = (results.as_mut_ptr().cast(), first.cast());
        // SAFETY: both pointers are to `T`, and there is a result for each offset of `kept`.
        unsafe { mend_any(T::TYPE, statistic, results, first, kept, lane) }
    }
}

/// Not generic, so that it is compiled once, in this crate.
///
/// # Safety
/// As for [`mend_overflow`], with pointers to values of the type `scalar`.
#[cold]
#[inline(never)]
unsafe fn mend_any(
    scalar: ScalarType,
    statistic: Statistic,
    results: *mut u8,
    first: *const u8,
    kept: &Walk<1>,
    lane: &Walk<1>,
) {
    // SAFETY: `T` is the type behind both pointers, and `results` came from a slice of this length.
    with_float!(scalar, T => unsafe {
        let results = slice::from_raw_parts_mut(results.cast::<T>(), kept.len());
        mend(statistic, results, first.cast(), kept, lane);
    }, else ());
}

/// # Safety
/// As for [`mend_overflow`].
unsafe fn mend<T: Number>(
    statistic: Statistic,
    results: &mut [T],
    first: *const T,
    kept: &Walk<1>,
    lane: &Walk<1>,
) {
    let (mut all, count) = (*kept, lane.len());
    lane.axes().iter().for_each(|&axis| all.push(axis));
    // Far more often a NaN or an infinity was among the values, and a fast pass shows that.
    // SAFETY: `all` visits each lane.
    let largest = unsafe { largest_finite(first, all) };
    let largest_term = match statistic {
        Statistic::Sum | Statistic::Mean => largest,
        Statistic::Variance => 4.0 * largest * largest,
    };
    if !can_overflow::<T>(largest_term, count) {
        return;
    }
    for (result, [start]) in results.iter_mut().zip(kept.offsets()) {
        if is_finite(*result) {
            continue;
        }
        // SAFETY: this is a cell of the lane at `start`.
        let values = lane
            .offsets()
            .map(|[at]| cast(unsafe { *first.offset(start + at) }));
        let terms = values.clone().map(|x| (x, f64::ONE));
        *result = cast(match statistic {
            Statistic::Sum => sum_of_products(terms, 1.0),
            Statistic::Mean => sum_of_products(terms, count as f64),
            Statistic::Variance => ScaledMoments::of(values).map_or(f64::NAN, |m| m.variance()),
        });
    }
}
