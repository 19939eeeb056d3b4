use tensor::prelude::*;

fn main() {
    let mut x = tensor![1, 2];
    x.push(3);
}
