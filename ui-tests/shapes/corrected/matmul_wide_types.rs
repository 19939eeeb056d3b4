use tensor::prelude::*;

fn main() {
    let x = Tensor::<f32, Shape![2, 2]>::ones();
    let _ = x.matmul_wide(x.astype::<bf16>());
}
