//! Text that is refused.

use crate::refusal;
use tensor::{AnyTensor, DataErrorKind, futhark, prelude::*};

#[test]
fn each_error_has_its_place_the_expected_and_the_found() {
    for (text, message) in [
        ("(-5)", "expected a value, found `(` at line 1, column 1"),
        (
            "[1 2]",
            "expected `,` or `]`, found `2` at line 1, column 4",
        ),
        (
            "[1,2,,]",
            "expected a value or `]`, found `,` at line 1, column 6",
        ),
        (
            "[[1][2]]",
            "expected `,` or `]`, found `[` at line 1, column 5",
        ),
        (
            "[[1, 2],\r\n [3]]",
            "expected a row of length 2, found one of length 1 at line 2, column 4",
        ),
        (
            "[1, [2]]",
            "expected a scalar, found an array at line 1, column 5",
        ),
        (
            "[[1], 2]",
            "expected an array of rank 1, found another rank at line 1, column 7",
        ),
        (
            "[\"ab\", \"c\"]",
            "expected a row of length 2, found one of length 1 at line 1, column 8",
        ),
        ("[1, 2i8]", "expected i32, found `2i8` at line 1, column 5"),
        (
            "[1, 2.0]",
            "expected i32, found `2.0` at line 1, column 5 (an array has the type",
        ),
        (
            "[1, 2",
            "expected `,` or `]`, found the end of the data at line 1, column 6",
        ),
        (
            "1, 2",
            "expected the end of the data, found `,` at line 1, column 2 (a comma goes",
        ),
        (
            "1\n\n2",
            "found `2` at line 3, column 1 (a value is left over)",
        ),
        ("\u{feff}?", "found `?` at line 1, column 1"),
        ("[\"é€\"\u{a0}]", "found U+00A0 at line 1, column 6"),
        (
            "32767u8",
            "expected u8, found `32767u8` at line 1, column 1 (it is out of range",
        ),
        ("[0, 5000000000]", "turn on `wrapping`"),
        ("-129i8", "turn on `wrapping`"),
        ("[]", "write `empty([0]i32)`"),
        (
            "empty([1]i32)",
            "expected an axis of length 0 in `empty`, found [1]i32",
        ),
        (
            "empty([0][-1]i32)",
            "expected the length of an axis, found `-1` at line 1, column 11",
        ),
        (
            "empty([0]bf16)",
            "expected `[` or a scalar type, found `bf16`",
        ),
        (
            " \"abc",
            "expected a closing `\"`, found the end of the data in the string at line 1, column 2",
        ),
        (r#""a\u00e9""#, r"found `\u` at line 1, column 3"),
        (r#""\55296""#, r"found `\55296`"),
    ] {
        let error = refusal::<AnyTensor>(text.as_bytes()).to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn words_that_are_no_numbers() {
    for word in [
        "-",
        "True",
        "1.0i32",
        "_1",
        "0x_1",
        "1i_32",
        "1._5",
        "1-2",
        "truefalse",
        "1i322",
        "-f64.nan",
        "+f64.inf",
        "i32.nan",
        "0x",
        "0b2",
        "0x1.8p",
        "1.5e",
        "1bf16",
        "f32",
        "1..2",
        "+-1",
    ] {
        let error = refusal::<AnyTensor>(format!("[0.5, {word}, 1]").as_bytes());
        assert_eq!((error.line(), error.column()), (Some(1), Some(7)), "{word}");
        assert_eq!(
            error.expected(),
            Some("a number, `true` or `false`"),
            "{word}"
        );
    }
}

#[test]
fn typed_errors_have_the_path_too() {
    #[derive(Data)]
    struct Layer {
        bias: f32,
        weights: Tensor<f32, Shape![2, 2]>,
    }
    let message = |text: &str| refusal::<Layer>(text.as_bytes()).to_string();
    assert_eq!(
        message("0\n[1, 2, 3, 4, 5]"),
        "weights: expected [2][2]f32, found [5]f32 at line 2, column 1"
    );
    assert_eq!(
        message("1i32"),
        "bias: expected f32, found i32 at line 1, column 1"
    );
    assert_eq!(
        message("0"),
        "weights: expected [2][2]f32, found the end of the data"
    );
    assert!(refusal::<u8>(b"-1").to_string().contains("wrapping"));
    assert_eq!(
        refusal::<bool>(b"1").to_string(),
        "expected bool, found `1` at line 1, column 1"
    );
}

#[test]
fn utf_16_is_named() {
    for bytes in [
        &b"\xff\xfe[\x001\x00]\x00"[..],
        b"\xfe\xff\x00[",
        b"[\x001\x00]\x00",
    ] {
        assert!(
            refusal::<Vec<i32>>(bytes).to_string().contains("UTF-16"),
            "{bytes:?}"
        );
    }
}

#[test]
fn endless_input_past_a_limit_is_refused() {
    use std::io::{Read, repeat};
    let brackets = futhark::from_reader::<AnyTensor>(repeat(b'[')).unwrap_err();
    assert_eq!(
        (brackets.expected(), brackets.column()),
        (Some("at most 127 axes"), Some(128))
    );
    let digits = futhark::from_reader::<Vec<f64>>(b"[1, ".chain(repeat(b'1'))).unwrap_err();
    assert_eq!(digits.kind(), DataErrorKind::Unsupported);
    let axes = format!("empty({}u8)", "[0]".repeat(128));
    assert_eq!(
        refusal::<AnyTensor>(axes.as_bytes()).expected(),
        Some("at most 127 axes")
    );
}
