use tensor::grad::{Params, grad};
use tensor::prelude::*;

#[derive(Params)]
struct Layer {
    weight: Tensor<f32, Shape![2]>,
    calls: usize,
}

fn main() {
    let mut layer = Layer { weight: Tensor::ones(), calls: 0 };
    let _ = grad(&mut layer, |layer| layer.weight.sum_all());
}
