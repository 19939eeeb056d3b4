use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
enum Request {
    HttpGet,
    HTTPGet,
}

fn main() {}
