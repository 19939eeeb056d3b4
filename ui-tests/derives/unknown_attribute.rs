use tensor::prelude::*;

#[derive(Data)]
struct Point {
    #[tensor(flatten)]
    x: f32,
}

fn main() {}
