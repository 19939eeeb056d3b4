use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![3]>::zeros();
    let mut y = x.broadcast_to(shape![2, 3]).to_dense();
    y += 1.0;
}
