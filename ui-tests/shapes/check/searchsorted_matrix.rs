use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 4]>::zeros();
    let _ = x.searchsorted(1.0);
}
