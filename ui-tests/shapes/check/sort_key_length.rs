use tensor::prelude::*;

fn main() {
    let x = tensor![(1, 2.0), (0, 3.0)];
    let _ = x.sort_by_key(|_| tensor![1, 2, 3]);
}
