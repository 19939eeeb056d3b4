use tensor::prelude::*;

fn main() {
    let _ = Tensor::<f32, Shape![_, 3]>::zeros();
}
