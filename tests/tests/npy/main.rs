//! NumPy's files. Those in `fixtures` come from NumPy 2.4, through `peers/npy_fixtures.py`.

mod archives;
#[cfg(all(feature = "parquet", feature = "safetensors"))]
mod convert;
mod damaged_archives;
mod errors;
mod memory;
mod peer;
mod reading;
mod round_trips;
mod spellings;
mod types;

use std::path::PathBuf;
use tensor::{DataError, Entry};

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/npy/fixtures", name]
        .iter()
        .collect()
}

fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

/// A file of version 2 with this header.
fn file(header: &str, data: &[u8]) -> Vec<u8> {
    let len = (header.len() as u32).to_le_bytes();
    [b"\x93NUMPY\x02\x00", &len[..], header.as_bytes(), data].concat()
}

fn array(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}");
    file(&header, data)
}

#[track_caller]
fn message<T>(result: Result<T, DataError>) -> String {
    result.err().expect("it is refused").to_string()
}

fn texts(entries: Result<Vec<Entry>, DataError>) -> Vec<String> {
    entries.unwrap().iter().map(Entry::to_string).collect()
}

/// An archive of one member, `x.npy`, which states `size` whatever it holds.
fn archive(contents: &[u8], deflated: bool, size: usize) -> Vec<u8> {
    let crc = !contents.iter().fold(!0u32, |crc, &byte| {
        let step = |crc: u32, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320);
        (0..8).fold(crc ^ u32::from(byte), step)
    });
    let mut data = contents.to_vec();
    if deflated {
        // One last block, which holds its bytes as they are.
        let len = u16::try_from(contents.len()).unwrap();
        data = [
            &[1],
            &len.to_le_bytes()[..],
            &(!len).to_le_bytes(),
            contents,
        ]
        .concat();
    }
    let words = |words: &[usize]| -> Vec<u8> {
        let bytes = |&word: &usize| (word as u32).to_le_bytes();
        words.iter().flat_map(bytes).collect()
    };
    let method = if deflated { 8 } else { 0 };
    let fields = words(&[crc as usize, data.len(), size, 5]);
    let common = [&[20, 0, 0, 0, method, 0, 0, 0, 33, 0], &fields[..]].concat();
    let member = [b"PK\x03\x04", &common[..], b"x.npy", &data].concat();
    let directory = [b"PK\x01\x02\x14\x03", &common[..], &[0; 14], b"x.npy"].concat();
    let end = words(&[0, 0x1_0001, directory.len(), member.len()]);
    [&member[..], &directory, b"PK\x05\x06", &end, &[0, 0]].concat()
}
