use tensor::{grad::custom, prelude::*};

fn main() {
    let x = tensor![1f32, 2.0];
    let _ = custom((&x,), |(x,)| x.sum_all(), |_, g| (g,));
}
