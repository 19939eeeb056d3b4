//! npy files and npz archives.
#![no_main]

use fuzz::{Body, Layer, Mixed, Tree};
use std::io::{Cursor, Write};
use tensor::npy::{self, npz};
use tensor::{AnyTensor, Value, prelude::*};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

#[derive(Data)]
struct Model {
    layers: Vec<Layer>,
    step: i64,
    bodies: Tensor<Body, Shape![_, _]>,
}

fn array<T: Data + FromData>(bytes: &[u8]) {
    fuzz::check(bytes, npy::from_slice::<T>, npy::to_vec);
}

fn archive<T: Data + FromData>(bytes: &[u8]) {
    fuzz::check(bytes, npz::from_slice::<T>, npz::to_vec);
}

/// A fuzzer seldom gets a checksum right by itself.
fn zipped(member: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    zip.start_file("arr_0.npy", stored).unwrap();
    zip.write_all(member).unwrap();
    zip.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        archive::<Value>(bytes);
        archive::<Model>(bytes);
        archive::<Vec<AnyTensor>>(bytes);
        archive::<Vec<Tree>>(bytes);
    } else {
        array::<Value>(bytes);
        array::<Tensor<i32, Shape![_, _, _]>>(bytes);
        array::<Tensor<Body, Shape![_, _]>>(bytes);
        array::<Vec<Mixed>>(bytes);
        archive::<Value>(&zipped(bytes));
    }
});
