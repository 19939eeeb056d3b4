use tensor::prelude::*;

#[derive(Data)]
struct Span(#[tensor(alias = "start")] u8, u8);

fn main() {}
