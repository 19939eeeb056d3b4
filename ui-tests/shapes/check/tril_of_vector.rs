use tensor::prelude::*;

fn main() {
    let x = tensor![1, 2];
    let _ = x.tril(0);
}
