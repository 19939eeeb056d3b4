use tensor::prelude::*;

#[derive(Data)]
struct Point {
    #[tensor(skip)]
    x: f32,
}

fn main() {}
