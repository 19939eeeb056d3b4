use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
#[tensor(discriminants)]
#[repr(u16)]
enum Status {
    Fine = 200,
    Moved(u8) = 301,
}

fn main() {}
