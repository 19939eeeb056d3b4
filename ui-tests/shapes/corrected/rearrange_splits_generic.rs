use tensor::prelude::*;

fn heads<const H: usize, const D: usize, const WIDTH: usize>(x: Tensor<f32, Shape![4, WIDTH]>) {
    let _ = rearrange!(x, "s (h d) -> h s d", h = H, d = D);
}

fn main() {
    heads::<2, 3, 6>(Tensor::zeros());
}
