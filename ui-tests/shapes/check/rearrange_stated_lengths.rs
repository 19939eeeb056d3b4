use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3, 4]>::zeros();
    let _ = rearrange!(x, "a b (c p) -> a c b p", c = 2, p = 3);
}
