//! Matching a type with the names in a file.

use crate::record;
use tensor::{AnyTensor, DataError, DataErrorKind, FromData, Value, prelude::*, safetensors};

type Row = Tensor<f32, Shape![_]>;

/// Reads a file of `f32` zeros with these names and lengths.
fn read<T: FromData>(arrays: &[(&str, usize)]) -> Result<T, DataError> {
    let zeros = |len| AnyTensor::from_vec(&[len], vec![0f32; len]).unwrap();
    let value = record(arrays.iter().map(|&(name, len)| (name, zeros(len))));
    safetensors::from_slice(&safetensors::to_vec(&value).unwrap())
}

fn message<T: FromData>(arrays: &[(&str, usize)]) -> String {
    read::<T>(arrays).err().expect("an error").to_string()
}

#[derive(Data, Debug)]
struct Net<Layers> {
    layers: Layers,
}

#[test]
fn all_faults_are_reported_together() {
    struct Rows;
    #[derive(Data)]
    struct Many {
        #[tensor(rename = "self")]
        fine: Tensor<f32, Shape![dyn Rows]>,
        missing: Row,
        short: Tensor<f32, Shape![3]>,
        ids: Vec<i32>,
        points: Tensor<(f32, f32), Shape![dyn Rows]>,
    }
    let arrays = [
        ("self", 4),
        ("bert.missing", 1),
        ("short", 2),
        ("ids", 1),
        ("points.0", 5),
        ("points.1", 5),
    ];
    assert_eq!(
        message::<Many>(&arrays),
        "4 faults:
  missing: expected [_]f32, found no array of this name (there is `bert.missing`)
  short: expected [3]f32, found [2]f32
  ids: expected [_]i32, found [1]f32
  points.0: expected [4]f32, found [5]f32 (`Rows` is 4 in `self`)"
    );
    let error = read::<Many>(&arrays).err().unwrap();
    assert_eq!(error.kind(), DataErrorKind::Mismatch);
    assert_eq!(
        (error.path(), error.expected()),
        ("missing", Some("[_]f32"))
    );
    assert_eq!(error.faults().nth(1).unwrap().found(), Some("[2]f32"));
}

#[test]
fn a_message_shows_ten_faults() {
    let error = read::<Net<[Row; 25]>>(&[]).unwrap_err();
    assert_eq!(error.faults().len(), 25);
    assert_eq!(error.to_string().lines().count(), 12);
    assert!(error.to_string().ends_with("\n  and 15 more"));
}

#[test]
fn each_item_of_a_list_has_its_own_lengths() {
    struct Width;
    type Pair = (
        Tensor<f32, Shape![dyn Width]>,
        Tensor<f32, Shape![dyn Width]>,
    );
    let mut arrays = [("0.0", 1), ("0.1", 1), ("1.0", 2), ("1.1", 2)];
    assert_eq!(read::<Vec<Pair>>(&arrays).unwrap().len(), 2);
    arrays[3].1 = 3;
    assert_eq!(
        message::<Vec<Pair>>(&arrays),
        "1.1: expected [2]f32, found [3]f32 (`Width` is 2 in `1.0`)"
    );
}

#[test]
fn a_list_leaves_out_no_numbered_item() {
    assert_eq!(
        message::<Net<Vec<Row>>>(&[("layers.0", 1), ("layers.2", 1), ("layers.10", 1)]),
        "layers: expected item 1 or the end of the list, found `layers.2` \
         (a struct with fields renamed to numbers may have gaps)"
    );
    assert_eq!(
        message::<Net<[Row; 2]>>(&[("layers.0", 1), ("layers.1", 1), ("layers.2.bias", 1)]),
        "layers: expected only 2 items, found `layers.2.bias`"
    );
    assert_eq!(
        message::<Net<Vec<Row>>>(&[("layers", 3)]),
        "layers: expected a list of numbered items, found [3]f32"
    );
    for stray in ["layers.1", "layers.00", "layers.99999999999999999999999"] {
        assert!(message::<Net<Vec<Row>>>(&[(stray, 1)]).contains(stray));
    }
}

#[test]
fn other_names_are_extras() {
    let arrays = [("layers.0", 1), ("layers.norm", 1), ("layers2.1", 1)];
    assert_eq!(read::<Net<Vec<Row>>>(&arrays).unwrap().layers.len(), 1);
}

#[test]
fn a_value_takes_everything_at_and_below_its_name() {
    let net: Net<Value> = read(&[("layers", 1), ("layers.a.b", 2), ("other", 3)]).unwrap();
    let again: Value = safetensors::from_slice(&safetensors::to_vec(&net).unwrap()).unwrap();
    let expected = "{layers: [1]f32, layers.a.b: [2]f32}";
    assert_eq!(again.type_with_sizes(), expected);

    let bytes = safetensors::to_vec(&Some(3i8)).unwrap();
    let value: Value = safetensors::from_slice(&bytes).unwrap();
    assert_eq!(safetensors::to_vec(&value).unwrap(), bytes);
}

#[test]
fn names_that_a_header_cannot_hold_are_refused() {
    #[derive(Data)]
    struct Reserved {
        __metadata__: u8,
    }
    let error = safetensors::to_vec(&Reserved { __metadata__: 1 }).unwrap_err();
    assert_eq!(error.kind(), DataErrorKind::Unsupported);
    assert_eq!(error.path(), "__metadata__");

    #[derive(Data)]
    struct Colliding {
        a: (u8,),
        #[tensor(rename = "a.0")]
        b: u8,
    }
    let error = safetensors::to_vec(&Colliding { a: (1,), b: 2 }).unwrap_err();
    assert_eq!((error.path(), error.found()), ("a.0", Some("two")));
}
