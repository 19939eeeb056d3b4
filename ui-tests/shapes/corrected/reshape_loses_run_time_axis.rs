use tensor::prelude::*;

fn main() {
    struct Seq;
    let x = Tensor::<f32, _>::zeros_shaped(shape![dyn Seq = 5, 8]);
    let _ = x.reshape_to(shape![40]).unwrap();
}
