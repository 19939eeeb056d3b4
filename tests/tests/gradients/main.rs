//! Gradients beside finite differences and PyTorch, and what `grad` refuses.

mod cases;
mod coverage;
mod gpt;
mod graphs;
mod layers;
mod marks;
mod models;
mod peer;
mod refusals;
mod rules;
mod training;

use tensor::grad::{Params, grad};
use tensor::prelude::*;
use tensor::random::Rng;

type Flat = Tensor<f64, Shape![_]>;

/// The sizes of [`gpt::Gpt`].
mod sizes {
    pub const TOKENS: usize = 13;
    pub const CONTEXT: usize = 6;
    pub const WIDTH: usize = 8;
    pub const HEADS: usize = 2;
    pub const BLOCKS: usize = 2;
}

fn flat<S: Shape>(x: Tensor<f64, S, impl Storage, impl Layout>) -> Flat {
    let len = x.len();
    x.into_dense().reshape_to(shape![_ = len]).unwrap()
}

/// A different weight for each cell, so that a gradient in the wrong place shows.
fn weights(len: usize) -> Flat {
    Tensor::from_fn_shaped(shape![_ = len], |[at]| (at as f64 * 0.7 + 0.3).sin() + 0.2)
}

fn weighted(cells: Flat) -> Tensor<f64, ()> {
    (weights(cells.len()) * cells).sum_all()
}

/// Compares the gradient with central differences, along random directions.
#[track_caller]
fn check_slopes<M: Params<f64> + Clone>(name: &str, model: &M, f: &dyn Fn(&M) -> Flat) {
    const STEP: f64 = 1e-6;
    let (loss, gradient) = grad(&mut model.clone(), |model| weighted(f(model)));
    assert_eq!(
        loss,
        weighted(f(model)).item(),
        "{name}: recording changes the result"
    );
    let mut rng = Rng::new(7);
    for _ in 0..2 {
        let direction = Vec::from_iter(
            model
                .params()
                .iter()
                .map(|param| rng.normal::<f64, _>(param.shape())),
        );
        let [ahead, behind] = [STEP, -STEP].map(|step| {
            let mut moved = model.clone();
            moved
                .params_mut()
                .into_iter()
                .zip(&direction)
                .for_each(|(mut param, way)| param += way * step);
            weighted(f(&moved)).item()
        });
        let found: f64 = gradient
            .params()
            .iter()
            .zip(&direction)
            .map(|(slopes, way)| slopes.dot(way))
            .sum();
        let expected = (ahead - behind) / (2.0 * STEP);
        let tolerance = 1e-6 * (1.0 + expected.abs()) + 1e-8 * loss.abs();
        assert!(
            (found - expected).abs() <= tolerance,
            "{name}: expected the slope {expected}, found {found}"
        );
    }
}
