use tensor::prelude::*;

#[derive(Element, Clone)]
enum Label {
    Unknown,
    Named(String),
}

fn main() {}
