//! Every cell of the table in the manual.

use crate::{ALL, STRICT, Settings};
use std::fmt::Debug;
use tensor::{DataError, futhark, prelude::*};

/// Declares each type as an element.
macro_rules! elements {
    ($($item:item)*) => {$( #[derive(Element, Clone, Copy, Debug, PartialEq)] $item )*};
}

elements! {
    struct Point { b: i32, d: i32 }
    struct Added { b: i32, c: i32, d: i32 }
    struct Defaulted { b: i32, #[tensor(default)] c: i32, d: i32 }
    struct Skipped { b: i32, #[tensor(skip)] c: i32, d: i32 }
    struct Removed { d: i32 }
    struct Renamed { a: i32, d: i32 }
    struct Aliased { #[tensor(alias = "b")] a: i32, d: i32 }
    struct Moved { #[tensor(alias = "b")] e: i32, d: i32 }
    struct Reordered { d: i32, b: i32 }
    struct Wider { b: i64, d: i32 }

    enum State { B, D, F }
    enum More { A, B, D, F }
    enum Loaded { A(f32), B, D, F }
    enum Fewer { D, F }
    enum Respelt { A, D, F }
    enum Known { #[tensor(alias = "b")] A, D, F }
    enum Passed { #[tensor(alias = "b")] E, D, F }
    enum Turned { F, D, B }
    #[tensor(discriminants)] #[repr(u16)] enum Code { Found = 200, Missing = 404 }
    #[tensor(discriminants)] #[repr(u16)] enum Codes { Missing = 404, Gone = 410, Found = 200 }
}

/// What each format makes of `old`, when `new` is right. `None` if no value is.
fn row<T: FromData + PartialEq + Debug>(old: impl Data, new: Option<T>, how: Settings) -> String {
    let mut text = Vec::new();
    futhark::write_text(&mut text, &old).unwrap();
    let unnamed = [futhark::to_binary(&old).unwrap(), text].map(|it| futhark::from_slice(&it));
    let named = ALL.map(|format| format.read_with(&format.write(&old), how));
    let word = |result: Result<T, DataError>| match result.ok() {
        None => "error",
        value if value == new => "loads",
        Some(_) => "misread",
    };
    Vec::from_iter(named.into_iter().chain(unnamed).map(word)).join(" | ")
}

fn outcomes(change: &str) -> String {
    use State::{B, D, F};
    fn plain<T: FromData + PartialEq + Debug>(old: impl Data, new: T) -> String {
        row(old, Some(new), Settings::default())
    }
    let (b, d) = (1, 2);
    let (points, states) = ([Point { b, d }], [B, D, F]);
    let widen = Settings {
        widen: true,
        ..Settings::default()
    };
    match change {
        "add a field" => plain(points, [Added { b, c: 0, d }]),
        "add a field with `default`" => plain(points, [Defaulted { b, c: 0, d }]),
        "add a field with `skip`" => plain(points, [Skipped { b, c: 0, d }]),
        "remove a field" => plain(points, [Removed { d }]),
        "remove a field, and read with `strict`" => row(points, Some([Removed { d }]), STRICT),
        "rename a field" => plain(points, [Renamed { a: b, d }]),
        "rename a field, with `alias`" => plain(points, [Aliased { a: b, d }]),
        "rename a field past another, with `alias`" => plain(points, [Moved { e: b, d }]),
        "reorder fields" => plain(points, [Reordered { b, d }]),
        "add a variant" => plain(states, [More::B, More::D, More::F]),
        "add a variant with a payload" => plain(states, [Loaded::B, Loaded::D, Loaded::F]),
        "remove a variant that no cell has" => plain([D], [Fewer::D]),
        "remove a variant that a cell has" => row(states, None::<[Fewer; 3]>, Settings::default()),
        "rename a variant" => plain(states, [Respelt::A, Respelt::D, Respelt::F]),
        "rename a variant, with `alias`" => plain(states, [Known::A, Known::D, Known::F]),
        "rename a variant past another, with `alias`" => plain([B, D], [Passed::E, Passed::D]),
        "reorder variants" => plain(states, [Turned::B, Turned::D, Turned::F]),
        "add and reorder variants with `discriminants`" => {
            plain([Code::Found, Code::Missing], [Codes::Found, Codes::Missing])
        }
        "change a scalar" => plain(points, [Wider { b: 1, d }]),
        "change a scalar, and read with `widen`" => row(points, Some([Wider { b: 1, d }]), widen),
        "change a constant length" => row(points, None::<[Point; 2]>, Settings::default()),
        "make a constant length `_`" => plain(points, points.to_vec()),
        other => panic!("no test for the row {other:?}"),
    }
}

#[test]
fn each_cell_is_true() {
    let page = include_str!("../../../docs/changing-a-type.md");
    let head = "| Change | npy | npz | safetensors | Futhark binary | Futhark text |";
    let rows = page.lines().skip_while(|&line| line != head).skip(2);
    let rows = Vec::from_iter(rows.take_while(|line| !line.is_empty()));
    assert_eq!(rows.len(), 22);
    let true_row = |row: &&str| {
        let change = row.split('|').nth(1).unwrap().trim();
        format!("| {change} | {} |", outcomes(change))
    };
    let wrong = rows
        .iter()
        .map(true_row)
        .filter(|row| !rows.contains(&&**row));
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}
