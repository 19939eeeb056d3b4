use tensor::{grad::grad, prelude::*};

fn main() {
    let mut model = (tensor![1f32], tensor![1f64]);
    let _ = grad(&mut model, |model| model.0.sum_all());
}
