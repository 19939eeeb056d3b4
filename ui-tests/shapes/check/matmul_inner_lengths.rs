use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let y = Tensor::<f32, Shape![4, 3]>::zeros();
    let _ = x.matmul(y);
}
