use tensor::prelude::*;

#[derive(Data)]
enum State {
    Idle,
    #[tensor(alias = "idle")]
    Lost,
}

fn main() {}
