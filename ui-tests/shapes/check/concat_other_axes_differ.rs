use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let y = Tensor::<f32, Shape![2, 4]>::zeros();
    let _ = x.concat::<0>(y);
}
