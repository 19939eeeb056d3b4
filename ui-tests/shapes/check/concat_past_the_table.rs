use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![50257]>::zeros();
    let y = Tensor::<f32, Shape![3]>::zeros();
    let _ = x.concat::<0>(y);
}
