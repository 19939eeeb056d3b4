//! The classifier beside PyTorch. `TENSOR_RESNET` names the folder that holds the model.

use classifier::{CLASSES, load_model, load_photograph};
use std::{path::PathBuf, process::Command};
use tensor::{prelude::*, random::Rng, safetensors};

fn folder() -> PathBuf {
    std::env::var_os("TENSOR_RESNET")
        .expect("TENSOR_RESNET names the model's folder")
        .into()
}

/// One of the two photographs that scikit-learn ships, which shows a pagoda by a lake.
fn photograph() -> PathBuf {
    let script = "import sklearn; print(sklearn.__path__[0], end='')";
    let output = Command::new("python3")
        .args(["-c", script])
        .output()
        .unwrap();
    PathBuf::from(String::from_utf8(output.stdout).unwrap()).join("datasets/images/china.jpg")
}

#[test]
#[ignore = "needs PyTorch, scikit-learn and the model"]
fn logits_match() {
    let batches = (
        load_photograph(&photograph()).unwrap(),
        Rng::new(1).normal(shape![2, 3, _ = 75, _ = 101]),
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    safetensors::save(file.path(), &batches).unwrap();
    let python = Command::new("python3")
        .args(["-c", include_str!("resnet_reference.py")])
        .arg(folder())
        .arg(file.path())
        .status();
    assert!(python.unwrap().success());
    let expected: (
        Tensor<f32, Shape![One, CLASSES]>,
        Tensor<f32, Shape![2, CLASSES]>,
    ) = safetensors::load(file.path()).unwrap();

    let model = load_model(&folder()).unwrap();
    model
        .forward(&batches.0)
        .assert_allclose(expected.0, 0.0, 1e-4);
    model
        .forward(&batches.1)
        .assert_allclose(expected.1, 0.0, 1e-4);
}

#[test]
#[ignore = "needs scikit-learn and the model"]
fn the_program_names_the_scene() {
    let run = |file: PathBuf| {
        Command::new(env!("CARGO_BIN_EXE_classifier"))
            .args([folder(), file])
            .output()
            .unwrap()
    };
    let lines = String::from_utf8(run(photograph()).stdout).unwrap();
    assert!(
        lines.lines().count() == 5 && lines.contains("palace"),
        "{lines}"
    );
    let refusal = run(folder().join("config.json"));
    assert!(
        refusal.status.code() == Some(1)
            && String::from_utf8_lossy(&refusal.stderr).contains("config.json")
    );
}
