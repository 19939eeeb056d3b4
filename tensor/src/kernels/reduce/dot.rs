//! The sum of products.

use super::line::{Pairs, STAGE};
use super::{PIECE, middle, sum_of_products};
use crate::kernels::dispatch;
use crate::kernels::folds::Sum;
use crate::kernels::matrix::Line;
use crate::kernels::parallel;
use crate::kernels::vector::{CHAINS, Native, Vector, sum_of_chains};
use crate::scalar::{Arithmetic, Number, Scalar, cast, cast_slice, is_finite};
use pulp::{Simd, WithSimd};
use std::mem::MaybeUninit;

/// The dot product of two lines of one length, in the wide type.
#[inline]
pub(crate) fn dot<T: Number>(a: Line<'_, T>, b: Line<'_, T>) -> T::Wide {
    let sum = match (a.as_slice(), b.as_slice()) {
        (Some(a), Some(b)) if a.len() <= STRETCH => dispatch::dot(Short(a, b)),
        _ => long(a, b),
    };
    if const { T::TYPE.is_float() } && !is_finite(sum) {
        return carefully(a, b);
    }
    sum
}

/// A step may have overflowed though the result fits.
#[cold]
#[inline(never)]
fn carefully<T: Number>(a: Line<'_, T>, b: Line<'_, T>) -> T::Wide {
    cast(sum_of_products(
        a.iter().map(cast).zip(b.iter().map(cast)),
        1.0,
    ))
}

/// The most adjacent products that are added in one run.
const STRETCH: usize = 4096;

#[inline(never)]
fn long<T: Number>(a: Line<'_, T>, b: Line<'_, T>) -> T::Wide {
    let len = a.len();
    if len <= PIECE {
        return piece(a, b);
    }
    let middle = middle(len);
    let (left, right) = parallel::join(
        len.saturating_mul(2 * size_of::<T>()),
        || long(a.part(0, middle), b.part(0, middle)),
        || long(a.part(middle, len), b.part(middle, len)),
    );
    Arithmetic::plus(left, right)
}

fn piece<T: Number>(a: Line<'_, T>, b: Line<'_, T>) -> T::Wide {
    let step = if a.as_slice().and(b.as_slice()).is_some() {
        STRETCH
    } else {
        STAGE
    };
    let [mut left, mut right] = [[MaybeUninit::uninit(); STAGE]; 2];
    let mut pairs = Pairs::<T, Sum>::new();
    for start in (0..a.len()).step_by(step) {
        let (a, b) = (a.part(start, step), b.part(start, step));
        pairs.push(dispatch::dot(Short(
            a.gather(&mut left),
            b.gather(&mut right),
        )));
    }
    pairs.finish()
}

struct Short<'a, T>(&'a [T], &'a [T]);

impl<T: Number> WithSimd for Short<'_, T> {
    type Output = T::Wide;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> T::Wide {
        let Self(a, b) = self;
        if let (Some(a), Some(b)) = (cast_slice(a), cast_slice(b)) {
            return cast(in_stretches::<f32, S>(simd, a, b));
        }
        if let (Some(a), Some(b)) = (cast_slice(a), cast_slice(b)) {
            return cast(in_stretches::<f64, S>(simd, a, b));
        }
        let mut lanes = [T::Wide::ZERO; 32];
        for (a, b) in a.chunks(lanes.len()).zip(b.chunks(32)) {
            for ((sum, &x), &y) in lanes.iter_mut().zip(a).zip(b) {
                *sum = Arithmetic::plus(*sum, Arithmetic::times(cast(x), cast(y)));
            }
        }
        lanes.into_iter().fold(Scalar::ZERO, Arithmetic::plus)
    }
}

/// Narrow levels have fewer accumulators, so they restart them sooner to stay as accurate.
#[inline(always)]
fn in_stretches<T: Native, S: Simd>(simd: S, a: &[T], b: &[T]) -> T {
    // Sixty-four additions for each accumulator.
    let stretch = 512 * S::F32_LANES;
    if stretch >= STRETCH {
        return on_vectors(simd, a, b);
    }
    let mut total = T::ZERO;
    for (a, b) in a.chunks(stretch).zip(b.chunks(stretch)) {
        total = T::plus(total, on_vectors(simd, a, b));
    }
    total
}

#[inline(always)]
fn on_vectors<T: Native, S: Simd>(simd: S, a: &[T], b: &[T]) -> T {
    let (width, b) = (T::Vector::<S>::WIDTH, &b[..a.len()]);
    let mut sums = [T::Vector::<S>::splat(simd, T::ZERO); CHAINS];
    let blocks = [a, b].map(|values| values.chunks_exact(CHAINS * width));
    let [a, b] = [0, 1].map(|i| blocks[i].remainder().chunks_exact(width));
    let mut tail = T::ZERO;
    for (&x, &y) in a.remainder().iter().zip(b.remainder()) {
        tail = T::plus(tail, T::times(x, y));
    }
    for (a, b) in a.zip(b) {
        sums[0] = T::Vector::<S>::load(simd, a, 0).mul_add(Vector::load(simd, b, 0), sums[0]);
    }
    let [a, b] = blocks;
    for (a, b) in a.zip(b) {
        for (i, sum) in sums.iter_mut().enumerate() {
            *sum = T::Vector::<S>::load(simd, a, i).mul_add(Vector::load(simd, b, i), *sum);
        }
    }
    T::plus(sum_of_chains(sums).reduce_sum(), tail)
}
