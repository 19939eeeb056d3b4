use tensor::{linalg, prelude::*};

fn main() {
    let x = tensor![[1i32, 2], [3, 4]];
    let _ = linalg::inv(&x);
}
