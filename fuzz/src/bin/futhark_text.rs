//! Futhark's text format, into arrays of any type and of stated ones.
#![no_main]

use std::io::{self, Read};
use tensor::futhark::{self, Options};
use tensor::{Value, f16, prelude::*};

/// Gives a byte at a time, so that no quick path sees a whole number.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

fn check<T: Data + FromData>(text: &[u8], options: Options) {
    let read = |text: &[u8]| options.from_slice::<T>(text);
    let whole = fuzz::check(text, read, |value| Ok(futhark::to_text(value)?.into()));
    let trickled = options.from_reader::<T>(Trickle(text)).ok();
    let [whole, trickled] = [whole, trickled].map(|value| Some(futhark::to_binary(&value?).ok()));
    assert_eq!(whole, trickled);
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let options = Options::new().wrapping(text.len().is_multiple_of(2));
    check::<Value>(text, options);
    check::<Tensor<f16, Shape![_]>>(text, options);
    check::<Vec<Vec<u64>>>(text, options);
    check::<(String, f32)>(text, options);
});
