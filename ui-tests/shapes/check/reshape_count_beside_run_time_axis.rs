use tensor::prelude::*;

fn main() {
    struct Seq;
    let x = Tensor::<f32, _>::zeros_shaped(shape![dyn Seq = 5, 8]);
    let _ = reshape!(x, [dyn Seq, 2, 3]);
}
