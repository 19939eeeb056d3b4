//! Exchanges with Python's safetensors, for every type and rank.

use crate::{record, samples};
use std::fs;
use std::path::Path;
use tensor::safetensors::{self, Options};
use tensor::{Value, prelude::*};

fn python(command: &str, file: &Path) {
    tests::run_python(|python| {
        python
            .args(["peers/safetensors_peer.py", command])
            .arg(file)
    });
}

/// What `matrix` gives in the script.
fn matrix() -> Value {
    let ranks = (1..=8).map(|rank| &[2, 3, 1, 2, 1, 2, 1, 2][..rank]);
    let shapes = [&[][..], &[0], &[2, 0, 3]].into_iter().chain(ranks);
    record(shapes.enumerate().flat_map(|(index, sizes)| {
        samples(sizes).map(|x| (format!("{}.{index}", x.scalar_type()), x))
    }))
}

#[test]
#[ignore = "needs Python with safetensors and PyTorch"]
fn we_read_and_write_what_python_writes() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    python("write", &path);
    assert_eq!(safetensors::load::<Value>(&path).unwrap(), matrix());
    assert!(safetensors::to_vec(&matrix()).unwrap() == fs::read(&path).unwrap());
}

#[test]
#[ignore = "needs Python with safetensors and PyTorch"]
fn numpy_and_pytorch_read_what_we_write() {
    let x = Tensor::<f32, Shape![3, 4]>::arange();
    let first = x.view().index_axis::<0>(0);
    let views = (
        x.t(),
        x.view().flip::<1>(),
        x.view().index_axis::<1>(1),
        first.broadcast_to(shape![2, 4]),
    );
    let Value::Record(matrix) = matrix() else {
        unreachable!()
    };
    let mut fields = matrix.into_fields();
    fields.push(("views".into(), Value::of(&views).unwrap()));

    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let options = Options::new()
        .metadata("format", "pt")
        .metadata("note", "a \"naïve\"\n\\");
    options
        .save(&path, &Value::record(fields).unwrap())
        .unwrap();
    python("check", &path);
}
