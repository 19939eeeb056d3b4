use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3, 4]>::zeros();
    let y = Tensor::<f32, Shape![5, 4, 6]>::zeros();
    let _ = x.matmul(y);
}
