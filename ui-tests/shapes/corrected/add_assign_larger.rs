use tensor::prelude::*;

fn main() {
    let mut x = Tensor::<f32, Shape![3]>::zeros();
    let y = Tensor::<f32, Shape![2, 3]>::zeros();
    x += y.sum_axis::<0>();
}
