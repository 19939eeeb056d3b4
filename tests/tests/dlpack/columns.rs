//! Records and other data as named columns.

use tensor::dlpack::{self, Managed};
use tensor::{Value, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Dust,
    RedGiant(f32, u16),
    Planet { r: f32 },
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body {
    position: [f32; 3],
    k: Kind,
    seen: bool,
}

type Bodies = Tensor<Body, Shape![_]>;

fn bodies() -> Bodies {
    let kinds = [Kind::Planet { r: 2.0 }, Kind::Dust, Kind::RedGiant(1.5, 7)];
    kinds
        .into_iter()
        .map(|k| Body {
            position: [1.0, 2.0, 3.0],
            k,
            seen: k == Kind::Dust,
        })
        .collect()
}

fn listing(columns: &[(String, Managed)]) -> Vec<String> {
    columns
        .iter()
        .map(|(name, column)| format!("{name}: {:?}{}", column.sizes(), column.scalar_type()))
        .collect()
}

#[test]
fn a_tensor_of_records_comes_back_whole_and_uncopied() {
    let x = bodies();
    let address = x.fields().position.unnest().as_slice().as_ptr();
    let columns = x.into_dlpack_columns().unwrap();
    let names = [
        "position: [3, 3]f32",
        "k: [3]u8",
        "k.red_giant.0: [3]f32",
        "k.red_giant.1: [3]u16",
        "k.planet.r: [3]f32",
        "seen: [3]bool",
    ];
    assert_eq!(listing(&columns), names);
    assert!(
        columns
            .iter()
            .all(|(_, column)| column.data().addr() % 64 == 0)
    );

    let through_c = |(name, column): (_, Managed)| {
        // SAFETY: each export is ours, and nobody writes it.
        let column = unsafe { Managed::from_raw(column.into_raw()) };
        (name, column.unwrap())
    };
    let back: Tensor<Body, Shape![_], Shared> =
        dlpack::from_columns(columns.into_iter().rev().map(through_c)).unwrap();
    assert_eq!(back, bodies());
    assert_eq!(back.fields().position.unnest().as_slice().as_ptr(), address);
}

#[test]
fn lists_are_numbered_and_absent_variants_left_out() {
    #[derive(Data, Debug, PartialEq)]
    struct Model {
        layers: Vec<Tensor<f32, Shape![_]>>,
        head: Option<String>,
        tail: Option<String>,
    }
    let layers = (0..11)
        .map(|len| Tensor::ones_shaped(shape![_ = len]))
        .collect();
    let model = Model {
        layers,
        head: Some("hi".into()),
        tail: None,
    };
    let columns = dlpack::to_columns(&model).unwrap();
    assert_eq!(
        listing(&columns)[10..],
        [
            "layers.10: [10]f32",
            "head: []u8",
            "head.some: [2]u8",
            "tail: []u8"
        ]
    );
    assert_eq!(dlpack::from_columns::<Model>(columns).unwrap(), model);

    let untyped: Value =
        dlpack::from_columns(dlpack::to_columns(&(1u8, Some(2i8))).unwrap()).unwrap();
    assert_eq!(untyped.type_with_sizes(), "{0: u8, 1: u8, 1.some: i8}");
}

#[test]
fn a_wrong_column_is_named() {
    let error = |name: &str, column: Option<Managed>| {
        let mut columns = bodies().into_dlpack_columns().unwrap();
        columns.retain(|(other, _)| other != name);
        columns.extend(column.map(|column| (name.into(), column)));
        dlpack::from_columns::<Bodies>(columns)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        error("seen", None),
        "seen: expected [3]bool, found no array of this name"
    );
    assert_eq!(
        error("seen", Some(tensor![true].into_dlpack())),
        "seen: expected [3]bool, found [1]bool"
    );
    assert_eq!(
        error("k", Some(tensor![0i8, 0, 0].into_dlpack())),
        "k: expected [3]u8, found [3]i8"
    );
    assert_eq!(
        error("k", Some(tensor![0u8, 3, 0].into_dlpack())),
        "k: expected a tag below 3, found tag 3 in cell 1"
    );
    assert_eq!(
        error("mass", Some(tensor![1].into_dlpack())),
        "mass: expected no array of this name, found [1]i32"
    );
    assert!(
        dlpack::to_columns(&vec![(); 3])
            .unwrap_err()
            .to_string()
            .contains("no array to keep the length")
    );
}
