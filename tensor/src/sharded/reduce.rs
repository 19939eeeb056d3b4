//! Reductions. Each rank reduces its block, and all combine those results in the order of the ranks.

use super::split::{Lanes, Reduce, Reduced};
use super::team::Team;
use super::tensor::Sharded;
use crate::kernels::folds::{FloatProduct, Fold, Sum, Unbounded, Variance};
use crate::kernels::reduce::{fold_dense, sum_of_products};
use crate::ops::zip;
use crate::scalar::{Float, Number, Scalar, cast, is_finite};
use crate::shape::{self, Shape};
use crate::tensor::Tensor;
use std::any::type_name;

/// In this unit, no sum of floats overflows.
const UNIT: f64 = crate::scalar::power_of_two(64);

/// A number in a word, without loss.
fn to_word<T: Scalar>(x: T) -> u64 {
    if T::TYPE.is_float() {
        cast::<T, f64>(x).to_bits()
    } else {
        cast(x)
    }
}

fn from_word<T: Scalar>(word: u64) -> T {
    if T::TYPE.is_float() {
        cast(f64::from_bits(word))
    } else {
        cast(word)
    }
}

/// These are collective, and give the same bits on every rank. They treat NaN, no cells and overflow as
/// those of [`Tensor`] do. The last bits of a float depend on the number of ranks.
impl<T: Scalar, S: Shape, const A: isize> Sharded<T, S, A> {
    /// The sum of the cells.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.sum(), 15);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sum(&self) -> T
    where
        T: Number,
    {
        if const { T::TYPE.is_float() } {
            cast(self.float_sum("sum", 1))
        } else {
            self.of_each_rank("sum", Some(self.cells.sum())).sum()
        }
    }

    /// The product of the cells.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!((x + 1).prod(), 720);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn prod(&self) -> T
    where
        T: Number,
    {
        if const { !T::TYPE.is_float() } {
            return self.of_each_rank("prod", Some(self.cells.prod())).prod();
        }
        let own = fold_dense::<T, FloatProduct>(self.cells.as_slice());
        let all = self
            .gather_partials("prod", own.to_words())
            .into_iter()
            .map(Unbounded::from_words);
        cast(
            all.fold(
                <FloatProduct as Fold<T>>::empty(),
                <FloatProduct as Fold<T>>::combine,
            )
            .value(),
        )
    }

    /// The mean of the cells.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<f32, Shape![3], 0>::from_fn(team, |[i]| [1.0, 2.0, 6.0][i]).mean(), 3.0);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn mean(&self) -> T
    where
        T: Float,
    {
        cast(self.float_sum("mean", shape::count(self.shape.sizes().as_ref())))
    }

    /// The variance of the cells, as [`Tensor::var`] defines it.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<f32, Shape![3], 0>::from_fn(team, |[i]| [0.0, 3.0, 6.0][i]).var(), 6.0);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn var(&self) -> T
    where
        T: Float,
    {
        let own = fold_dense::<T, Variance>(self.cells.as_slice());
        let count = shape::count(self.shape.sizes().as_ref()) as f64;
        let weight = self.cells.len() as f64 / count;
        // If a step has overflowed, the careful forms may still fit.
        let (mut share, [mut centre, mut offset]) = (own.variance() * weight, own.mean::<f64>());
        if !share.is_finite() && !self.cells.is_empty() {
            share = cast::<T, f64>(self.cells.var()) * weight;
            (centre, offset) = (cast(self.cells.mean()), 0.0);
        }
        let all = self.gather_partials("var", [weight, centre, offset, share].map(f64::to_bits));
        let all: Vec<_> = all
            .into_iter()
            .map(|words| words.map(f64::from_bits))
            .filter(|[weight, ..]| *weight > 0.0)
            .collect();
        // Distances from one rank's mean keep the digits in which close means differ.
        let Some(&[_, first, ..]) = all.first() else {
            return cast(f64::NAN);
        };
        let distance = |[_, centre, offset, _]: &[f64; 4]| centre - first + offset;
        let is_beyond = |rank: &[f64; 4]| distance(rank).is_infinite();
        if all.as_flattened().iter().all(|x| !x.is_nan()) && all.iter().any(is_beyond) {
            return cast(f64::INFINITY);
        }
        let mean: f64 = all.iter().map(|rank| rank[0] * distance(rank)).sum();
        cast(
            all.iter()
                .map(|rank| rank[3] + rank[0] * (distance(rank) - mean) * (distance(rank) - mean))
                .sum::<f64>(),
        )
    }

    /// The greatest cell.
    ///
    /// # Panics
    ///
    /// If there are no cells.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.max(), 5);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn max(&self) -> T
    where
        T: Number,
    {
        self.of_each_rank("max", (!self.cells.is_empty()).then(|| self.cells.max()))
            .max()
    }

    /// The least cell.
    ///
    /// # Panics
    ///
    /// If there are no cells.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!((-x).min(), -5);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn min(&self) -> T
    where
        T: Number,
    {
        self.of_each_rank("min", (!self.cells.is_empty()).then(|| self.cells.min()))
            .min()
    }

    /// The sums along axis `K`. If that is the split axis, this is collective and every rank gets them
    /// all. Otherwise they stay split.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.sum_axis::<0>(), tensor![6, 9]);
    ///     assert_eq!(x.sum_axis::<1>().all_gather(), tensor![1, 5, 9]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sum_axis<const K: isize>(&self) -> Reduced<T, S, A, K>
    where
        T: Number,
        S: Reduce<A, K>,
    {
        S::__sum(self)
    }

    #[track_caller]
    fn gather_partials<const N: usize>(&self, call: &str, own: [u64; N]) -> Vec<[u64; N]> {
        let (sizes, name) = (self.shape.sizes(), type_name::<T>());
        self.team.agree(
            format_args!("`{call}`, from axis {A} in {sizes:?} of {name}"),
            0,
        );
        self.team.gather_words(own)
    }

    /// The result of each rank that has one.
    #[track_caller]
    fn of_each_rank(&self, call: &str, own: Option<T>) -> Tensor<T, (shape::Dyn,)> {
        let all = self.gather_partials(call, [own.is_some().into(), own.map_or(0, to_word)]);
        all.into_iter()
            .filter(|[is_some, _]| *is_some != 0)
            .map(|[_, word]| from_word(word))
            .collect()
    }

    /// The sum of floats, divided by `divisor`. Each rank gives its sum as a product, which cannot overflow.
    #[track_caller]
    fn float_sum(&self, call: &str, divisor: usize) -> f64
    where
        T: Number,
    {
        let values = self.cells.as_slice();
        let own = match fold_dense::<T, Sum>(values) {
            sum if is_finite(sum) => [cast(sum), 1.0],
            _ => [
                sum_of_products(values.iter().map(|&x| (cast(x), 1.0)), UNIT),
                UNIT,
            ],
        };
        let all = self.gather_partials(call, own.map(f64::to_bits));
        sum_of_products(
            all.into_iter()
                .map(|words| words.map(f64::from_bits).into()),
            divisor as f64,
        )
    }
}

impl Team {
    /// The sums along the middle axis, over all ranks. Each rank sees the same sums, so all take the
    /// same branches.
    #[track_caller]
    pub(super) fn sum_lanes<T: Number>(
        &self,
        lanes: Lanes<'_, T>,
    ) -> Tensor<T, (shape::Dyn, shape::Dyn)> {
        let sums = if const { T::TYPE.is_float() && size_of::<T>() == 2 } {
            self.all_sum(lanes.astype::<f32>().sum_axis::<1>()).astype()
        } else {
            self.all_sum(lanes.sum_axis::<1>())
        };
        if const { !T::TYPE.is_float() } || sums.iter().all(is_finite) {
            return sums;
        }
        // One rank's sum may have overflowed, where the whole fits.
        let scaled = self.all_sum(lanes.map(|x| cast::<T, f64>(x) / UNIT).sum_axis::<1>());
        zip((&sums, &scaled)).map(|sum: T, scaled: f64| {
            if is_finite(sum) {
                sum
            } else {
                cast(scaled * UNIT)
            }
        })
    }
}
