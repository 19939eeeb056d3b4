use tensor::prelude::*;

#[derive(Data)]
#[tensor(discriminants)]
struct Status(u16);

fn main() {}
