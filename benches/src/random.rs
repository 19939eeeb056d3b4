//! Random draws beside rand and PyTorch. The generators differ, so the results are compared by their spread.

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use crate::python;
use rand::{Rng as _, SeedableRng, rngs::SmallRng};
use tensor::{prelude::*, random::Rng};

const LEN: usize = 1_000_000;

struct Draws<V>(V);

/// The standard deviation, to one decimal place.
fn spread(values: impl Iterator<Item = f64>) -> Vec<f64> {
    vec![(Tensor::<f64, Shape![_]>::from_iter(values).std() * 10.0).round()]
}

impl Outcome for Draws<Vec<f32>> {
    fn values(&self) -> Vec<f64> {
        spread(self.0.iter().map(|&x| x.into()))
    }
}

impl Outcome for Draws<Tensor<f32, Shape![LEN]>> {
    fn values(&self) -> Vec<f64> {
        spread(self.0.iter().map(f64::from))
    }
}

pub fn rows(suite: &mut Suite) {
    let mut rng = Rng::new(1);
    if suite.wants("random uniform 1M") {
        let mut small = SmallRng::seed_from_u64(1);
        let theirs = Contender::fresh("SmallRng", move || {
            Draws(Vec::from_iter((0..LEN).map(|_| small.random::<f32>())))
        });
        suite.row(
            "random uniform 1M",
            2.0,
            Contender::fresh("tensor", || Draws(rng.uniform(shape![LEN]))),
            [theirs],
        );
    }
    if suite.wants("random normal 1M") {
        let peers = python::contenders(&0u8, "", "torch.randn(1_000_000)").into_iter();
        let peers = peers.map(|peer| peer.compared_by(|values| spread(values.into_iter())));
        suite.row(
            "random normal 1M",
            3.0,
            Contender::fresh("tensor", || Draws(rng.normal(shape![LEN]))),
            peers,
        );
    }
}
