use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 4]>::zeros();
    let _ = x.take::<1>(tensor![0, 2]);
}
