use tensor::prelude::*;

#[derive(Data)]
struct Run {
    #[tensor(alias = "")]
    rate: f32,
}

fn main() {}
