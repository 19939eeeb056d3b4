//! The generator beside PyTorch. `TENSOR_GPT2` names the folder that holds the whole model.

use generator::{Context, Generator, Model, Seq};
use std::{path::PathBuf, process::Command};
use tensor::{prelude::*, safetensors};

#[derive(Data)]
struct Reference {
    tokens: Tensor<i64, Shape![dyn Seq]>,
    logits: Tensor<f32, Shape![dyn Seq, 50257]>,
}

#[test]
#[ignore = "needs PyTorch, transformers and the model"]
fn logits_and_text_match() {
    let folder = PathBuf::from(
        std::env::var_os("TENSOR_GPT2").expect("TENSOR_GPT2 names the model's folder"),
    );
    let prompt = "Rain fell on the naïve harbour of 東京, and the boats waited. ".repeat(6)
        + "The captain said";
    let file = tempfile::NamedTempFile::new().unwrap();
    let python = Command::new("python3")
        .args(["-c", include_str!("gpt2_reference.py")])
        .arg(&folder)
        .arg(file.path())
        .arg(&prompt)
        .output()
        .unwrap();
    assert!(
        python.status.success(),
        "{}",
        String::from_utf8_lossy(&python.stderr)
    );
    let expected: Reference = safetensors::load(file.path()).unwrap();

    let generator = Generator::load(&folder).unwrap();
    let (tokens, mut context) = (generator.tokenise(&prompt).unwrap(), Context::default());
    assert_eq!(tokens.astype::<i64>(), expected.tokens);
    // More than one block of queries, then a few beside the cache, then one.
    for end in [100, tokens.len() - 1, tokens.len()] {
        let part = tokens
            .view()
            .slice::<0>(context.tokens()..end)
            .into_dyn::<0, Seq>()
            .to_dense();
        generator.model.next(&part, &mut context).assert_allclose(
            expected.logits.view().index_axis::<0>(end - 1),
            0.0,
            1e-3,
        );
    }

    let narrow = Model::<bf16>::new(safetensors::load(folder.join("model.safetensors")).unwrap());
    let exact = expected
        .logits
        .index_axis::<0>(tokens.len() - 1)
        .softmax::<0>();
    narrow
        .next(&tokens, &mut Context::default())
        .softmax::<0>()
        .assert_allclose(exact, 0.0, 0.03);

    let ours = Command::new(env!("CARGO_BIN_EXE_generator"))
        .arg(&folder)
        .args([&prompt, "12"])
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8(ours.stdout),
        String::from_utf8(python.stdout)
    );
}

#[test]
fn a_missing_model_is_named() {
    let output = Command::new(env!("CARGO_BIN_EXE_generator"))
        .args(["nowhere", "a"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("model.safetensors"));
}
