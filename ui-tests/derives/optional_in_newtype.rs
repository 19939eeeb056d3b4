use tensor::prelude::*;

#[derive(Data)]
struct Bias(#[tensor(optional)] Option<f32>);

fn main() {}
