use tensor::prelude::*;

fn main() {
    let x = tensor![1, 2];
    let _ = x.diag_embed().tril(0);
}
