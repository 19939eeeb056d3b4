use tensor::{fft::Norm, prelude::*};

fn main() {
    let x = tensor![1i16, 2];
    let _ = x.fft::<0>(Norm::Backward);
}
