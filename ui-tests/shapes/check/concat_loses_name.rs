use tensor::prelude::*;

fn main() {
    struct Seq;
    let x = Tensor::<f32, _>::zeros_shaped(shape![dyn Seq = 2]);
    let y = Tensor::<f32, _>::zeros_shaped(shape![dyn Seq = 4]);
    let _ = x.concat::<0>(&x) + y;
}
