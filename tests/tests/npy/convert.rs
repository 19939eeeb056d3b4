//! The example `convert`.

#[allow(dead_code)]
#[path = "../../../tensor/examples/convert.rs"]
mod example;

use crate::types::{Bodies, bodies};
use crate::{fixture, fixture_bytes};
use std::fs;
use std::path::{Path, PathBuf};
use tensor::{Value, bf16, futhark, npy::npz, safetensors};

/// What it prints, or its error.
fn convert(paths: &[&Path]) -> Result<String, String> {
    let (paths, mut out) = (Vec::from_iter(paths.iter().map(PathBuf::from)), Vec::new());
    example::run(&paths, &mut out).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(out).unwrap())
}

/// Takes `start` through each pair of `formats`, and back to its own, which must give `expected`.
fn through_each_pair(start: &Path, formats: &[&str], expected: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let end = folder
        .path()
        .join("end")
        .with_extension(start.extension().unwrap());
    for first in formats {
        for second in formats {
            let [a, b] = [("a", first), ("b", second)]
                .map(|(name, format)| folder.path().join(name).with_extension(format));
            for step in [start, &a, &b, &end].windows(2) {
                convert(step).unwrap();
            }
            assert_eq!(fs::read(&end).unwrap(), expected, "{first}, {second}");
        }
    }
}

#[test]
fn one_array_survives_each_pair_of_formats() {
    let formats = ["npy", "NPZ", "safetensors", "txt", "data"];
    through_each_pair(
        &fixture("grid_fortran.npy"),
        &formats,
        &fixture_bytes("grid.npy"),
    );
}

#[test]
fn many_arrays_keep_their_order() {
    let folder = tempfile::tempdir().unwrap();
    let start = folder.path().join("start.txt");
    let text: String = (0..12)
        .map(|at| format!("[{at}u8, 1u8]\n{at}.5f32\n"))
        .collect();
    fs::write(&start, &text).unwrap();
    through_each_pair(
        &start,
        &["npz", "safetensors", "txt", "bin"],
        text.as_bytes(),
    );
    assert!(
        convert(&[&start])
            .unwrap()
            .starts_with("0: [2]u8\n1: f32\n2: [2]u8\n")
    );
}

#[test]
fn records_load_from_each_format() {
    let folder = tempfile::tempdir().unwrap();
    let converted = |name: &str, notes: &str| {
        let path = folder.path().join(name);
        assert_eq!(convert(&[&fixture("bodies.npy"), &path]).unwrap(), notes);
        path
    };
    assert_eq!(
        fs::read(converted("b.npy", "")).unwrap(),
        fixture_bytes("bodies.npy")
    );
    assert_eq!(
        npz::load::<Bodies>(converted("b.npz", "")).unwrap(),
        bodies()
    );
    let path = converted("b.safetensors", "");
    assert_eq!(safetensors::load::<Bodies>(&path).unwrap(), bodies());
    assert!(
        convert(&[&path])
            .unwrap()
            .contains("position: [2][3][3]f32\n")
    );
    let notes = "`id` loses its name, and is array 0\n`mass` loses its name, and is array 1\n\
                 `position` loses its name, and is array 2\n";
    assert_eq!(
        futhark::load::<Bodies>(converted("b.data", notes)).unwrap(),
        bodies()
    );
}

#[test]
fn metadata_is_kept_or_mentioned() {
    let folder = tempfile::tempdir().unwrap();
    let [start, same, other] =
        ["a.safetensors", "b.safetensors", "c.npz"].map(|name| folder.path().join(name));
    let options = safetensors::Options::new().metadata("format", "pt");
    options.save(&start, &(1u8,)).unwrap();
    assert_eq!(convert(&[&start, &same]).unwrap(), "");
    assert_eq!(safetensors::metadata(&same).unwrap()["format"], "pt");
    assert_eq!(
        convert(&[&start, &other]).unwrap(),
        "the metadata `format` is left out\n"
    );
}

#[test]
fn a_refusal_says_why_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    safetensors::save(path("half.safetensors"), &Value::of(&[bf16::ONE]).unwrap()).unwrap();
    for (input, output, expected) in [
        (
            fixture("grid.npy"),
            "out.csv",
            "out.csv: the extension names no format",
        ),
        (
            fixture("unnamed.npz"),
            "out.npy",
            "out.npy: holds one array, not 2: use .npz",
        ),
        (
            fixture("model.npz"),
            "out.safetensors",
            "model.npz: notes: expected",
        ),
        (path("half.safetensors"), "out.npz", "found bf16"),
        (path("half.safetensors"), "out.txt", "bf16"),
        (path("absent.npy"), "out.npz", "absent.npy: "),
    ] {
        let error = convert(&[&input, &path(output)]).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert!(convert(&[]).unwrap_err().starts_with("usage: convert IN"));
    assert!(
        convert(&[&path("absent")])
            .unwrap_err()
            .contains("absent: ")
    );
}

#[test]
fn a_table_passes_through_parquet_and_a_lost_column_is_noted() {
    let folder = tempfile::tempdir().unwrap();
    let sample = Path::new("../tensor/examples/data/trades.parquet");
    assert!(convert(&[sample]).unwrap().contains("price: [200]f64"));
    let [first, middle, last] =
        ["first.parquet", "middle", "last.parquet"].map(|name| folder.path().join(name));
    let notes = convert(&[sample, &first]).unwrap();
    assert_eq!(notes, "the column `trader: [200]string` is left out\n");

    #[derive(tensor::Data, Debug, PartialEq)]
    struct Prices {
        price: Vec<f64>,
    }
    for format in ["npy", "npz", "safetensors"] {
        let middle = middle.with_extension(format);
        convert(&[&first, &middle]).unwrap();
        convert(&[&middle, &last]).unwrap();
        let [found, expected] =
            [&last, sample].map(|path| tensor::parquet::load::<Prices>(path).unwrap());
        assert_eq!(found, expected);
    }
}
