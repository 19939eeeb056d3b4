use tensor::prelude::*;

#[derive(Element, Clone, Copy)]
union Bits {
    float: f32,
    integer: u32,
}

fn main() {
    let _ = Tensor::<_, Shape![2]>::full(Bits { float: 1.0 });
}
