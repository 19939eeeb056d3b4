//! What is said of data that is wrong.

use crate::values::{Row, Rows, row};
use crate::{header, leaf, refusal};
use tensor::{AnyTensor, DataErrorKind, bf16, futhark, prelude::*};

#[derive(Data)]
struct Digits {
    images: Tensor<u8, Shape![dyn Rows, 8, 8]>,
    labels: Row,
}

#[derive(Element, Clone, Copy)]
enum Three {
    A,
    B(f32),
    C,
}

fn digits(images: &[u64], labels: u64) -> Vec<u8> {
    let zeros = |sizes: &[u64]| {
        leaf(
            "u8",
            sizes,
            &vec![0; sizes.iter().product::<u64>() as usize],
        )
    };
    [zeros(images), zeros(&[labels])].concat()
}

#[test]
fn a_wrong_shape_gives_both() {
    let error = refusal::<Digits>(&digits(&[3, 64], 3));
    assert_eq!(
        error.to_string(),
        "images: expected [_][8][8]u8, found [3][64]u8"
    );
    assert_eq!(
        (error.kind(), error.path(), error.expected(), error.found()),
        (
            DataErrorKind::Mismatch,
            "images",
            Some("[_][8][8]u8"),
            Some("[3][64]u8")
        ),
    );
    assert_eq!(
        refusal::<Digits>(&digits(&[3, 8, 7], 3)).found(),
        Some("[3][8][7]u8")
    );
    let error = refusal::<Tensor<u8, Shape![2, 2]>>(&leaf("u8", &[5], &[0; 5]));
    assert_eq!(error.to_string(), "expected [2][2]u8, found [5]u8");
}

#[test]
fn a_wrong_type_gives_both() {
    assert_eq!(
        refusal::<f32>(&leaf("i32", &[], &[0; 4])).to_string(),
        "expected f32, found i32"
    );
    assert_eq!(
        refusal::<i32>(&leaf("u32", &[], &[0; 4])).to_string(),
        "expected i32, found u32"
    );
}

#[test]
fn equal_names_must_agree() {
    let message = "labels: expected [3]u8, found [2]u8 (`Rows` is 3 in `images`)";
    assert_eq!(
        refusal::<Digits>(&digits(&[3, 8, 8], 2)).to_string(),
        message
    );

    let images = Tensor::zeros_shaped(shape![dyn Rows = 3, 8, 8]);
    let error = futhark::to_binary(&Digits {
        images,
        labels: row(&[0, 0]),
    })
    .unwrap_err();
    assert_eq!(error.to_string(), message);

    let error = refusal::<Tensor<u8, Shape![dyn Rows, dyn Rows]>>(&leaf("u8", &[1, 2], &[0; 2]));
    assert_eq!(error.expected(), Some("[1][1]u8"));
    // A name reaches into a list, even one that comes first.
    let error = futhark::to_binary(&(vec![row(&[1])], row(&[1, 2]))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "0.0: expected [2]u8, found [1]u8 (`Rows` is 2 in `1`)"
    );
}

#[test]
fn unnamed_lengths_may_differ() {
    type Free = Tensor<u8, Shape![_]>;
    let (a, b): (Free, Free) = futhark::from_slice(&digits(&[3], 2)).unwrap();
    assert_eq!((a.sizes(), b.sizes()), ([3], [2]));
}

#[test]
fn the_columns_of_an_array_must_agree() {
    let bytes = digits(&[3], 2);
    for error in [
        refusal::<Tensor<(u8, u8), Shape![_]>>(&bytes),
        refusal::<Vec<(u8, u8)>>(&bytes),
    ] {
        assert_eq!(
            (error.path(), error.expected(), error.found()),
            ("1", Some("[3]u8"), Some("[2]u8"))
        );
    }
    assert_eq!(refusal::<Vec<(Row, u8)>>(&digits(&[3, 1], 2)).path(), "1");
}

#[test]
fn a_bad_tag_is_placed() {
    let bytes = [
        leaf("i8", &[2, 2], &[0, 2, 3, 1]),
        leaf("f32", &[2, 2], &[0; 16]),
    ]
    .concat();
    let error = refusal::<(Tensor<Three, Shape![2, 2]>,)>(&bytes);
    assert_eq!(
        error.to_string(),
        "0: expected a tag below 3, found tag 3 at index [1, 0]"
    );

    let error = refusal::<Option<Row>>(&[leaf("i8", &[], &[0xfe]), header("i8", &[0])].concat());
    assert_eq!(error.to_string(), "expected a tag below 2, found tag 254");
}

#[test]
fn values_are_neither_missing_nor_left_over() {
    assert_eq!(
        refusal::<Digits>(&[]).to_string(),
        "images: expected [_][8][8]u8, found the end of the data"
    );
    let error = refusal::<Row>(&digits(&[1], 2));
    assert_eq!(
        (error.expected(), error.found()),
        (Some("the end of the data"), Some("[2]u8"))
    );
    let error = refusal::<u8>(&leaf("u8", &[], b"1 oops"));
    assert_eq!(
        error.to_string(),
        "expected the end of the data, found `oops` at line 1, column 2"
    );
}

#[test]
fn every_cut_is_an_error() {
    let bytes = digits(&[2, 8, 8], 2);
    for len in 0..bytes.len() {
        let field = if len < 31 + 128 { "images" } else { "labels" };
        assert_eq!(refusal::<Digits>(&bytes[..len]).path(), field);
    }
    assert_eq!(
        refusal::<Digits>(&bytes[..40]).to_string(),
        "images: expected 128 bytes of [2][8][8]u8, found only 9 at byte 31 (the data is cut short)",
    );
}

#[test]
fn a_bad_header_gives_its_offset() {
    let cases: [(&[u8], &str); 6] = [
        (
            b"b\x01\x00 i32",
            "expected format version 2, found version 1 at byte 1",
        ),
        (
            b"b\x02\x80 i32",
            "expected at most 127 axes, found 128 at byte 2",
        ),
        (
            b"b\x02\x00bf16",
            "expected the name of a scalar type, found \"bf16\" at byte 3",
        ),
        (
            b"b\x02\x01 i32\x00",
            "expected the rest of a header, found the end of the data at byte 8",
        ),
        (
            &header("u8", &[0, u64::MAX]),
            "expected the length of an axis, found -1 at byte 15",
        ),
        (
            &header("u8", &[1 << 32, 1 << 32]),
            "expected an array that fits in memory, found [4294967296][4294967296]u8 at byte 23",
        ),
    ];
    for (bytes, message) in cases {
        let error = refusal::<AnyTensor>(bytes);
        assert_eq!(
            (error.kind(), &*error.to_string()),
            (DataErrorKind::Malformed, message)
        );
    }
}

#[test]
fn countless_empty_items_are_refused_at_once() {
    #[derive(Element, Clone, Copy)]
    enum Lone {
        Only([u8; 0]),
    }
    let bytes = header("u8", &[1 << 40, 0]);
    let errors = [
        refusal::<Vec<Row>>(&bytes),
        refusal::<Vec<[u8; 0]>>(&bytes),
        refusal::<Vec<Vec<Row>>>(&header("u8", &[60_000, 60_000, 0])),
        refusal::<Tensor<Lone, Shape![_]>>(&header("i8", &[1 << 40, 0])),
    ];
    for error in errors {
        assert_eq!(
            error.expected(),
            Some("at most 65536 items that hold no data")
        );
    }
}

#[test]
fn what_futhark_cannot_hold_is_refused() {
    let any = || AnyTensor::from(row(&[1]));
    let cases = [
        (futhark::to_binary(&(0u8, bf16::ONE)), "1", "bf16"),
        (
            futhark::to_binary(&AnyTensor::from(Tensor::<bf16, Shape![1]>::zeros())),
            "",
            "bf16",
        ),
        (
            futhark::to_binary(&[(0u8, row(&[1])), (0, row(&[1, 2]))]),
            "1.1",
            "[2]u8",
        ),
        (futhark::to_binary(&Some(any())), "some", "an `AnyTensor`"),
        (
            futhark::to_binary(&Vec::<AnyTensor>::new()),
            "",
            "an empty list",
        ),
    ];
    for (result, path, found) in cases {
        let error = result.unwrap_err();
        assert_eq!(
            (error.kind(), error.path(), error.found()),
            (DataErrorKind::Unsupported, path, Some(found))
        );
    }
}

#[test]
fn an_unused_slot_too_large_for_memory_is_an_error() {
    let empty = Tensor::<u8, _>::zeros_shaped(shape![dyn Rows = 1 << 62, 0]);
    let error = futhark::to_binary(&(empty, None::<Row>, None::<Row>)).unwrap_err();
    assert_eq!(
        error.io_error().unwrap().kind(),
        std::io::ErrorKind::OutOfMemory
    );
}
