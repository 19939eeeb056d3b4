use tensor::prelude::*;

#[derive(Data)]
struct Layer {
    #[tensor(optional, default)]
    bias: Option<f32>,
}

fn main() {}
