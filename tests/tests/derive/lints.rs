//! Generated code trips no lint, even with the strict groups turned on.
#![deny(
    clippy::pedantic,
    clippy::nursery,
    missing_docs,
    unused,
    unused_qualifications
)]
#![deny(
    elided_lifetimes_in_paths,
    single_use_lifetimes,
    trivial_casts,
    unused_results
)]

use std::marker::PhantomData;
use tensor::{Data, Element, Shape, Tensor, View, futhark};

#[derive(Element, Clone, Copy)]
struct Unit;

#[derive(Element, Clone, Copy)]
struct Metres(f32);

#[derive(Element, Clone, Copy)]
enum Single {
    Only,
}

#[derive(Element, Clone, Copy)]
enum Kind<T> {
    Dust,
    Gas,
    Star(T, Metres),
    Planet { rings: Option<u8> },
}

#[derive(Element, Clone, Copy)]
struct Body<T, const N: usize> {
    pos: [T; N],
    kind: Kind<T>,
    marks: (Unit, Single, Field, Spin),
}

#[derive(Element, Clone, Copy)]
#[allow(non_snake_case)]
struct Field {
    E: f32,
    B: f32,
}

#[derive(Element, Clone, Copy)]
#[allow(non_camel_case_types)]
enum Spin {
    up,
    down,
}

#[derive(Data)]
enum Scene {
    Empty,
    Named(String),
    Full { bodies: Vec<Body<f32, 3>> },
}

#[derive(Data)]
#[tensor(write_only)]
struct Borrowed<'a> {
    cells: View<'a, u8, Shape![2]>,
    scene: &'a Scene,
}

#[derive(Element, Clone, Copy, Default)]
#[tensor(discriminants)]
#[repr(u8)]
enum Code {
    #[default]
    Low = 1,
    High = 9,
}

#[derive(Data, Default)]
#[tensor(discriminants)]
#[repr(i32)]
enum Sign {
    #[default]
    Minus = -1,
    Plus = 1,
}

#[derive(Element, Clone, Copy, Default)]
#[tensor(default)]
struct Sample<U> {
    #[tensor(alias = "status")]
    code: Code,
    #[tensor(skip)]
    seen: bool,
    unit: PhantomData<U>,
}

#[derive(Data)]
struct Log {
    #[tensor(default = "Vec::new")]
    samples: Vec<Sample<u8>>,
    #[tensor(default)]
    sign: Sign,
    #[tensor(optional)]
    note: Option<String>,
    #[tensor(skip)]
    cursor: usize,
}

#[test]
fn strictly_linted_attributes_compile() {
    assert!(futhark::type_of::<Log>().is_err());
}

#[test]
fn strictly_linted_types_are_written() {
    let (cells, scene) = (Tensor::ones(), Scene::Empty);
    let borrowed = Borrowed {
        cells: cells.view(),
        scene: &scene,
    };
    let same = futhark::to_binary(&(&cells, &scene)).unwrap();
    assert_eq!(futhark::to_binary(&borrowed).unwrap(), same);
}
