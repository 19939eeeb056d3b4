//! safetensors files.
#![no_main]

use fuzz::{Layer, Mixed, Tree};
use tensor::safetensors::{self, Options};
use tensor::{AnyTensor, Value, prelude::*};

#[derive(Data)]
struct Floats {
    f16: Tensor<f32, Shape![_, _]>,
    f64: Vec<Vec<f32>>,
    bool: AnyTensor,
    layers: Vec<Layer>,
}

fn check<T: Data + FromData>(bytes: &[u8]) {
    let options = Options::new().convert_floats(true);
    let read = |bytes: &[u8]| options.from_slice::<T>(bytes);
    fuzz::check(bytes, read, safetensors::to_vec);
}

fn check_all(bytes: &[u8]) {
    check::<Value>(bytes);
    check::<Floats>(bytes);
    check::<Vec<Mixed>>(bytes);
    check::<Vec<Tree>>(bytes);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_all(bytes);
    // Once more with the header's length put right, so that a change of length gets further.
    if let Some(end) = bytes.windows(2).rposition(|pair| pair == b"}}")
        && let Some(rest) = bytes.get(8..).filter(|_| end >= 8)
    {
        let padding = bytes[end + 2..].iter().take_while(|&&byte| byte == b' ');
        let len = (end + 2 - 8 + padding.count()) as u64;
        check_all(&[&len.to_le_bytes(), rest].concat());
    }
});
