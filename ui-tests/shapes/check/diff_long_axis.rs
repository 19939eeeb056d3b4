use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![5000]>::zeros();
    let _ = x.diff::<0>();
}
