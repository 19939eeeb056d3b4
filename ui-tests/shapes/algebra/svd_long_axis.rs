use tensor::{linalg, prelude::*};

fn main() {
    let x = Tensor::<f32, Shape![5000, 3]>::zeros();
    let _ = linalg::svd(&x);
}
