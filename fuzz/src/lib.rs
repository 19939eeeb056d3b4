//! What the targets share: types to read into, and the property that they check.

use tensor::{DataError, prelude::*};

/// What was read can be written, and that reads back as a value that is written the same.
///
/// Bytes are compared, since a NaN equals nothing. An error only has to print.
pub fn check<T>(
    bytes: &[u8],
    read: impl Fn(&[u8]) -> Result<T, DataError>,
    write: impl Fn(&T) -> Result<Vec<u8>, DataError>,
) -> Option<T> {
    let value = read(bytes)
        .inspect_err(|error| assert!(!error.to_string().is_empty()))
        .ok()?;
    let written = match write(&value) {
        // A field of an npy array may have a name that no member of an archive can.
        Err(error) if error.expected() == Some("a name without a NUL") => return Some(value),
        written => written.expect("what was read can be written"),
    };
    let again = read(&written).expect("what was written can be read");
    assert_eq!(write(&again).expect("and written again"), written);
    Some(value)
}

/// The record of the npy fixtures.
#[derive(Element, Clone, Copy)]
pub struct Body {
    position: [f32; 3],
    mass: f64,
    id: u16,
}

#[derive(Element, Clone, Copy)]
pub enum Figure {
    Rect(f32, u32),
    Circle(f32),
    None,
}

#[derive(Element, Clone, Copy)]
pub struct Mixed {
    v: [u8; 3],
    s: Option<u64>,
    k: u32,
}

pub struct Rows;

/// What an element cannot be: a sum of lists and of tensors with named axes.
#[derive(Data)]
pub enum Tree {
    Empty,
    Text(String),
    Pair(
        Tensor<i8, Shape![dyn Rows]>,
        Tensor<bool, Shape![dyn Rows, _]>,
    ),
    Lists(Vec<Option<Vec<u8>>>),
}

#[derive(Data)]
pub struct Layer {
    weight: Tensor<f32, Shape![_, 2]>,
}
