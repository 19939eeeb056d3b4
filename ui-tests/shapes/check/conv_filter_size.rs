use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![1, 1, 2, 2]>::ones();
    let filters = Tensor::<f32, Shape![4, 1, 3, 3]>::ones();
    let _ = x.conv2d::<1, 0>(filters);
}
