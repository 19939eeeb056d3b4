use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let _ = x.broadcast_to(shape![2, 2, 3]);
}
