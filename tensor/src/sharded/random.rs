//! Random sharded tensors, which have the values of the unsharded ones.

use super::{Sharded, Team};
use crate::kernels::random::{self as draws, Cells};
use crate::kernels::uninit::Slots;
use crate::random::{Rng, check_probability, least_and_count};
use crate::scalar::{Float, Integer, Scalar};
use crate::shape::{self, Axis, Shape};
use crate::tensor::Tensor;
use std::ops::RangeBounds;

/// Each rank draws only its own block, and sends nothing. Give all ranks equal generators.
impl<T: Scalar, S: Shape, const A: isize> Sharded<T, S, A> {
    /// What [`Rng::uniform`] gives, bit for bit.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng, sharded::{Sharded, Team}};
    ///
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<f32, _, 1>::uniform(team, &mut Rng::new(1), shape![3, 5]);
    ///     assert_eq!(x.all_gather(), Rng::new(1).uniform::<f32, _>(shape![3, 5]));
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn uniform(team: &Team, rng: &mut Rng, shape: S) -> Self
    where
        T: Float,
        S: Axis<A>,
    {
        Self::drawn(team, rng, shape, draws::uniform)
    }

    /// What [`Rng::normal`] gives, bit for bit.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng, sharded::{Sharded, Team}};
    ///
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<f64, _, 0>::normal(team, &mut Rng::new(1), shape![3, 5]);
    ///     assert_eq!(x.all_gather(), Rng::new(1).normal::<f64, _>(shape![3, 5]));
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn normal(team: &Team, rng: &mut Rng, shape: S) -> Self
    where
        T: Float,
        S: Axis<A>,
    {
        Self::drawn(team, rng, shape, draws::normal)
    }

    /// What [`Rng::integers`] gives. It panics if the range is empty.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng, sharded::{Sharded, Team}};
    ///
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, _, 0>::integers(team, &mut Rng::new(1), shape![5], 0..9);
    ///     assert_eq!(x.all_gather(), Rng::new(1).integers(shape![5], 0..9));
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn integers(team: &Team, rng: &mut Rng, shape: S, range: impl RangeBounds<T>) -> Self
    where
        T: Integer,
        S: Axis<A>,
    {
        let range = least_and_count(range);
        Self::drawn(team, rng, shape, |output, cells| {
            draws::integers(output, cells, range)
        })
    }

    #[track_caller]
    fn drawn(
        team: &Team,
        rng: &mut Rng,
        shape: S,
        kernel: impl FnOnce(&mut Slots<T>, Cells) -> &mut [T],
    ) -> Self
    where
        S: Axis<A>,
    {
        let (local, sizes) = (team.local_shape(shape), shape.sizes());
        let (len, inner) = (
            sizes.as_ref()[S::POSITION],
            shape::count(&sizes.as_ref()[S::POSITION + 1..]),
        );
        let block = team.block(len, team.rank());
        // Only the lengths of an empty tensor can wrap, and then nothing is drawn.
        let [start, len, step] =
            [block.start, block.len(), len].map(|count| count.wrapping_mul(inner));
        let cells = Cells {
            stream: rng.next_call(),
            start,
            len,
            step,
        };
        Self::new(
            team,
            shape,
            Tensor::from_kernel(local, |output| kernel(output, cells)),
        )
    }
}

impl<S: Shape, const A: isize> Sharded<bool, S, A> {
    /// What [`Rng::bernoulli`] gives. It panics unless the probability is from 0 to 1.
    ///
    /// ```
    /// use tensor::{prelude::*, random::Rng, sharded::{Sharded, Team}};
    ///
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<_, _, 0>::bernoulli(team, &mut Rng::new(1), shape![9], 0.5);
    ///     assert_eq!(x.all_gather(), Rng::new(1).bernoulli(shape![9], 0.5));
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn bernoulli(team: &Team, rng: &mut Rng, shape: S, probability: f64) -> Self
    where
        S: Axis<A>,
    {
        check_probability(probability);
        Self::drawn(team, rng, shape, |output, cells| {
            draws::bernoulli(output, cells, probability)
        })
    }
}
