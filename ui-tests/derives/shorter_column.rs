use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}

fn main() {
    let mut fields = Tensor::<_, Shape![3]>::full(Point { x: 1, y: 2 }).into_fields();
    fields.x = tensor![1, 2];
}
