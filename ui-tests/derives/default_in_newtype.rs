use tensor::prelude::*;

#[derive(Data)]
struct Rate(#[tensor(default)] f32);

fn main() {}
