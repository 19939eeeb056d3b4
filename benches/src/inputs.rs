//! The same seeded numbers, in each library's own container.

use ndarray::{Array1, Array2};
use tensor::prelude::*;

/// A value in [-0.5, 1): some are negative, and sums do not cancel.
fn draw(rng: &mut fastrand::Rng) -> f32 {
    rng.f32() * 1.5 - 0.5
}

pub fn vector(len: usize, seed: u64) -> (Tensor<f32, Shape![_]>, Array1<f32>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let theirs = Array1::from_shape_simple_fn(len, || draw(&mut rng));
    (
        Tensor::from_fn_shaped(shape![_ = len], |[i]| theirs[i]),
        theirs,
    )
}

pub fn matrix(rows: usize, columns: usize, seed: u64) -> (Tensor<f32, Shape![_, _]>, Array2<f32>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let theirs = Array2::from_shape_simple_fn((rows, columns), || draw(&mut rng));
    (
        Tensor::from_fn_shaped(shape![_ = rows, _ = columns], |index| theirs[index]),
        theirs,
    )
}
