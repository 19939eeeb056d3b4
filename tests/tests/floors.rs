//! The library's folders are floors, and each imports only from those below it.

use std::fs;
use std::path::{Path, PathBuf};

const FLOORS: [&[&str]; 9] = [
    &["scalar"],
    &["shape", "element", "storage"],
    &["kernels"],
    &["tensor"],
    &["ops"],
    &["data"],
    &[
        "futhark",
        "dlpack",
        "npy",
        "safetensors",
        "arrow",
        "interop",
        "random",
        "linalg",
        "fft",
        "nn",
    ],
    &["device", "tvm", "parquet", "grad"],
    &["python", "sharded"],
];

fn floor(folder: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&folder))
}

/// What is wrong with one line of the file at `path`, which starts with its folder.
fn faults(path: &Path, line: &str) -> Vec<String> {
    let folder = path.iter().next().unwrap().to_str().unwrap();
    let own = floor(folder).unwrap_or_else(|| panic!("the folder {folder} has no floor"));
    // A macro's output lands in the user's crate, which is above every floor.
    let code = line.split("//").next().unwrap().replace("$crate::", "");
    let mut faults = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut words = rest.split(|c: char| !c.is_alphanumeric() && c != '_');
        let target = words.next().unwrap();
        if target != folder && floor(target).is_none_or(|floor| floor >= own) {
            faults.push(format!("`crate::{target}` is not on a lower floor"));
        }
    }
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    if code.contains(&"super::".repeat(depth)) {
        faults.push("`super` leaves the folder".into());
    }
    if code.contains("pulp") && folder != "kernels" {
        faults.push("only the kernels may name pulp".into());
    }
    faults
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| {
        if path.is_dir() {
            files(&path)
        } else {
            vec![path]
        }
    };
    paths.flat_map(below).collect()
}

#[test]
fn imports_go_down() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tensor/src");
    let (mut all, mut checked) = (String::new(), 0);
    for file in files(&source) {
        let path = file.strip_prefix(&source).unwrap();
        // The files beside `lib.rs` only gather names.
        if path.iter().count() == 1 || path.extension().is_none_or(|end| end != "rs") {
            continue;
        }
        checked += 1;
        for (number, line) in (1..).zip(fs::read_to_string(&file).unwrap().lines()) {
            for fault in faults(path, line) {
                all += &format!("{}:{number}: {fault}\n", path.display());
            }
        }
    }
    assert!(checked > 100, "found only {checked} files");
    assert!(all.is_empty(), "\n{all}");
}

#[test]
fn the_check_sees_each_way_up() {
    let count = |path, line| faults(Path::new(path), line).len();
    assert_eq!(count("ops/zip.rs", "use crate::tensor::Tensor;"), 0);
    assert_eq!(count("ops/zip.rs", "use crate::data::Value;"), 1);
    assert_eq!(count("shape/dim.rs", "use crate::element::Element;"), 1);
    assert_eq!(count("ops/zip.rs", "use crate::{data, Value};"), 1);
    assert_eq!(count("ops/zip.rs", "use super::super::data;"), 1);
    assert_eq!(count("ops/mod.rs", "use super::data;"), 1);
    assert_eq!(count("ops/zip.rs", "use pulp::Simd;"), 1);
}
