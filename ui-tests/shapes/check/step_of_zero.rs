use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 4]>::zeros();
    let _ = x.step_by_const::<1, 0>();
}
