//! Futhark's binary format, from a slice and from a stream of unknown length.
#![no_main]

use tensor::futhark::{self, Reader};
use tensor::{AnyTensor, Value, prelude::*};

fn check<T: Data + FromData>(bytes: &[u8]) -> Option<T> {
    fuzz::check(bytes, futhark::from_slice, futhark::to_binary)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let streamed: Result<Vec<_>, _> = Reader::new(bytes).collect();
    if let Some(value) = check::<Value>(bytes) {
        let binary = |array| futhark::to_binary::<AnyTensor>(array).unwrap();
        let arrays = streamed.expect("a stream takes what a slice does");
        if !arrays.is_empty() {
            let written: Vec<_> = arrays.iter().flat_map(binary).collect();
            assert_eq!(futhark::to_binary(&value).unwrap(), written);
        }
    }
    check::<Tensor<bool, Shape![_, _, _]>>(bytes);
    check::<Vec<Vec<Vec<f32>>>>(bytes);
    check::<Vec<(String, Vec<u16>)>>(bytes);
});
