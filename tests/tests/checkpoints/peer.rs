//! Shards and an index that Python's transformers wrote.
#![allow(unsafe_code)]

use crate::Folder;
use std::collections::BTreeMap;
use tensor::{Shared, Value, prelude::*, safetensors};

#[derive(Data, Debug, PartialEq)]
struct Bert {
    #[tensor(rename = "embeddings.word_embeddings.weight")]
    words: Tensor<f32, Shape![50, 8], Shared>,
    #[tensor(rename = "encoder.layer")]
    layers: [Layer; 3],
}

#[derive(Data, Debug, PartialEq)]
struct Layer {
    #[tensor(rename = "attention.self.query.weight")]
    query: Tensor<f32, Shape![8, 8], Shared>,
    #[tensor(rename = "intermediate.dense.weight")]
    up: Tensor<f32, Shape![16, 8]>,
}

fn by_name(value: Value) -> BTreeMap<String, Value> {
    let Value::Record(record) = value else {
        panic!("{value:?}")
    };
    record.into_fields().into_iter().collect()
}

#[test]
#[ignore = "needs Python with transformers and PyTorch"]
fn we_read_what_transformers_shards() {
    let folder = Folder::new();
    tests::run_python(|python| {
        python
            .arg("peers/safetensors_shards.py")
            .arg(folder.0.path())
    });
    assert!(folder.0.path().read_dir().unwrap().count() > 6);

    let [index, whole] =
        ["model.safetensors.index.json", "whole.safetensors"].map(|name| folder.path(name));
    // SAFETY: Python has ended, and nothing else writes to the folder.
    let (typed, untyped): (Bert, Value) = unsafe {
        (
            safetensors::load_mapped(&index).unwrap(),
            safetensors::load_mapped(&index).unwrap(),
        )
    };
    assert_eq!(typed, safetensors::load(&whole).unwrap());
    assert_eq!(typed, safetensors::load(&index).unwrap());
    let expected = by_name(safetensors::load(&whole).unwrap());
    assert_eq!(by_name(untyped), expected);
    assert_eq!(by_name(safetensors::load(&index).unwrap()), expected);

    let entries = safetensors::list(&index).unwrap();
    let cells = entries.iter().map(|x| x.sizes().iter().product::<usize>());
    let metadata = safetensors::metadata(&index).unwrap();
    assert_eq!(
        metadata["total_size"],
        (4 * cells.sum::<usize>()).to_string()
    );
    assert_eq!(metadata["format"], "pt");
}
