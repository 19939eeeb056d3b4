use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![1024]>::zeros();
    let _ = x.pad_const::<0, 0, 3>(0.0);
}
