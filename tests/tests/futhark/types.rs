//! `type_of`, and what the Futhark compiler makes of its output.

use crate::assert_stored;
use crate::peer::run;
use crate::values::{Either, row};
use std::fmt::Debug;
use std::fs;
use std::process::Command;
use tensor::{AnyTensor, Value, bf16, f16, futhark, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Door {
    Open,
    In(i32, f32),
    Pair((i8, bool)),
    Unit(()),
    Named { width: f64, lock: Option<i16> },
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Names {
    #[tensor(rename = "x'")]
    prime: i8,
    #[tensor(rename = "Upper")]
    upper: u16,
    #[tensor(rename = "10")]
    ten: Door,
    _low: bool,
    _1: f32,
    i32: i32,
}

#[derive(Data, Debug, PartialEq)]
struct Model {
    name: String,
    weights: Tensor<f32, Shape![2, 3]>,
    history: Option<Vec<i64>>,
}

#[test]
fn types_are_in_futharks_syntax() {
    assert_eq!(
        futhark::type_of::<Model>().unwrap(),
        "{name: []u8, weights: [2][3]f32, history: #none | #some ([]i64)}"
    );
    assert_eq!(
        futhark::type_of::<[Door]>().unwrap(),
        "[](#open | #in i32 f32 | #pair (i8, bool) | #unit () \
         | #named {width: f64, lock: #none | #some i16})"
    );
    assert_eq!(futhark::type_of::<(u8,)>().unwrap(), "{0: u8}");
}

#[test]
fn a_keyword_saves_and_loads_but_has_no_type() {
    #[derive(Data, Debug, PartialEq)]
    struct Price {
        open: u8,
        r#type: i8,
    }
    let bytes = [crate::leaf("u8", &[], &[1]), crate::leaf("i8", &[], &[2])];
    assert_stored(&Price { open: 1, r#type: 2 }, &bytes.concat());
    assert_eq!(
        futhark::type_of::<(u8, Vec<Price>)>()
            .unwrap_err()
            .to_string(),
        "1.open: expected a name that Futhark allows for a field, found the keyword `open` \
         (give it another with `#[tensor(rename = \"..\")]`)"
    );
}

/// For each name, what `type_of` says of a field and of a constructor, and the types themselves.
macro_rules! named {
    ($($name:literal)*) => {[$({
        #[derive(Data)]
        struct Field {
            #[tensor(rename = $name)]
            field: u8,
        }
        #[derive(Data)]
        enum Constructor {
            #[tensor(rename = $name)]
            Constructor,
        }
        [
            (futhark::type_of::<Field>(), concat!("{", $name, ": u8}")),
            (futhark::type_of::<Constructor>(), concat!("#", $name)),
        ]
    }),*]};
}

#[test]
fn an_unusable_name_is_refused() {
    for (result, text) in named!("a-b" "a b" "a.b" "_" "__a" "1a" "007" "é" "'a").as_flattened() {
        let error = result.as_ref().expect_err(text);
        assert!(error.to_string().contains("rename"), "{error}");
    }
}

#[test]
fn what_futhark_lacks_has_no_type() {
    assert_eq!(futhark::type_of::<(u8, bf16)>().unwrap_err().path(), "1");
    assert_eq!(futhark::type_of::<(AnyTensor,)>().unwrap_err().path(), "0");
    assert!(futhark::type_of::<Value>().is_err());
}

#[test]
#[ignore = "needs Futhark"]
fn the_compiler_agrees_on_names() {
    let folder = tempfile::tempdir().unwrap();
    let names = named!(
        "assert" "case" "def" "do" "else" "entry" "false" "for" "if" "import" "in" "include" "let"
        "local" "loop" "match" "module" "open" "then" "true" "type" "val" "while" "with"
        "a" "A" "a'" "a_" "_a" "_1" "_" "__a" "0" "12" "1a" "a-b" "f32" "unsafe" "map"
    );
    for (result, text) in names.as_flattened() {
        fs::write(folder.path().join("name.fut"), format!("type t = {text}")).unwrap();
        let mut check = Command::new("futhark");
        let output = check
            .args(["check", "name.fut"])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(
            result.as_deref().ok(),
            output.status.success().then_some(*text),
            "{text}"
        );
    }
}

/// Passes `value` through a function whose parameter has the type that `type_of` gives.
fn assert_echoed<T: FromData + Debug + PartialEq>(value: T) {
    let folder = tempfile::tempdir().unwrap();
    let (file, ty) = (
        |name| folder.path().join(name),
        futhark::type_of::<T>().unwrap(),
    );
    // The second field makes every type opaque, so that it has one name in the server.
    let program = format!(
        "type~ t = {{value: {ty}, zero: bool}}
         def parameter (_: {ty}) = 0i32
         entry echo (x: t) : t = x"
    );
    fs::write(file("echo.fut"), program).unwrap();
    let mut compile = Command::new("futhark");
    run(
        compile
            .args(["c", "--server", "echo.fut"])
            .env("CFLAGS", "-O0"),
        folder.path(),
    );

    let sent = (value, false);
    futhark::save(file("in"), &sent).unwrap();
    fs::write(
        file("script"),
        "restore in x t\ncall echo y x\nstore out y\n",
    )
    .unwrap();
    let script = fs::File::open(file("script")).unwrap();
    run(Command::new(file("echo")).stdin(script), folder.path());
    assert_eq!(
        futhark::load::<(T, bool)>(file("out")).unwrap(),
        sent,
        "{ty}"
    );
}

#[test]
#[ignore = "needs Futhark"]
fn a_program_echoes_values_of_the_printed_types() {
    let named = Door::Named {
        width: 0.5,
        lock: Some(-3),
    };
    let doors = [
        Door::Open,
        Door::In(1, 2.0),
        Door::Pair((3, true)),
        Door::Unit(()),
        named,
    ];
    let names = Names {
        prime: 1,
        upper: 65535,
        ten: named,
        _low: true,
        _1: 2.5,
        i32: -4,
    };
    let model = |history| Model {
        name: "né".into(),
        weights: Tensor::full(0.25),
        history,
    };

    assert_echoed((
        1i8,
        2i16,
        3i32,
        4i64,
        5u8,
        6u16,
        7u32,
        u64::MAX,
        f16::ONE,
        1f32,
        2f64,
        true,
    ));
    assert_echoed(((), (7u8,), [[1u32; 2]; 3], [0i8; 0]));
    assert_echoed(doors);
    assert_echoed(names);
    assert_echoed(vec![names; 3]);
    assert_echoed(Vec::<Door>::new());
    assert_echoed((Some(Some(1.5f32)), Some(None::<i64>), None::<[i32; 3]>));
    assert_echoed((model(None), model(Some(vec![1, 2]))));
    assert_echoed(vec![Some(vec![1i32, 2]), None]);
    assert_echoed(vec![String::from("ab"), String::from("cd")]);
    assert_echoed(Either::Foo(row(&[1, 200])));
}
