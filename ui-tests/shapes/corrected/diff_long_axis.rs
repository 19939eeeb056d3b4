use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![5000]>::zeros();
    let _ = x.into_dyn::<0, ()>().diff::<0>();
}
