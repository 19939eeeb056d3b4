use tensor::prelude::*;

#[derive(Data)]
struct Layer {
    #[tensor(optional)]
    bias: f32,
}

fn main() {}
