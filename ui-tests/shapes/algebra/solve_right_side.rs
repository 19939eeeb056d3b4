use tensor::{linalg, prelude::*};

fn main() {
    let x = Tensor::<f32, Shape![3, 3]>::eye();
    let _ = linalg::solve(&x, tensor![1.0, 2.0]);
}
