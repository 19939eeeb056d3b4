use tensor::prelude::*;

fn join<const H: usize, const D: usize, const WIDTH: usize>(x: Tensor<f32, Shape![H, 4, D]>) {
    let _ = rearrange!(x, "h s d -> s (h d)");
}

fn main() {
    join::<2, 3, 6>(Tensor::zeros());
}
