//! Safetensors files. Those in `fixtures` are written by `peers/safetensors_peer.py`.

mod fixtures;
mod malformed;
mod memory;
mod names;
mod peer;
mod round_trips;
mod variants;

use std::path::{Path, PathBuf};
use tensor::{AnyTensor, Value, bf16, f16};

fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/safetensors/fixtures");
    folder.join(name).with_extension("safetensors")
}

/// A file with this header and these bytes after it.
fn file(header: &str, data: &[u8]) -> Vec<u8> {
    let len = (header.len() as u64).to_le_bytes();
    [&len, header.as_bytes(), data].concat()
}

fn record<N: Into<String>>(fields: impl IntoIterator<Item = (N, AnyTensor)>) -> Value {
    let mut fields: Vec<_> = (fields.into_iter())
        .map(|(name, tensor)| (name.into(), Value::from(tensor)))
        .collect();
    fields.sort_by(|a: &(String, _), b| a.0.cmp(&b.0));
    Value::record(fields).unwrap()
}

/// A tensor of each type, with the cells that `sample` gives in the Python script.
fn samples(sizes: &[usize]) -> [AnyTensor; 13] {
    let cells = || (0..sizes.iter().product::<usize>() as i64).map(|i| i * 37 % 101 - 50);
    macro_rules! each {
        ($($cell:expr),*) => {
            [$(AnyTensor::from_vec(sizes, cells().map($cell).collect()).unwrap()),*]
        };
    }
    each![
        |x| x > 0,
        |x| x as i8,
        |x| x as i16,
        |x| x as i32,
        |x| x,
        |x| x as u8,
        |x| x as u16,
        |x| x as u32,
        |x| x as u64,
        |x| f16::from_f32(x as f32 / 4.0),
        |x| bf16::from_f32(x as f32 / 4.0),
        |x| x as f32 / 4.0,
        |x| x as f64 / 4.0
    ]
}
