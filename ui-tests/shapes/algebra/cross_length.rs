use tensor::{linalg, prelude::*};

fn main() {
    let x = tensor![1.0, 2.0];
    let _ = linalg::cross(&x, &x);
}
