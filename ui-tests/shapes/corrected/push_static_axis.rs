use tensor::prelude::*;

fn main() {
    let mut x = Tensor::from_iter([1, 2]);
    x.push(3);
}
