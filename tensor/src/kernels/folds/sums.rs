//! Sums, in the wide type.

use super::{Fold, any_order, one_by_one};
use crate::kernels::vector::{CHAINS, Native, Vector, sum_of_chains};
use crate::scalar::{Arithmetic, Number, Scalar, cast, cast_slice, is_nan};
use pulp::Simd;
use std::marker::PhantomData;

pub(crate) struct Sum;

impl<T: Number> Fold<T> for Sum {
    type Partial = T::Wide;
    const ROUNDS: bool = T::TYPE.is_float();

    #[inline(always)]
    fn empty() -> T::Wide {
        T::Wide::ZERO
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> T::Wide {
        cast(x)
    }
    #[inline(always)]
    fn combine(a: T::Wide, b: T::Wide) -> T::Wide {
        Arithmetic::plus(a, b)
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> T::Wide {
        on_vectors!(sum(simd, values) else any_order::<T, Self>(values))
    }
}

#[inline(always)]
fn sum<T: Native, S: Simd>(simd: S, values: &[T]) -> T {
    let width = T::Vector::<S>::WIDTH;
    let mut total = T::Vector::<S>::splat(simd, T::ZERO);
    let blocks = values.chunks_exact(CHAINS * width);
    let vectors = blocks.remainder().chunks_exact(width);
    let tail = vectors.remainder();
    for vector in vectors {
        total = total.add(Vector::load(simd, vector, 0));
    }
    if blocks.len() > 0 {
        let mut sums = [T::Vector::<S>::splat(simd, T::ZERO); CHAINS];
        sums[0] = total;
        for block in blocks {
            for (i, sum) in sums.iter_mut().enumerate() {
                *sum = sum.add(Vector::load(simd, block, i));
            }
        }
        total = sum_of_chains(sums);
    }
    T::plus(total.reduce_sum(), cast(one_by_one::<T, Sum>(tail)))
}

/// The sum of the values, each cast to `U`.
pub(crate) struct SumAs<U>(PhantomData<U>);

impl<T: Scalar, U: Number> Fold<T> for SumAs<U> {
    type Partial = U::Wide;
    const ROUNDS: bool = U::TYPE.is_float();

    #[inline(always)]
    fn empty() -> U::Wide {
        U::Wide::ZERO
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> U::Wide {
        cast(cast::<T, U>(x))
    }
    #[inline(always)]
    fn combine(a: U::Wide, b: U::Wide) -> U::Wide {
        Arithmetic::plus(a, b)
    }
}

/// The sum and the count of the values that are not NaN.
pub(crate) struct SumOfNumbers;

impl<T: Scalar> Fold<T> for SumOfNumbers {
    type Partial = (f64, f64);
    const ROUNDS: bool = true;

    #[inline(always)]
    fn empty() -> (f64, f64) {
        (0.0, 0.0)
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> (f64, f64) {
        if is_nan(x) {
            (0.0, 0.0)
        } else {
            (cast(x), 1.0)
        }
    }
    #[inline(always)]
    fn combine(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
        (a.0 + b.0, a.1 + b.1)
    }
}
