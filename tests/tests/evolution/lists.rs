//! A wrong name does not pass for an empty list or an empty value.

use crate::{ARCHIVES, Format, Pair, Settings, arrays};
use tensor::{Value, prelude::*};

#[derive(Data, Debug, PartialEq)]
struct Block {
    weight: Pair,
}

#[derive(Data, Debug, PartialEq)]
struct Model {
    embedding: Pair,
    blocks: Vec<Block>,
}

#[derive(Data, Debug, PartialEq)]
struct Stack {
    blocks: Vec<Block>,
}

#[test]
fn a_list_under_another_name_is_an_error() {
    let file = arrays(&[
        "embedding",
        "decoder.layers.0.weight",
        "decoder.layers.1.weight",
    ]);
    let manual = include_str!("../../../docs/changing-a-type.md").replace('\n', " ");
    for format in ARCHIVES {
        let error = format.refusal::<Model>(&file);
        assert!(
            error.starts_with("blocks: ") && manual.contains(&error),
            "{error}"
        );
    }
}

#[test]
fn the_error_suggests_a_prefix() {
    let file = arrays(&["module.blocks.0.weight"]);
    let error = Format::Npz.refusal::<Stack>(&file);
    assert!(
        error.contains(r#"`npz::Options::prefix("module.")`"#),
        "{error}"
    );
    let error = Format::Safetensors.refusal::<Vec<Block>>(&file);
    assert!(
        error.contains(r#"`safetensors::Options::prefix("module.blocks.")`"#),
        "{error}"
    );

    let (bytes, prefix) = (Format::Npz.write(&file), "model.");
    let wrong = Settings {
        prefix,
        ..Settings::default()
    };
    assert_eq!(
        Format::Npz
            .read_with::<Stack>(&bytes, wrong)
            .unwrap_err()
            .to_string(),
        "model: expected an array that the type names, found only `module.blocks.0.weight: [2]f32` \
         (read it with `npz::Options::prefix(\"module.\")`)"
    );
    assert!(Format::Npz.read_with::<Value>(&bytes, wrong).is_err());
}

#[test]
fn a_read_that_uses_no_array_is_an_error() {
    #[derive(Data, Debug)]
    struct Maybe {
        #[tensor(optional)]
        bias: Option<Pair>,
    }
    for format in ARCHIVES {
        let expected = "expected an array that the type names, found 2 others, such as `a: [2]f32`";
        assert_eq!(format.refusal::<Stack>(&arrays(&["a", "b"])), expected);
        assert!(
            format
                .refusal::<Maybe>(&arrays(&["fc.bias"]))
                .contains(r#"prefix("fc.")"#)
        );
    }
}

#[test]
fn default_opts_out() {
    #[derive(Data, Debug)]
    struct Lenient {
        #[tensor(default)]
        blocks: Vec<Block>,
    }
    for format in ARCHIVES {
        assert_eq!(
            format
                .reload::<Lenient>(&arrays(&["h.0.weight"]))
                .unwrap()
                .blocks,
            []
        );
    }
}

#[test]
fn a_list_that_was_saved_empty_loads() {
    let block = || Block {
        weight: Pair::ones(),
    };
    for format in ARCHIVES {
        let two = (Vec::new(), vec![block()]);
        assert_eq!(
            format.reload::<(Vec<Block>, Vec<Block>)>(&two).unwrap(),
            two
        );
        assert_eq!(
            format
                .reload::<Stack>(&Stack { blocks: vec![] })
                .unwrap()
                .blocks,
            []
        );
        let unlike = arrays(&["embedding", "optimiser.0.momentum", "weight"]);
        assert_eq!(format.reload::<Model>(&unlike).unwrap().blocks, []);
    }
}
