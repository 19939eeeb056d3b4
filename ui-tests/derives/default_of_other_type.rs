use tensor::prelude::*;

#[derive(Data)]
struct Run {
    #[tensor(default = "String::new")]
    rate: f32,
}

fn main() {}
