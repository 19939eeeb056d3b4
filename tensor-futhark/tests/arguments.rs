//! What the command says to bad arguments. None of this needs Futhark.

use std::process::{Command, Output};

fn run(arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.fut"), "").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tensor-futhark"));
    command
        .args(arguments.split_whitespace())
        .current_dir(&folder);
    let output = command.env("FUTHARK", "./no-compiler").output().unwrap();
    assert!(!folder.path().join("out").exists(), "{arguments}");
    output
}

#[test]
fn each_mistake_is_named() {
    for (arguments, expected) in [
        ("", "expected the command `generate`"),
        ("build a.fut", "expected the command `generate`"),
        ("generate --out out", "expected one program, found []"),
        ("generate a.fut b.fut --out out", "\"b.fut\""),
        ("generate a.fut", "expected --out FOLDER"),
        ("generate a.fut --out", "expected a value after --out"),
        (
            "generate a.fut --out out --fast",
            "there is no option --fast",
        ),
        (
            "generate a.fut --out out --fast=yes",
            "there is no option --fast",
        ),
        (
            "generate a.fut --out out --require-sizes=no",
            "--require-sizes takes no value",
        ),
        ("generate a.fut --out out --backend metal", "metal"),
        (
            "generate a.fut --out out --rust-type body",
            "expected TYPE=PATH",
        ),
        ("generate a.fut --out out --name a/b", "without a slash"),
        ("generate missing.fut --out out", "missing.fut: "),
        (
            "generate a.fut --out=out",
            "cannot run the Futhark compiler \"./no-compiler\"",
        ),
    ] {
        let output = run(arguments);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {said}");
        assert!(said.contains(expected), "{arguments}: {said}");
    }
}

#[test]
fn help_is_no_mistake() {
    let output = run("generate --help");
    assert!(output.status.success() && output.stdout.starts_with(b"usage: "));
}
