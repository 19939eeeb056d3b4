use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
struct Body {
    id: usize,
}

fn main() {}
