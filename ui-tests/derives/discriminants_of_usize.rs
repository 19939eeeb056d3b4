use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
#[tensor(discriminants)]
#[repr(usize)]
enum Status {
    Fine = 200,
}

fn main() {}
