use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![1, 3, 8, 8]>::ones();
    let grey = Tensor::<f32, Shape![4, 1, 3, 3]>::ones();
    let colour = Tensor::<f32, Shape![4, 3, 3, 3]>::ones();
    let _ = (x.conv2d::<1, 0>(colour), grey);
}
