use tensor::{grad::custom, prelude::*};

fn main() {
    let x = tensor![1f32, 2.0];
    let _ = custom::<f32, (Tensor<f32, Shape![2]>,), _>(&x, |(x,)| x.exp(), |_, g| (g,));
}
