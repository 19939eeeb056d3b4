use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::ones();
    let _ = x.rms_norm(tensor![1.0, 1.0, 1.0], 1e-6);
}
