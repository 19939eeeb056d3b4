use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let _ = x.tensordot::<2, _>(&x);
}
