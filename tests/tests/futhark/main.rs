//! Futhark's data formats.

mod corpus;
mod dynamic;
mod errors;
mod exchange;
mod files;
mod hex_floats;
mod layouts;
mod memory;
mod peer;
mod random;
mod round_trips;
mod server_peer;
mod streams;
mod text;
mod text_errors;
mod types;
mod values;

use std::fmt::Debug;
use tensor::{DataError, FromData, futhark};

/// The header of one leaf, built without the crate.
fn header(scalar: &str, sizes: &[u64]) -> Vec<u8> {
    let mut bytes = vec![b'b', 2, sizes.len() as u8];
    bytes.extend(format!("{scalar:>4}").bytes());
    bytes.extend(sizes.iter().flat_map(|size| size.to_le_bytes()));
    bytes
}

fn leaf(scalar: &str, sizes: &[u64], elements: &[u8]) -> Vec<u8> {
    [&header(scalar, sizes), elements].concat()
}

/// Asserts that `value` is written as `bytes`, and `bytes` read as `value`.
#[track_caller]
fn assert_stored<T: FromData + PartialEq + Debug>(value: &T, bytes: &[u8]) {
    assert_eq!(
        futhark::to_binary(value).unwrap(),
        bytes,
        "writing {value:?}"
    );
    assert_eq!(&futhark::from_slice::<T>(bytes).unwrap(), value);
}

#[track_caller]
fn refusal<T: FromData>(bytes: &[u8]) -> DataError {
    let Err(error) = futhark::from_slice::<T>(bytes) else {
        panic!("the data was accepted")
    };
    error
}
