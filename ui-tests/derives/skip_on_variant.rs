use tensor::prelude::*;

#[derive(Data)]
enum State {
    Idle,
    #[tensor(skip)]
    Lost,
}

fn main() {}
