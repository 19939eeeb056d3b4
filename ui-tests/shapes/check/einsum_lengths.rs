use tensor::{einsum, prelude::*};

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let _ = einsum!("ij,jk->ik", x, x);
}
