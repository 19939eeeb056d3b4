use tensor::prelude::*;

struct Cache;

#[derive(Data)]
struct Run {
    rate: f32,
    #[tensor(skip)]
    cache: Cache,
}

fn main() {}
