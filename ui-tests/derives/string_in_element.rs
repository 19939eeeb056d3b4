use tensor::prelude::*;

#[derive(Element, Clone)]
struct Body {
    mass: f32,
    name: String,
}

fn main() {}
