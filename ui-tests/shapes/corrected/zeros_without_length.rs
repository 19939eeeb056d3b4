use tensor::prelude::*;

fn main() {
    let _ = Tensor::<f32, Shape![_, 3]>::zeros_shaped(shape![_ = 2, 3]);
}
