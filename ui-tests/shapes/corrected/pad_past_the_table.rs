use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![1024]>::zeros();
    let _ = x.pad::<0>(0, 3, 0.0).try_into_shape::<Shape![1027]>().unwrap();
}
