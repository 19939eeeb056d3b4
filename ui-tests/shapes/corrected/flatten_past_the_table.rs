use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![3, 50257]>::zeros();
    let _ = reshape!(x, [150771]);
}
