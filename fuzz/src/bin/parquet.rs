//! Damaged Parquet files.
#![no_main]

use fuzz::Body;
use tensor::{Value, parquet, prelude::*};

// The Parquet crate panics on some damage, and we make that an error. The fuzzer's own hook would
// stop at such a panic. One that escapes still ends the run.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| {})), |bytes: &[u8]| {
    fuzz::check(bytes, parquet::from_slice::<Tensor<Body, Shape![_]>>, parquet::to_vec);
    if let Err(error) = parquet::from_slice::<Value>(bytes) {
        assert!(!error.to_string().is_empty());
    }
});
