use tensor::prelude::*;

fn main() {
    struct Batch;
    struct Seq;
    let x = Tensor::<f32, _>::zeros_shaped(shape![dyn Batch = 2, dyn Seq = 2]);
    let _ = &x + x.t();
}
