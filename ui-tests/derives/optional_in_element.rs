use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
struct Body {
    #[tensor(optional)]
    charge: Option<f32>,
}

fn main() {}
