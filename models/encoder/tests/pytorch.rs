//! The encoder beside PyTorch. `TENSOR_MODEL` names the folder that holds the whole model.

use encoder::{Embedding, Encoder, MAX_TOKENS};
use std::path::PathBuf;
use std::process::Command;
use tensor::{prelude::*, safetensors};

#[derive(Data)]
struct Reference {
    tokens: Tensor<i64, Shape![_]>,
    embedding: Embedding,
}

fn folder() -> PathBuf {
    let folder = std::env::var_os("TENSOR_MODEL");
    folder
        .expect("TENSOR_MODEL names the model's folder")
        .into()
}

fn pytorch(sentences: &[impl AsRef<std::ffi::OsStr>]) -> Vec<Reference> {
    let output = tempfile::NamedTempFile::new().unwrap();
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("reference.py")]);
    python.arg(folder()).arg(output.path()).args(sentences);
    assert!(python.status().unwrap().success());
    safetensors::load(output.path()).unwrap()
}

#[test]
#[ignore = "needs PyTorch, transformers and the model"]
fn embeddings_match() {
    let text = "The quick brown fox jumps over a lazy dog while rain falls on the old harbour";
    let words = |count| Vec::from_iter(text.split(' ').cycle().take(count)).join(" ");
    let mut sentences = Vec::from([0, 1, 5, 14, 15, 31, 75, 126, 400].map(words));
    sentences.push("Ça va? 東京, naïve tokenisation… 🦀".into());

    let encoder = Encoder::load(&folder()).unwrap();
    let expected = pytorch(&sentences);
    let lengths = Vec::from_iter(expected.iter().map(|one| one.tokens.len()));
    assert_eq!(lengths[..9], [2, 3, 7, 16, 17, 33, 77, 128, MAX_TOKENS]);
    for (sentence, expected) in sentences.iter().zip(expected) {
        let tokens = encoder.tokenise(sentence).unwrap();
        assert_eq!(tokens.astype::<i64>().to_vec(), expected.tokens.to_vec());
        let error = (encoder.model.embed(&tokens) - expected.embedding)
            .abs()
            .max();
        println!("{} tokens: off by {error:e}", tokens.len());
        assert!(error < 1e-4, "{} tokens: off by {error}", tokens.len());
    }
}

#[test]
#[ignore = "needs PyTorch, transformers and the model"]
fn the_program_prints_each_pair() {
    let sentences = ["A cat sleeps.", "The kitten is napping.", "Rates rose."];
    let mut program = Command::new(env!("CARGO_BIN_EXE_encoder"));
    let output = program.arg(folder()).args(sentences).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();

    let expected = pytorch(&sentences);
    assert_eq!(output.lines().count(), 3);
    for (line, (i, j)) in output.lines().zip([(0, 1), (0, 2), (1, 2)]) {
        let (printed, pair) = line.trim().split_once("  ").unwrap();
        let similarity = expected[i].embedding.dot(&expected[j].embedding);
        assert!((printed.parse::<f32>().unwrap() - similarity).abs() < 1e-3);
        assert_eq!(pair, format!("{:?}  {:?}", sentences[i], sentences[j]));
    }
}

#[test]
fn a_missing_model_is_named() {
    let mut program = Command::new(env!("CARGO_BIN_EXE_encoder"));
    let output = program.args(["nowhere", "a", "b"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("model.safetensors"));
}
