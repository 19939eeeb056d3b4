use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3, 4]>::zeros();
    let _ = rearrange!(x, "a b c -> (b a) c");
}
