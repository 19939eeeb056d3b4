use tensor::prelude::*;

#[derive(Data)]
struct Run {
    name: &'static str,
}

fn main() {}
