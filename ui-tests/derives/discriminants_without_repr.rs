use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
#[tensor(discriminants)]
enum Status {
    Fine = 200,
}

fn main() {}
