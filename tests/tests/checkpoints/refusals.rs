//! Indices and shards that are wrong.

use crate::Folder;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use tensor::{DataError, DataErrorKind, Value, safetensors};

/// The error that all the readers give.
#[track_caller]
fn refusal(path: &Path) -> DataError {
    let error = safetensors::load::<Value>(path).unwrap_err();
    assert_eq!(
        safetensors::list(path).unwrap_err().to_string(),
        error.to_string()
    );
    assert_eq!(
        safetensors::metadata(path).unwrap_err().to_string(),
        error.to_string()
    );
    error
}

#[track_caller]
fn assert_says(error: &DataError, file: &Path, text: &str) {
    assert!(
        error.file() == Some(file) && error.to_string().contains(text),
        "{error}"
    );
}

#[test]
fn a_shard_cannot_leave_the_folder() {
    let folder = Folder::new();
    let outside = folder.shard("outside", &[("0", 1)]);
    folder.shard("inner/sub/a", &[("0", 1)]);
    let absolute = outside.to_str().unwrap().replace('\\', "/");
    for name in [
        &absolute,
        "../outside",
        "sub/../../outside",
        "./../outside",
        "sub/../sub/a",
        ".. /outside",
        r"..\\outside",
        r"\\outside",
        "C:outside",
        "C:/outside",
        r"sub/a\u0000",
        r"\u002e\u002e/outside",
        "..",
        ".",
        "",
        "sub/",
    ] {
        let index = folder.write(
            "inner/x.json",
            format!(r#"{{"weight_map": {{"0": "{name}"}}}}"#),
        );
        let error = refusal(&index);
        assert_says(
            &error,
            &index,
            "0: expected the name of a file in the index's folder",
        );
        assert_eq!(error.kind(), DataErrorKind::Malformed);
    }
}

#[test]
fn a_missing_shard_is_named() {
    let folder = Folder::new();
    folder.shard("a", &[("0", 1)]);
    let error = refusal(&folder.index(&[("0", "a"), ("1", "b")]));
    assert_says(&error, &folder.path("b"), "the index names this shard");
    assert_eq!(error.io_error().unwrap().kind(), ErrorKind::NotFound);
}

#[test]
fn a_damaged_shard_is_named() {
    let folder = Folder::new();
    let shard = folder.shard("a", &[("0", 1)]);
    let (index, bytes) = (folder.index(&[("0", "a")]), fs::read(&shard).unwrap());
    folder.write("a", &bytes[..bytes.len() - 1]);
    assert_says(&refusal(&index), &shard, "the file is cut short");
    folder.write("a", "version https://git-lfs.github.com/spec/v1\n");
    assert_says(&refusal(&index), &shard, "Git LFS pointer");
    // An index is no shard, not even its own.
    let index = folder.index(&[("0", "model.safetensors.index.json")]);
    assert_says(&refusal(&index), &index, "not a safetensors file");
}

#[test]
fn a_shard_must_hold_what_the_index_places_in_it() {
    let folder = Folder::new();
    let shard = folder.shard("a", &[("0", 1)]);
    folder.shard("b", &[("1", 1), ("2", 1)]);
    let error = refusal(&folder.index(&[("0", "a"), ("1", "b"), ("2", "a")]));
    assert_says(
        &error,
        &shard,
        "2: expected a tensor of this name, found none",
    );
}

#[test]
fn a_name_is_listed_once() {
    let folder = Folder::new();
    folder.shard("a", &[("0", 1)]);
    let index = folder.index(&[("0", "a"), ("0", "a")]);
    assert_says(
        &refusal(&index),
        &index,
        "0: expected one tensor of this name, found two",
    );
}

#[test]
fn an_index_of_pickles_is_explained() {
    let folder = Folder::new();
    let name = "pytorch_model-00001-of-00002.bin";
    let index = folder.index(&[("0", name)]);
    assert_says(&refusal(&index), &folder.path(name), "PyTorch pickle");
    folder.write(name, b"PK\x03\x04\0\0\x08\x08 and the rest");
    assert_says(&refusal(&index), &folder.path(name), "PyTorch pickle");
}

#[test]
fn other_json_is_no_index() {
    let folder = Folder::new();
    let deep = format!(r#"{{"metadata": {{"a": {}"#, "[".repeat(100_000));
    for (text, reason) in [
        (
            r#"{"model_type": "bert", "hidden_size": 384}"#,
            "JSON with no `weight_map`",
        ),
        ("", "no JSON object"),
        (r#"[null, {}]"#, "no JSON object"),
        (r#"{"weight_map": {"0": 1}}"#, "expected a string at line 1"),
        (r#"{"weight_map": []}"#, "each tensor's shard"),
        (r#"{"weight_map": {}, "weight_map": {}}"#, "duplicate field"),
        (r#"{"weight_map": {}} {}"#, "trailing characters"),
        (r#"{"weight_map": {"0": "a"#, "EOF"),
        (&deep, "EOF"),
        (
            "version https://git-lfs.github.com/spec/v1\n",
            "Git LFS pointer",
        ),
    ] {
        let path = folder.write("config.json", text);
        assert_says(&refusal(&path), &path, reason);
    }
}

#[test]
fn an_index_has_a_limit() {
    let folder = Folder::new();
    let index = folder.index(&[("0", "a")]);
    let file = File::options().write(true).open(&index).unwrap();
    file.set_len(100_000_001).unwrap();
    let error = refusal(&index);
    assert_says(&error, &index, "at most 100000000 bytes, found 100000001");
    assert_eq!(error.kind(), DataErrorKind::Unsupported);
}

#[test]
fn a_folder_is_no_shard() {
    let folder = Folder::new();
    fs::create_dir(folder.path("a")).unwrap();
    let error = refusal(&folder.index(&[("0", "a")]));
    assert_says(&error, &folder.path("a"), "expected a file, found a folder");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_waited_for() {
    let folder = Folder::new();
    let pipe = folder.path("pipe.json");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    assert_says(
        &refusal(&folder.index(&[("0", "pipe.json")])),
        &pipe,
        "found a pipe",
    );
    assert_says(&refusal(&pipe), &pipe, "found a pipe");
}
