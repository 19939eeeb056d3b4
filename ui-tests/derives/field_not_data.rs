use tensor::prelude::*;

#[derive(Data)]
struct Run {
    name: String,
    steps: usize,
}

fn main() {
    let _ = tensor::futhark::load::<Run>("run.data");
}
