use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 4]>::zeros();
    let _ = x.top_k::<1, 4>();
}
