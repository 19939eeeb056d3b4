use tensor::{prelude::*, reduce};

fn main() {
    let x = Tensor::<f32, Shape![2, 3]>::zeros();
    let _ = reduce!(x, "i j -> i", sum);
}
