use tensor::prelude::*;

fn main() {
    let queries = Tensor::<f32, Shape![2, 5, 8]>::ones();
    let keys = Tensor::<f32, Shape![2, 8, 7]>::ones();
    let _ = queries.attention(&keys, &keys);
}
