use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, _>::zeros_shaped(shape![_ = 4]);
    let _ = x.step_by_const::<0, 0>();
}
