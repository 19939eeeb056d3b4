//! Each form of type survives a format.

use std::fmt::Debug;
use tensor::{futhark, prelude::*};

#[track_caller]
fn check<T: FromData + Debug + PartialEq>(value: T, same_bytes: impl Data) {
    let bytes = futhark::to_binary(&value).unwrap();
    assert_eq!(bytes, futhark::to_binary(&same_bytes).unwrap());
    assert_eq!(futhark::from_slice::<T>(&bytes).unwrap(), value);
}

#[test]
fn structs_of_every_form() {
    #[derive(Data, Debug, PartialEq)]
    struct Unit;
    #[derive(Data, Debug, PartialEq)]
    struct Name(String);
    #[derive(Data, Debug, PartialEq)]
    struct Span(u8, Vec<u16>);
    #[derive(Data, Debug, PartialEq)]
    struct Named {
        span: Box<Span>,
        name: Name,
    }

    check(Unit, ());
    check(
        Named {
            span: Box::new(Span(1, vec![2, 3])),
            name: Name("ab".into()),
        },
        ("ab", 1u8, [2u16, 3]),
    );
}

#[test]
fn enums_of_every_form() {
    #[derive(Data, Debug, PartialEq)]
    enum Layer {
        Relu,
        Scale(f32, f32),
        Bias { values: Tensor<f32, Shape![2]> },
    }

    check(Layer::Relu, (1i8, [0f32; 2], 0f32, 0f32));
    check(Layer::Scale(1.0, 2.0), (2i8, [0f32; 2], 1f32, 2f32));
    check(
        Layer::Bias {
            values: Tensor::full(3.0),
        },
        (0i8, [3f32; 2], 0f32, 0f32),
    );
}

#[test]
fn parameters_inside_shapes() {
    #[derive(Data)]
    struct Linear<T: Element, B: Dim, const N: usize> {
        weights: Tensor<T, Shape![(B), N]>,
        scale: T,
    }

    let bytes = futhark::to_binary(&(9i32, [[1, 2, 3], [4, 5, 6]])).unwrap();
    let linear: Linear<i32, Dyn, 3> = futhark::from_slice(&bytes).unwrap();
    assert_eq!((linear.scale, linear.weights.get([1, 0])), (9, 4));
    assert_eq!(futhark::to_binary(&linear).unwrap(), bytes);
}

#[test]
fn a_write_only_type_may_borrow() {
    #[derive(Data)]
    #[tensor(write_only)]
    struct Batch<'a, T> {
        a: View<'a, u8, Shape![2]>,
        b: &'a str,
        c: &'a [T],
    }

    let cells = Tensor::full(7);
    let batch = Batch {
        a: cells.view(),
        b: "x",
        c: &[1u16],
    };
    assert_eq!(
        futhark::to_binary(&batch).unwrap(),
        futhark::to_binary(&([7u8; 2], *b"x", [1u16])).unwrap()
    );
}

#[test]
fn an_error_has_the_whole_path() {
    #[derive(Data, Debug)]
    enum Entry {
        Empty,
        File {
            #[tensor(rename = "fileName")]
            name: String,
        },
    }
    #[derive(Data, Debug)]
    struct Folder {
        entries: Vec<Entry>,
    }

    let bytes = futhark::to_binary(&([1i8, 1], [[65i8], [-1]])).unwrap();
    assert_eq!(
        futhark::from_slice::<Folder>(&bytes).unwrap_err().path(),
        "entries.1.file.fileName"
    );
}
