use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
enum Never {}

fn main() {}
