use tensor::prelude::*;

fn main() {
    let scores = Tensor::<f32, Shape![3, 10]>::ones();
    let _ = scores.cross_entropy(tensor![0, 1, 2]);
}
