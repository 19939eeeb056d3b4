use tensor::prelude::*;

#[derive(Data)]
#[tensor(default)]
enum State {
    Idle,
}

fn main() {}
