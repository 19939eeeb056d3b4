use tensor::prelude::*;

#[derive(Data)]
struct Rate(f32);

#[derive(Data)]
struct Run {
    #[tensor(default)]
    rate: Rate,
}

fn main() {}
