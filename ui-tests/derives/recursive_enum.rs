use tensor::prelude::*;

#[derive(Data)]
enum Tree {
    Leaf(f32),
    Fork(Vec<Tree>),
}

fn main() {}
