use tensor::prelude::*;

#[derive(Data)]
struct Layer {
    #[tensor(optional, skip)]
    bias: Option<f32>,
}

fn main() {}
