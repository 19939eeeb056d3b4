use tensor::prelude::*;

#[derive(Element, Clone)]
struct Body {
    mass: f32,
}

fn main() {}
