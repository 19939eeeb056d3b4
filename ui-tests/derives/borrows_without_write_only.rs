use tensor::prelude::*;

#[derive(Data)]
struct Batch<'a> {
    labels: View<'a, u8, Shape![32]>,
}

fn main() {}
