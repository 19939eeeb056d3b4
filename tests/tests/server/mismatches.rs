//! Where an error places the difference between two types.

use crate::harness::scripted;
use tensor::futhark::ServerErrorKind::Mismatch;
use tensor::{Value, prelude::*};

/// The message for `value` as the argument of an entry point whose parameter has the type `ty`.
#[track_caller]
fn refusal(ty: &str, value: impl Data) -> String {
    let server = scripted("none").env("PARAMETER", ty).start().unwrap();
    let error = server.call::<Vec<i32>>("echo", (value,)).unwrap_err();
    assert_eq!(error.kind(), Mismatch, "{error}");
    error.to_string().replace("entry `echo`: argument 1: ", "")
}

#[derive(Element, Clone, Copy)]
struct Point {
    y: f32,
    x: f64,
}

const POINT: Point = Point { y: 0.0, x: 0.0 };

#[derive(Element, Clone, Copy)]
enum Figure {
    At(Point),
    Circle(f32),
    Nothing,
}

#[test]
fn the_one_wrong_field_of_fifteen_is_named() {
    let fields: Vec<_> = (0..15).map(|number| format!("f{number}: i32")).collect();
    let field = |number| match number {
        11 => (format!("f{number}"), Value::of(&0i64).unwrap()),
        _ => (format!("f{number}"), Value::of(&0i32).unwrap()),
    };
    let record = Value::record((0..15).rev().map(field)).unwrap();
    assert_eq!(
        refusal(&format!("{{{}}}", fields.join(", ")), record),
        "field `f11`: expected i32, found i64"
    );
}

#[test]
fn a_field_is_named_inside_arrays_tuples_and_sums() {
    assert_eq!(
        refusal("(i32, []{x: f32, y: f32})", (1, [POINT])),
        "field `1`: field `x`: expected f32, found f64"
    );
    assert_eq!(
        refusal("#none | #some {x: f32, y: f32}", Some(POINT)),
        "constructor `#some`: field `x`: expected f32, found f64"
    );
}

#[test]
fn a_missing_surplus_or_misnamed_field_is_named() {
    for (ty, message) in [
        (
            "{x: f64, y: f32, z: u8}",
            "expected the field `z: u8`, found no such field",
        ),
        ("{x: f64}", "expected no further field, found `y: f32`"),
        (
            "{x: f64, z: f32}",
            "expected the field `z: f32`, found `y: f32`",
        ),
    ] {
        assert_eq!(refusal(ty, POINT), message);
    }
}

#[test]
fn a_wrong_constructor_is_named() {
    for (rest, message) in [
        (
            "#circle f64 | #nothing",
            "expected #circle f64, found #circle f32",
        ),
        (
            "#circle f32 | #none",
            "expected the constructor `#none`, found `#nothing`",
        ),
    ] {
        let ty = format!("#at {{x: f64, y: f32}} | {rest}");
        assert_eq!(refusal(&ty, Figure::Nothing), message);
    }
}
