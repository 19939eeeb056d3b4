use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![8, 2, 2]>::ones();
    let _ = x.max_pool2d::<3, 1>();
}
