use tensor::prelude::*;

#[derive(Data)]
struct Point {
    x: f32,
    #[tensor(rename = "x")]
    y: f32,
}

fn main() {}
