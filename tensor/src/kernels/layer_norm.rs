//! Layer normalisation along the middle axis of dense values of shape `[_, len, inner]`.

use super::dispatch::{self, Loop};
use super::folds::{Moments, Variance};
use super::reduce::{ScaledMoments, fold_axis};
use super::{DynView, parallel, uninit};
use crate::scalar::{Float, Precision, cast, is_nan, same_type};

/// So many values stay in a cache from the pass that measures them to the pass that scales them.
const GROUP: usize = 4096;

/// Replaces each value by `(x - mean) / √(var + epsilon)`. They must be `f32` or `f64`.
#[inline]
pub(crate) fn layer_norm<T: Float>(values: &mut [T], len: usize, inner: usize, epsilon: f64) {
    type Kernel<T> = fn(&mut [T], usize, usize, f64);
    let kernel: Kernel<T> = match T::TYPE.precision() {
        Precision::Single => same_type::<Kernel<f32>, _>(single),
        Precision::Double => same_type::<Kernel<f64>, _>(double),
        Precision::Half | Precision::Exact => unreachable!("16-bit floats are widened first"),
    };
    kernel(values, len, inner, epsilon);
}

// Not generic, so that they are compiled once, in this crate.
fn single(values: &mut [f32], len: usize, inner: usize, epsilon: f64) {
    in_groups(values, len, inner, epsilon);
}

fn double(values: &mut [f64], len: usize, inner: usize, epsilon: f64) {
    in_groups(values, len, inner, epsilon);
}

/// Below this, a variance may have lost digits to squares that underflowed.
pub(super) fn smallest_variance<T: Float>() -> f64 {
    match T::TYPE.precision() {
        Precision::Double => f64::MIN_POSITIVE / f64::EPSILON,
        _ => (f32::MIN_POSITIVE / f32::EPSILON).into(),
    }
}

fn in_groups<T: Float>(values: &mut [T], len: usize, inner: usize, epsilon: f64) {
    let smallest = smallest_variance::<T>();
    if values.is_empty() {
        return;
    }
    let (plane, cost) = (len * inner, 4 * size_of_val(values));
    parallel::for_each_chunk_mut(values, plane, cost, |_, values| {
        let mut scalings = Vec::new();
        for group in values.chunks_mut(plane * (GROUP / plane).max(1)) {
            let planes = DynView::from_slice(group, &[group.len() / plane, len, inner]);
            uninit::refill(&mut scalings, group.len() / len, |output| {
                let scaling = move |moments| Scaling::<T>::new(moments, epsilon, smallest);
                fold_axis::<T, Variance, _>(output, &planes, 1, scaling)
            });
            for (lane, scaling) in scalings.iter_mut().enumerate() {
                if is_nan(scaling.factor) {
                    let plane = &mut group[lane / inner * plane..][..plane];
                    carefully(&mut plane[lane % inner..], inner, epsilon);
                    *scaling = Scaling::IDENTITY;
                }
            }
            dispatch::layer_norm(Scale {
                group,
                scalings: &scalings,
                len,
                inner,
            });
        }
    });
}

/// What to do to one lane. The mean is `centre + offset`, to twice the digits of `T`.
#[derive(Clone, Copy)]
pub(super) struct Scaling<T> {
    pub(super) centre: T,
    pub(super) offset: T,
    /// NaN if the variance is out of the range in which it can be trusted.
    pub(super) factor: T,
}

impl<T: Float> Scaling<T> {
    pub(super) const IDENTITY: Self = Self {
        centre: T::ZERO,
        offset: T::ZERO,
        factor: T::ONE,
    };

    #[inline(always)]
    pub(super) fn new(moments: Moments, epsilon: f64, smallest: f64) -> Self {
        let ([centre, offset], variance) = (moments.mean(), moments.variance() + epsilon);
        let is_trusted = (smallest <= variance) & (variance <= 1.0 / smallest);
        Self {
            centre,
            offset,
            factor: cast(if is_trusted {
                variance.sqrt().recip()
            } else {
                f64::NAN
            }),
        }
    }

    #[inline(always)]
    pub(super) fn of(self, x: T) -> T {
        (x - self.centre - self.offset) * self.factor
    }
}

/// Normalises every `step`th of `values`, whatever their magnitude.
#[cold]
pub(super) fn carefully<T: Float>(values: &mut [T], step: usize, epsilon: f64) {
    let moments = ScaledMoments::of(values.iter().step_by(step).map(|&x| cast(x)));
    let standardise = moments.map(|moments| moments.standardiser(epsilon));
    for x in values.iter_mut().step_by(step) {
        *x = cast(standardise.as_ref().map_or(f64::NAN, |f| f(cast(*x))));
    }
}

struct Scale<'a, T> {
    group: &'a mut [T],
    scalings: &'a [Scaling<T>],
    len: usize,
    inner: usize,
}

impl<T: Float> Loop for Scale<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let planes = self.group.chunks_exact_mut(self.len * self.inner);
        for (plane, scalings) in planes.zip(self.scalings.chunks_exact(self.inner)) {
            if let [scaling] = *scalings {
                for x in plane {
                    *x = scaling.of(*x);
                }
                continue;
            }
            for row in plane.chunks_exact_mut(self.inner) {
                for (x, scaling) in row.iter_mut().zip(scalings) {
                    *x = scaling.of(*x);
                }
            }
        }
    }
}
