use tensor::{fft::Norm, prelude::*};

fn main() {
    let x = Tensor::<f32, Shape![44100]>::zeros();
    let _ = x.rfft::<0>(Norm::Backward);
}
