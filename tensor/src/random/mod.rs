//! Random tensors that are the same on every machine.
//!
//! ```
//! use tensor::{prelude::*, random::Rng};
//!
//! let mut rng = Rng::new(42);
//! let weights: Tensor<f32, Shape![64, 32]> = rng.normal(shape![64, 32]) * 0.1;
//! let shuffled = weights.take::<0>(rng.permutation(shape![64]));
//! assert!((shuffled.std() - 0.1).abs() < 0.01);
//! ```
//!
//! # The streams
//!
//! A value depends only on the seed, on how many calls came before, and on its cell's number in
//! row-major order. So it is the same at every [`SimdLevel`](crate::SimdLevel), on any number of threads,
//! however the tensor is [sharded](crate::sharded::Sharded::normal), and in every later release.
//!
//! The generator is Philox4x32-10, which is not for secrets. Its key is the seed, and its counter is
//! the number of a block and then that of the call, each with the low word first. Cells take the words
//! of these blocks in order:
//!
//! | Draw | Words | Value |
//! |---|---|---|
//! | `uniform` | 1, or 2 in `f64` | their high bits, as many as the type has digits |
//! | `normal` | 2, or 4 in `f64`, for two cells | Box and Muller's, within ±6.66, or ±8.57 in `f64` |
//! | `integers` | 2, or 4 for more than 2³² values | their fraction of the range, rounded down |
//! | `bernoulli`, `weighted` | 2 | where a uniform `f64` falls |

mod weights;

pub use weights::WeightError;

use crate::kernels::random::{self as draws, Cells, Stream};
use crate::scalar::{Float, Integer, Number, cast};
use crate::shape::{OneAxis, Shape};
use crate::tensor::{Operand, Tensor};
use std::ops::{Bound, RangeBounds};
use tensor_derive::Data;

/// A generator of random tensors. It is [`Data`](trait@crate::Data), so a checkpoint can hold it, and a
/// clone draws the same values.
#[derive(Data, Clone, Debug, PartialEq, Eq)]
#[tensor(crate = "crate", no_python)]
pub struct Rng {
    seed: u64,
    calls: u64,
}

impl Rng {
    /// A generator whose values follow from `seed`. Any two seeds give unrelated values.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// assert_eq!(Rng::new(1).uniform::<f32, _>(shape![3]), Rng::new(1).uniform::<f32, _>(shape![3]));
    /// ```
    #[must_use]
    pub const fn new(seed: u64) -> Self {
        Self { seed, calls: 0 }
    }

    /// A generator with a seed that this one draws, for a thread or a part of the program.
    ///
    /// ```
    /// use tensor::random::Rng;
    ///
    /// let mut rng = Rng::new(1);
    /// assert_ne!(rng.fork(), rng.fork());
    /// ```
    #[must_use]
    #[doc(alias = "split", alias = "spawn")]
    pub fn fork(&mut self) -> Self {
        Self::new(draws::below(self.next_call().block(0), 1 << 64))
    }

    pub(crate) fn next_call(&mut self) -> Stream {
        let (seed, call) = (self.seed, self.calls);
        self.calls = call.wrapping_add(1);
        Stream { seed, call }
    }

    fn all_cells(&mut self) -> Cells {
        self.next_call().into()
    }

    /// Values from 0 to below 1, in every float type.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// let x = Rng::new(1).uniform::<f16, _>(shape![100, 100]);
    /// assert!(x.min() >= f16::ZERO && x.max() < f16::ONE);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "rand", alias = "random")]
    pub fn uniform<T: Float, S: Shape>(&mut self, shape: S) -> Tensor<T, S> {
        Tensor::from_kernel(shape, |output| draws::uniform(output, self.all_cells()))
    }

    /// Normal values with mean 0 and standard deviation 1.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// let heights = Rng::new(1).normal::<f64, _>(shape![10_000]) * 7.0 + 170.0;
    /// assert!((heights.mean() - 170.0).abs() < 0.3);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "randn", alias = "gaussian", alias = "standard_normal")]
    pub fn normal<T: Float, S: Shape>(&mut self, shape: S) -> Tensor<T, S> {
        Tensor::from_kernel(shape, |output| draws::normal(output, self.all_cells()))
    }

    /// Integers from `range`, each as likely as another to within one part in 2³².
    ///
    /// # Panics
    ///
    /// If the range is empty.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// let dice = Rng::new(1).integers(shape![100], 1..=6u8);
    /// assert_eq!((dice.min(), dice.max()), (1, 6));
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "randint")]
    pub fn integers<T: Integer, S: Shape>(
        &mut self,
        shape: S,
        range: impl RangeBounds<T>,
    ) -> Tensor<T, S> {
        let range = least_and_count(range);
        Tensor::from_kernel(shape, |output| {
            draws::integers(output, self.all_cells(), range)
        })
    }

    /// Cells that are `true` with this probability. For one that differs from cell to cell, write
    /// `rng.uniform(p.shape()).less(&p)`.
    ///
    /// # Panics
    ///
    /// Unless the probability is from 0 to 1.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// assert!(Rng::new(1).bernoulli(shape![1000], 0.9).count_true().abs_diff(900) < 40);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn bernoulli<S: Shape>(&mut self, shape: S, probability: f64) -> Tensor<bool, S> {
        check_probability(probability);
        Tensor::from_kernel(shape, |output| {
            draws::bernoulli(output, self.all_cells(), probability)
        })
    }

    /// The numbers below a length, in random order. [`take`](crate::Take::take) shuffles by them.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// assert_eq!(Rng::new(1).permutation(shape![4]).sort::<0>(), tensor![0, 1, 2, 3]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "shuffle", alias = "randperm")]
    pub fn permutation<S: OneAxis>(&mut self, shape: S) -> Tensor<i64, S> {
        let mut numbers = Tensor::arange_shaped(shape);
        shuffle(numbers.as_mut_slice(), self.next_call());
        numbers
    }

    /// Positions in `weights`, each drawn on its own with a probability in proportion to its weight.
    ///
    /// # Errors
    ///
    /// If a weight is negative or not finite, or none is positive. The generator then stays as it was.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// assert_eq!(Rng::new(1).weighted(shape![3], tensor![0.0, 2.5, 0.0])?, tensor![1, 1, 1]);
    /// # Ok::<(), tensor::random::WeightError>(())
    /// ```
    #[track_caller]
    #[doc(alias = "choice", alias = "multinomial", alias = "categorical")]
    pub fn weighted<T: Number, S: Shape>(
        &mut self,
        shape: S,
        weights: impl Operand<T, Shape: OneAxis>,
    ) -> Result<Tensor<i64, S>, WeightError> {
        let shares = weights::running_shares(weights::checked(&weights.as_view().erased(), 1)?);
        Ok(Tensor::from_kernel(shape, |output| {
            draws::categories(output, self.all_cells(), &shares)
        }))
    }

    /// [`weighted`](Self::weighted) without replacement: each draw is from the positions that are left.
    ///
    /// # Errors
    ///
    /// If a weight is negative or not finite, or too few are positive.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng};
    ///
    /// let (mut rng, weights) = (Rng::new(1), tensor![0.0, 0.5, 0.0, 0.5]);
    /// assert_eq!(rng.weighted_distinct(shape![2], &weights)?.sort::<0>(), tensor![1, 3]);
    /// assert!(rng.weighted_distinct(shape![3], &weights).is_err());
    /// # Ok::<(), tensor::random::WeightError>(())
    /// ```
    #[track_caller]
    pub fn weighted_distinct<T: Number, S: OneAxis>(
        &mut self,
        shape: S,
        weights: impl Operand<T, Shape: OneAxis>,
    ) -> Result<Tensor<i64, S>, WeightError> {
        let count = shape.sizes().as_ref()[0];
        let weights = weights::checked(&weights.as_view().erased(), count)?;
        let drawn = weights::first_arrivals(&weights, count, self.next_call());
        Ok(drawn.with_shape(shape).expect("so many were drawn"))
    }
}

/// The shuffle of Fisher and Yates, with a block for each position.
fn shuffle(numbers: &mut [i64], stream: Stream) {
    for at in 1..numbers.len() {
        numbers.swap(
            at,
            draws::below(stream.block(at as u64), at as u128 + 1) as usize,
        );
    }
}

#[track_caller]
pub(crate) fn check_probability(probability: f64) {
    assert!(
        (0.0..=1.0).contains(&probability),
        "expected a probability from 0 to 1, found {probability}"
    );
}

/// The least integer of a range, and how many it has.
#[track_caller]
pub(crate) fn least_and_count<T: Integer>(range: impl RangeBounds<T>) -> (T, u128) {
    let wide = |x: T| {
        if x < T::ZERO {
            i128::from(cast::<T, i64>(x))
        } else {
            i128::from(cast::<T, u64>(x))
        }
    };
    let start = match range.start_bound() {
        Bound::Included(&least) => wide(least),
        Bound::Excluded(&below) => wide(below) + 1,
        Bound::Unbounded => wide(T::LOWEST),
    };
    let end = match range.end_bound() {
        Bound::Included(&greatest) => wide(greatest) + 1,
        Bound::Excluded(&above) => wide(above),
        Bound::Unbounded => wide(T::minus(T::LOWEST, T::ONE)) + 1,
    };
    assert!(
        start < end,
        "cannot draw integers from the empty range {start}..{end}"
    );
    (cast(start as u64), (end - start) as u128)
}
