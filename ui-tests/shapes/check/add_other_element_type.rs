use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let y = Tensor::<f64, Shape![2, 3]>::zeros();
    let _ = x + y;
}
