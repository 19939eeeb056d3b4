use tensor::{grad::grad, prelude::*};

fn main() {
    let _ = grad(&mut tensor![1f32, 2.0], |x| x.view().square());
}
