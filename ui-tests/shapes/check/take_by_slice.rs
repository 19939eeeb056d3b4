use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 4]>::zeros();
    let indices: &[usize] = &[0, 2];
    let _ = x.take::<1>(indices);
}
