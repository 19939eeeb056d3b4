//! Arithmetic on tensors, against plain loops and known values.

mod casts;
mod elementwise;
mod extreme_values;
mod functions;
mod level;
mod matmul;
mod operators;
mod reductions;

use tensor::prelude::*;

type Matrix<T> = Tensor<T, Shape![_, _]>;

/// Small whole numbers, whose sums and products are exact in any order.
fn random(rows: usize, columns: usize, rng: &mut fastrand::Rng) -> Matrix<f32> {
    Tensor::from_fn_shaped(shape![_ = rows, _ = columns], |_| f32::from(rng.i8(-9..10)))
}
