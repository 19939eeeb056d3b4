//! Each form of type survives a tensor, and describes itself.

use std::fmt::Debug;
use tensor::prelude::*;

#[derive(Element, Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Dust,
    RedGiant(f32, u16),
    Planet { radius: f32 },
    Pair((u8, u8)),
    Void(()),
}

#[track_caller]
fn check<T: Element + Debug + PartialEq, const N: usize>(cells: [T; N], description: &str) {
    let tensor = Tensor::<T, Shape![N]>::from_fn(|[index]| cells[index]);
    assert_eq!(tensor.to_vec(), cells);
    assert_eq!(T::element_type().to_string(), description);
}

#[test]
fn structs_of_every_form() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Unit;
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Metres(f64);
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Rgb(u8, u8, u8);
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Mark {
        height: Metres,
        colours: [Rgb; 2],
        note: Option<Unit>,
    }

    check([Unit; 2], "()");
    check([Metres(1.5), Metres(-2.0)], "f64");
    let mark = |x, note| Mark {
        height: Metres(0.5),
        colours: [Rgb(x, 2, 3), Rgb(4, 5, x)],
        note,
    };
    check(
        [mark(1, None), mark(9, Some(Unit))],
        "{height: f64, colours: [2](u8, u8, u8), note: #none | #some ()}",
    );
}

#[test]
fn enums_of_every_form() {
    check(
        [
            Kind::Planet { radius: 2.0 },
            Kind::Dust,
            Kind::RedGiant(1.0, 7),
            Kind::Pair((1, 2)),
            Kind::Void(()),
        ],
        "#dust | #red_giant f32 u16 | #planet {radius: f32} | #pair (u8, u8) | #void ()",
    );
}

#[test]
fn a_tag_is_the_position_and_not_the_discriminant() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Status {
        Fine = 200,
        Missing = 404,
    }
    assert_eq!(Status::Missing.into_leaves(), (1, ()));
    assert_eq!(Status::from_leaves((0, ())), Status::Fine);
    assert_eq!(Status::from_leaves((9, ())), Status::Missing);
}

#[test]
fn type_and_const_parameters() {
    trait Precision {
        type Real;
    }
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Double;
    impl Precision for Double {
        type Real = f64;
    }

    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Path<T = f32, const N: usize = 2>
    where
        T: PartialEq,
    {
        points: [T; N],
        start: T,
        end: T,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Reading<P: Precision, E> {
        Value(P::Real),
        Fault(E),
    }

    let path: Path = Path {
        points: [1.0, 2.0],
        start: 0.0,
        end: 3.0,
    };
    check([path], "{points: [2]f32, start: f32, end: f32}");
    check(
        [Reading::<Double, u8>::Value(0.5), Reading::Fault(3)],
        "#value f64 | #fault u8",
    );
}

#[test]
#[allow(clippy::upper_case_acronyms)]
fn names() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Request {
        HTTPGet,
        Utf8Text,
        #[tensor(rename = "Other")]
        Unknown,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    #[tensor(rename_all = "camelCase")]
    struct Entry {
        first_seen: u8,
        #[tensor(rename = "last_seen")]
        last_seen: u8,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    #[tensor(rename_all = "SCREAMING_SNAKE_CASE")]
    enum Level {
        VeryLow { by_how_much: u8 },
    }

    check(
        [Request::HTTPGet, Request::Utf8Text, Request::Unknown],
        "#http_get | #utf8_text | #Other",
    );
    check(
        [Entry {
            first_seen: 1,
            last_seen: 2,
        }],
        "{firstSeen: u8, last_seen: u8}",
    );
    check(
        [Level::VeryLow { by_how_much: 1 }],
        "#VERY_LOW {by_how_much: u8}",
    );
}
