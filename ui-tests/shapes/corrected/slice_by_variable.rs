use tensor::prelude::*;

fn main() {
    let (x, start) = (Tensor::<f32, Shape![2, 3]>::zeros(), 1);
    let _ = x.slice::<1>(start..start + 2);
}
