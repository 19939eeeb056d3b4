//! Each type of `layouts/` goes through an entry point of the same name, which changes every part.

use super::start;
use crate::layouts::element::*;
use std::fmt::Debug;
use tensor::futhark::{Remote, Server};
use tensor::{Value, f16, prelude::*};

/// Asserts the result both when values travel with the call, and when they stay on the server.
#[track_caller]
fn assert_gives<A: Data, R: FromData + PartialEq + Debug>(
    server: &Server,
    entry: &str,
    argument: A,
    expected: R,
) {
    let kept: Remote<R> = server
        .call(entry, (server.put(&argument).unwrap(),))
        .unwrap();
    assert_eq!(kept.get().unwrap(), expected, "{entry}, kept");
    assert_eq!(
        server.call::<R>(entry, (argument,)).unwrap(),
        expected,
        "{entry}"
    );
}

#[test]
#[ignore = "needs Futhark"]
fn arrays_of_records() {
    let server = start();
    let points = [(14, -1.5), (65531, -7.75), (65528, 4.75)].map(|(y, x)| Point { y, x });
    let moved = points.map(|Point { y, x }| Point {
        y: y / 2,
        x: x + 1.0,
    });
    assert_gives(&server, "array_of_records", points, moved);
    assert_gives(
        &server,
        "array_of_records",
        points.to_vec(),
        tensor![moved[0], moved[1], moved[2]],
    );

    let (none, one): ([Keyed; 0], _) = (
        [],
        [Keyed {
            v: [1.0, 2.0, 3.0],
            k: 0,
        }],
    );
    assert_gives(&server, "array_of_records_empty", none, one);
    assert_gives(&server, "array_of_records_empty", none.to_vec(), one);
    assert_gives(&server, "drop_first", one, none.to_vec());

    let mixed = |v, s, k| Mixed { v, s, k };
    assert_gives(
        &server,
        "array_of_records_with_array_and_sum",
        [
            mixed([248, 37, 255], None, 85),
            mixed([82, 251, 253], Some(u64::MAX - 3), 3),
        ],
        [
            mixed([255, 37, 248], Some(85), 0),
            mixed([253, 251, 82], None, 15),
        ],
    );
}

#[test]
#[ignore = "needs Futhark"]
fn random_arrays_of_sums() {
    let (server, mut rng) = (start(), fastrand::Rng::with_seed(7));
    for len in [0, 1, 4, 1000] {
        let figure = |_| match rng.u8(..3) {
            0 => Figure::Rect(rng.f32(), rng.u32(..)),
            1 => Figure::Circle(rng.f32()),
            _ => Figure::None,
        };
        let figures: Vec<_> = (0..len).map(figure).collect();
        let expected: Vec<_> = figures.iter().copied().map(reshaped).collect();
        assert_gives(&server, "array_of_sums", figures, expected);
    }
}

fn reshaped(figure: Figure) -> Figure {
    match figure {
        Figure::Rect(width, height) => Figure::Circle(width * height as f32),
        Figure::Circle(_) => Figure::None,
        Figure::None => Figure::Rect(0.5, 4_000_000_000),
    }
}

#[test]
#[ignore = "needs Futhark"]
#[rustfmt::skip]
fn flat_records() {
    let server = start();
    assert_gives(
        &server,
        "record_all_scalars",
        Scalars {
            f_u64: u64::MAX - 1, f_i8: -69, f_f16: f16::from_f32(5.75), f_u8: 248, f_bool: true, f_i64: -46,
            f_f32: -7.0, f_u16: 65535, f_i16: 11, f_f64: 9.25, f_u32: u32::MAX, f_i32: -31,
        },
        Scalars {
            f_u64: u64::MAX / 2, f_i8: -23, f_f16: f16::from_f32(11.5), f_u8: 62, f_bool: false, f_i64: -41,
            f_f32: -1.0, f_u16: 65535 / 7, f_i16: 19, f_f64: 18.25, f_u32: u32::MAX / 10, f_i32: -20,
        },
    );
    assert_gives(
        &server,
        "record_field_order",
        Order { zeta: -1, alpha: 3.25, mid: 251, _low: true, a10: -22, a9: 62 },
        Order { zeta: 0, alpha: 5.25, mid: 254, _low: false, a10: -18, a9: 67 },
    );
    assert_gives(
        &server,
        "record_numeric_names",
        Numeric { b: -39, ten: 52, two: 40, a: -66, zero: 48 },
        Numeric { b: -38, ten: 54, two: 43, a: -62, zero: 53 },
    );
    assert_gives(
        &server,
        "tuple_twelve",
        (-85i8, 254u8, -56i16, 65531u16, 56i32, 28u32, 11i64, u64::MAX - 6, 7.25f32, 4.0f64, true, f16::from_f32(-9.0)),
        (-84i8, 127u8, -53i16, 16382u16, 61i32, 34u32, 18i64, u64::MAX / 8, 16.25f32, 14.0f64, false, f16::from_f32(3.0)),
    );
}

#[test]
#[ignore = "needs Futhark"]
#[rustfmt::skip]
fn nested_records() {
    let server = start();
    assert_gives(
        &server,
        "record_nested",
        Nested { pos: Point { y: 31, x: 2.5 }, id: 62, extra: (true, Inner { k: 3, j: 7.5 }) },
        Nested { pos: Point { y: 15, x: 3.5 }, id: 64, extra: (false, Inner { k: 6, j: 11.5 }) },
    );
    let (top, bottom) = ([9.75, -2.0, 1.25], [6.75, -9.25, 4.75]);
    assert_gives(
        &server,
        "record_with_arrays",
        Arrays { w: [top, bottom], bias: [32, 250], n: -36, none: [] },
        Arrays { w: [bottom, top], bias: [16, 125], n: -38, none: [] },
    );
    assert_gives(&server, "record_with_unit", WithUnit { b: 47, a: () }, WithUnit { b: 48, a: () });
}

#[test]
#[ignore = "needs Futhark"]
fn sums_of_scalars() {
    let server = start();
    let colours = [Colour::Red, Colour::Green, Colour::Blue, Colour::Black];
    for (index, colour) in colours.into_iter().enumerate() {
        assert_gives(
            &server,
            "enum_no_payload",
            colour,
            (colours[(index + 1) % 4], index as i32 + 1),
        );
    }
    for figure in [Figure::Rect(-2.75, 48), Figure::Circle(-4.0), Figure::None] {
        assert_gives(&server, "sum_shared_slots", figure, reshaped(figure));
    }
    for (argument, expected) in [
        (
            Signless::C(u32::MAX - 5, -64, 255),
            Signless::B(-64, (u32::MAX - 5) / 255),
        ),
        (Signless::A(29), Signless::D(false, 29.0)),
        (
            Signless::B(19, u32::MAX - 1),
            Signless::C(u32::MAX - 1, 19, 200),
        ),
        (Signless::D(true, 9.5), Signless::A(9)),
    ] {
        assert_gives(&server, "sum_signless_slots", argument, expected);
    }
    assert_gives(
        &server,
        "sum_single_constructor",
        Single::Only(34, -2.75),
        Single::Only(35, -5.5),
    );
}

#[test]
#[ignore = "needs Futhark"]
fn sums_of_compound_values() {
    let server = start();
    for (argument, expected) in [
        (Payloads::B([16, 44], 20), Payloads::A([36, 64])),
        (Payloads::A([16, 31]), Payloads::C(16, [31, 200, 1])),
        (Payloads::C(51, [253, 81, 58]), Payloads::B([253, 58], 51)),
    ] {
        assert_gives(&server, "sum_array_payloads", argument, expected);
    }
    for (argument, expected) in [
        (Wrapper::Outer(Answer::Yes(-1.5)), Wrapper::Byte(200, -1.5)),
        (Wrapper::Outer(Answer::No), Wrapper::Byte(0, 0.0)),
        (Wrapper::Byte(247, -5.5), Wrapper::Outer(Answer::Yes(241.5))),
    ] {
        assert_gives(&server, "sum_nested", argument, expected);
    }
    let point = |y, x| Point { y, x };
    for (argument, expected) in [
        (
            Place::At { y: 65535, x: 5.25 },
            Place::Span(point(65535, 5.25), point(32767, 6.25)),
        ),
        (
            Place::Span(point(74, 4.75), point(63, -9.0)),
            Place::At { y: 74, x: -9.0 },
        ),
        (Place::Nowhere, Place::Nowhere),
    ] {
        assert_gives(&server, "sum_record_payload", argument, expected);
    }
}

/// Asserts that the result, as a `Value`, converts to `expected`, and gives its type.
#[track_caller]
fn value_type<R: FromData + PartialEq + Debug>(
    server: &Server,
    entry: &str,
    argument: impl Data,
    expected: R,
) -> String {
    let value: Value = server
        .call(entry, (Value::of(&argument).unwrap(),))
        .unwrap();
    let ty = value.type_with_sizes();
    assert_eq!(value.into_typed::<R>().unwrap(), expected, "{entry}");
    ty
}

#[test]
#[ignore = "needs Futhark"]
fn a_value_has_the_names_that_the_server_tells() {
    let server = start();
    let (point, moved) = (Point { y: 8, x: 1.0 }, Point { y: 4, x: 2.0 });
    assert_eq!(value_type(&server, "identity", 3, 3), "i32");
    assert_eq!(
        value_type(&server, "grid", 1i64, [[0i64], [10]]),
        "[2][1]i64"
    );
    assert_eq!(
        value_type(&server, "summary", [1, 2], (3, [2, 1], 2i64)),
        "(i32, [2]i32, i64)"
    );
    assert_eq!(value_type(&server, "nothing", 1, ()), "()");
    assert_eq!(
        value_type(&server, "array_of_records", [point; 3], [moved; 3]),
        "[3]{x: f32, y: u16}"
    );
    assert_eq!(
        value_type(&server, "halve", 6, Some(3u32)),
        "#none | #some u32"
    );
    assert_eq!(
        value_type(&server, "halve_all", [6, 7], [Some(3u32), None]),
        "[2](#none | #some u32)"
    );

    let arrays = |bias| Arrays {
        w: [[0.0; 3]; 2],
        bias,
        n: 1,
        none: [],
    };
    assert_eq!(
        value_type(
            &server,
            "record_with_arrays",
            arrays([2, 4]),
            arrays([1, 2])
        ),
        "{bias: [2]u8, n: i64, none: [0]i32, w: [2][3]f32}"
    );
}

#[test]
#[ignore = "needs Futhark"]
fn a_value_of_an_abbreviated_sum_is_its_arrays_and_can_be_passed_back() {
    let server = start();
    let value: Value = server.call("sum_shared_slots", (Figure::None,)).unwrap();
    assert_eq!(value.type_with_sizes(), "(i8, f32, i32)");
    let figure: Figure = server.call("sum_shared_slots", (value,)).unwrap();
    assert_eq!(figure, reshaped(reshaped(Figure::None)));
}

#[test]
#[ignore = "needs Futhark"]
fn a_value_with_an_abbreviated_sum_anywhere_can_be_passed_back() {
    #[derive(Data, Clone, Debug, PartialEq)]
    struct Tinted {
        c: Colour,
    }

    #[track_caller]
    fn assert_passes_back<T>(server: &Server, entry: &str, first: T, third: T)
    where
        T: FromData + Clone + PartialEq + Debug,
    {
        let second: Value = server.call(entry, (first,)).unwrap();
        assert_gives(server, entry, second, third);
    }

    let (server, figures) = (start(), vec![Figure::None, Figure::Rect(2.0, 3)]);
    let twice: Vec<_> = figures.iter().map(|&one| reshaped(reshaped(one))).collect();
    assert_passes_back(&server, "array_of_sums", figures.clone(), twice.clone());
    let pairs = [figures, twice].map(|figures| (Colour::Blue, figures));
    assert_passes_back(&server, "colours", pairs[0].clone(), pairs[1].clone());
    let tinted = Tinted { c: Colour::Green };
    assert_passes_back(&server, "tint", tinted.clone(), tinted);
    let (v, s, k) = ([1, 2, 250], None, 85);
    let entry = "array_of_records_with_array_and_sum";
    assert_passes_back(&server, entry, [Mixed { v, s, k }], [Mixed { v, s, k: 0 }]);

    // A `Value` may also be one part of an argument.
    let part: Value = server
        .call("array_of_sums", ([Figure::Circle(1.0)],))
        .unwrap();
    let expected = (Colour::Red, [reshaped(Figure::None)]);
    assert_gives(&server, "colours", (Colour::Red, part), expected);

    let wrong = Value::of(&([0i8], [1.0f64], [0i32])).unwrap();
    super::assert_refused(
        server.call::<Value>("array_of_sums", (wrong,)),
        "expected []figure",
    );
}
