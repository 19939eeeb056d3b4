//! Sharded tensors. Each check is a program for a team, so threads and MPI run the same ones.

mod arithmetic;
mod failures;
mod files;
mod moves;
#[cfg(feature = "mpi")]
mod mpi;

use fastrand::Rng;
use std::fmt::Debug;
use std::path::Path;
use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};

type Cube = Shape![_, _, _];

#[derive(Clone, Copy, Debug, PartialEq, Element)]
enum State {
    Idle,
    Moving { speed: f32 },
    Lost(u8, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Particle {
    id: u16,
    position: [f64; 2],
    state: State,
}

trait Cell: Element + PartialEq + Debug {
    fn random(rng: &mut Rng) -> Self;
}

impl Cell for i32 {
    fn random(rng: &mut Rng) -> Self {
        rng.i32(..)
    }
}

impl Cell for Particle {
    fn random(rng: &mut Rng) -> Self {
        let states = [
            State::Idle,
            State::Moving { speed: rng.f32() },
            State::Lost(rng.u8(..), rng.bool()),
        ];
        Self {
            id: rng.u16(..),
            position: [rng.f64(), rng.f64()],
            state: states[rng.usize(..3)],
        }
    }
}

/// Some axes are empty, and many are shorter than the team.
fn random_cube<T: Cell>(rng: &mut Rng) -> Tensor<T, Cube> {
    let [a, b, c] = [(); 3].map(|()| [0, 1, 2, 3, 4, 5, 6, 7, 9, 12][rng.usize(..10)]);
    Tensor::from_fn_shaped(shape![_ = a, _ = b, _ = c], |_| T::random(rng))
}

/// It sends nothing, so it does not depend on what is tested.
fn split<const A: isize, T: Element, S: tensor::shape::Axis<A>>(
    team: &Team,
    whole: &Tensor<T, S>,
) -> Sharded<T, S, A> {
    Sharded::from_fn_shaped(team, whole.shape(), |index| whole.get(index))
}

/// Every rank draws the same inputs from the seed.
fn check_everything(team: &Team, seed: u64, folder: &Path) {
    let rng = &mut Rng::with_seed(seed);
    moves::check::<i32>(team, rng);
    moves::check::<Particle>(team, rng);
    arithmetic::check(team, rng);
    files::check::<i32>(team, rng, folder);
    files::check::<Particle>(team, rng, folder);
}

#[test]
fn each_operation_agrees_with_the_unsharded_one() {
    for ranks in 1..=7 {
        let folder = tempfile::tempdir().unwrap();
        Team::threads(ranks, |team| {
            (0..12)
                .for_each(|case| check_everything(team, 100 * ranks as u64 + case, folder.path()))
        });
    }
}
