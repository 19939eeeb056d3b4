//! Mapped files. Linux says where its mappings are, which shows what was copied.
#![cfg(all(target_os = "linux", target_endian = "little"))]
#![allow(unsafe_code)]

use crate::{Folder, file};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use tensor::safetensors::{self, Options};
use tensor::{AnyTensor, Shared, Value, prelude::*};

type Vector<T> = Tensor<T, Shape![_], Shared>;

fn map<T: FromData>(path: &Path) -> T {
    // SAFETY: no test writes to a file once it is mapped.
    unsafe { safetensors::load_mapped(path) }.unwrap()
}

fn mappings(path: &Path) -> Vec<Range<usize>> {
    let path = fs::canonicalize(path).unwrap();
    let table = fs::read_to_string("/proc/self/maps").unwrap();
    let lines = table
        .lines()
        .filter(|line| line.ends_with(path.to_str().unwrap()));
    let range = |line: &str| {
        let mut ends = line
            .split(['-', ' '])
            .map(|end| usize::from_str_radix(end, 16));
        ends.next().unwrap().unwrap()..ends.next().unwrap().unwrap()
    };
    lines.map(range).collect()
}

fn lies_in<T>(cells: &[T], path: &Path) -> bool {
    mappings(path)
        .iter()
        .any(|range| range.contains(&cells.as_ptr().addr()))
}

fn floats(cells: &[f32]) -> Vec<u8> {
    cells.iter().flat_map(|x| x.to_le_bytes()).collect()
}

/// A file whose tensors `0` and `1` are `[1, 2]` and `[3]`.
fn pair(folder: &Folder) -> PathBuf {
    let tensors = [
        ("0", "F32", vec![2], floats(&[1.0, 2.0])),
        ("1", "F32", vec![1], floats(&[3.0])),
    ];
    folder.write("pair", file(tensors))
}

#[test]
fn shared_tensors_point_into_the_file_and_owned_ones_do_not() {
    let folder = Folder::new();
    let path = pair(&folder);
    let (shared, owned): (Vector<f32>, Tensor<f32, Shape![1]>) = map(&path);
    assert_eq!(
        (shared.as_slice(), owned.as_slice()),
        (&[1.0, 2.0][..], &[3.0][..])
    );
    assert!(lies_in(shared.as_slice(), &path) && !lies_in(owned.as_slice(), &path));
}

#[test]
fn untyped_values_point_into_the_file() {
    let folder = Folder::new();
    let path = pair(&folder);
    let (any,): (AnyTensor,) = map(&path);
    assert!(lies_in(any.as_slice::<f32>().unwrap(), &path));

    let value: Value = map(&path);
    assert_eq!(value, safetensors::load::<Value>(&path).unwrap());
    let Value::Record(record) = value else {
        panic!("{value:?}")
    };
    for (_, field) in record.into_fields() {
        let Value::Tensor(any) = field else {
            panic!("{field:?}")
        };
        assert!(lies_in(any.as_slice::<f32>().unwrap(), &path));
    }
}

#[test]
fn values_inside_a_type_point_into_the_file() {
    let folder = Folder::new();
    let path = folder.path("nested");
    safetensors::save(&path, &(vec![vec![2u8]], Some(vec![3u8]))).unwrap();
    let (list, option): (Vec<Value>, Option<Value>) = map(&path);
    for (value, cell) in [(&list[0], 2u8), (&option.unwrap(), 3)] {
        let Value::Tensor(any) = value else {
            panic!("{value:?}")
        };
        assert_eq!(any.as_slice(), Some(&[cell][..]));
        assert!(lies_in(any.as_slice::<u8>().unwrap(), &path));
    }
}

#[test]
fn a_value_keeps_an_array_of_the_empty_name() {
    let folder = Folder::new();
    let path = folder.shard("tagged", &[("", 1), ("some", 7)]);
    assert_eq!(
        map::<Value>(&path),
        safetensors::load::<Value>(&path).unwrap()
    );
}

#[test]
fn only_the_shards_in_use_are_mapped() {
    let folder = Folder::new();
    let (a, b) = (pair(&folder), folder.shard("b", &[("2", 7)]));
    let unused = folder.shard("c", &[("extra", 8)]);
    let index = folder.index(&[("0", "pair"), ("1", "./pair"), ("2", "b"), ("extra", "c")]);
    let (x, y, z): (Vector<f32>, Vector<f32>, Tensor<u8, Shape![], Shared>) = map(&index);
    assert_eq!((x.sum(), y.sum(), z.sum()), (3.0, 3.0, 7));
    assert!(lies_in(x.as_slice(), &a) && lies_in(y.as_slice(), &a) && lies_in(z.as_slice(), &b));
    assert_eq!((mappings(&a).len(), mappings(&unused).len()), (1, 0));
}

#[test]
fn the_mapping_lasts_as_long_as_any_tensor() {
    let folder = Folder::new();
    let path = pair(&folder);
    let (first, second): (Vector<f32>, Vector<f32>) = map(&path);
    let clone = second.clone();
    drop((first, second));
    assert!(lies_in(clone.as_slice(), &path));
    assert_eq!(std::thread::spawn(move || clone.sum()).join().unwrap(), 3.0);
    assert_eq!(mappings(&path), []);
}

/// The pages are read-only, so a write to them would end the process.
#[test]
fn the_last_tensor_of_a_mapping_is_still_not_written() {
    let folder = Folder::new();
    let path = pair(&folder);
    let only = || map::<(Vector<f32>,)>(&path).0;
    assert_eq!((only() + 1.0).as_slice(), [2.0, 3.0]);
    assert_eq!((-only()).as_slice(), [-1.0, -2.0]);
    assert!(only().into_dlpack().is_read_only());

    let mut dense = only().into_dense();
    dense += 1.0;
    let mut typed = Tensor::<f32, Shape![2]>::try_from(map::<(AnyTensor,)>(&path).0).unwrap();
    typed += 1.0;
    let mut imported = Tensor::<f32, Shape![2]>::try_from(only().into_dlpack()).unwrap();
    imported += 1.0;
    assert_eq!([dense.sum(), typed.sum(), imported.sum()], [5.0; 3]);
    assert_eq!(only().as_slice(), [1.0, 2.0]);
}

#[test]
fn saving_over_a_mapped_file_leaves_its_tensors() {
    let folder = Folder::new();
    let path = pair(&folder);
    let (x, y): (Vector<f32>, Vector<f32>) = map(&path);
    safetensors::save(&path, &(&y, &x)).unwrap();
    assert_eq!(
        safetensors::load::<([f32; 1], [f32; 2])>(&path).unwrap(),
        ([3.0], [1.0, 2.0])
    );
    fs::remove_file(&path).unwrap();
    assert_eq!((x.as_slice(), y.as_slice()), (&[1.0, 2.0][..], &[3.0][..]));
}

#[test]
fn what_cannot_be_used_in_place_is_copied() {
    let folder = Folder::new();
    let path = folder.write(
        "odd",
        file([
            ("0", "BOOL", vec![2], vec![0, 1]),
            ("1", "BOOL", vec![3], vec![0, 2, 1]),
            ("2", "F32", vec![1], floats(&[1.5])),
            ("3", "F32", vec![0], vec![]),
        ]),
    );
    let (valid, other, misaligned, empty): (Vector<bool>, Vector<bool>, Vector<f32>, Vector<f32>) =
        map(&path);
    assert_eq!(
        (valid.as_slice(), other.as_slice()),
        (&[false, true][..], &[false, true, true][..])
    );
    assert_eq!((misaligned.as_slice(), empty.len()), (&[1.5][..], 0));
    assert!(lies_in(valid.as_slice(), &path));
    assert!(!lies_in(other.as_slice(), &path) && !lies_in(misaligned.as_slice(), &path));
}

#[test]
fn floats_are_converted_only_when_asked() {
    let folder = Folder::new();
    let path = pair(&folder);
    // SAFETY: nothing writes to the file.
    let load =
        |options: Options| unsafe { options.load_mapped::<(Vector<f64>, Vector<f32>)>(&path) };
    assert_eq!(load(Options::new()).unwrap_err().found(), Some("[2]f32"));
    let (wide, same) = load(Options::new().convert_floats(true)).unwrap();
    assert_eq!(wide.as_slice(), [1.0, 2.0]);
    assert!(lies_in(same.as_slice(), &path));
}
