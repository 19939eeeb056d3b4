//! Random arrays to and from both of Futhark's readers and printers.

use crate::leaf;
use crate::random::{TYPES, array, assert_same, read_all};
use std::io::{Seek, Write};
use std::{fs, process::Command};
use tensor::{AnyTensor, futhark};

fn pipe(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let output = command
        .stdin(file)
        .output()
        .expect("`futhark` is on the PATH");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn arrays(rounds: usize) -> Vec<AnyTensor> {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut bytes: Vec<_> = TYPES
        .repeat(rounds)
        .iter()
        .flat_map(|scalar| array(scalar, &mut rng))
        .collect();
    // Read by way of `f64`, the shortest digits of this `f32` give its neighbour.
    bytes.extend(leaf("f32", &[], &0x15ae_43fd_u32.to_le_bytes()));
    read_all(&bytes)
}

fn as_text_and_binary(arrays: &[AnyTensor]) -> [Vec<u8>; 2] {
    let text = arrays
        .iter()
        .flat_map(|array| futhark::to_text(array).unwrap().into_bytes());
    [
        text.collect(),
        arrays
            .iter()
            .flat_map(|array| futhark::to_binary(array).unwrap())
            .collect(),
    ]
}

#[test]
#[ignore = "needs Futhark"]
fn futhark_dataset() {
    let arrays = arrays(30);
    for input in as_text_and_binary(&arrays) {
        for form in ["--text", "--binary"] {
            let output = pipe(Command::new("futhark").args(["dataset", form]), &input);
            assert_same(&read_all(&output), &arrays, false, form);
        }
    }
}

#[test]
#[ignore = "needs Futhark"]
fn a_compiled_program() {
    let (arrays, folder) = (arrays(4), tempfile::tempdir().unwrap());
    let parameter = |(i, array): (usize, &AnyTensor)| {
        format!(
            " (x{i}: {}{})",
            "[]".repeat(array.sizes().len()),
            array.scalar_type()
        )
    };
    let parameters: String = arrays.iter().enumerate().map(parameter).collect();
    let results: Vec<_> = (0..arrays.len()).map(|i| format!("x{i}")).collect();
    let source = folder.path().join("echo.fut");
    fs::write(
        &source,
        format!("entry main{parameters} = ({})", results.join(", ")),
    )
    .unwrap();
    pipe(Command::new("futhark").arg("c").arg(&source), b"");

    let echo = || Command::new(source.with_extension(""));
    for input in as_text_and_binary(&arrays) {
        assert_same(
            &read_all(&pipe(echo().arg("-b"), &input)),
            &arrays,
            true,
            "binary results",
        );
        // Its text has six decimals, so the reference is what Futhark makes of that text.
        let text = pipe(&mut echo(), &input);
        let reference = pipe(Command::new("futhark").args(["dataset", "--binary"]), &text);
        assert_same(
            &read_all(&text),
            &read_all(&reference),
            false,
            "text results",
        );
    }
}
