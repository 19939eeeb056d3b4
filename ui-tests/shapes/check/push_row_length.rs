use tensor::prelude::*;

fn main() {
    let mut x = Tensor::<f32, _>::zeros_shaped(shape![_ = 0, 2]);
    x.push(tensor![1.0, 2.0, 3.0]);
}
