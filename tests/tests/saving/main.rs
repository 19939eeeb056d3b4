//! What saving and loading ask of the system: access rights, descriptors, disk and memory.
#![cfg(target_os = "linux")]

mod access;
mod descriptors;
mod disk;
mod huge_pages;
mod memory;
mod system;

use std::path::Path;
use tensor::{Data, DataError, FromData, futhark};

struct Format<T> {
    name: &'static str,
    save: fn(&Path, &T) -> Result<(), DataError>,
    to_vec: fn(&T) -> Result<Vec<u8>, DataError>,
}

/// Each format that has a `save`, among the features that are on.
fn formats<T: Data>() -> Vec<Format<T>> {
    macro_rules! format_of {
        ($name:literal, $save:path, $to_vec:path) => {
            Format {
                name: $name,
                save: |path, value| $save(path, value),
                to_vec: |value| $to_vec(value),
            }
        };
    }
    Vec::from([
        format_of!("futhark", futhark::save, futhark::to_binary),
        #[cfg(feature = "npy")]
        format_of!("npy", tensor::npy::save, tensor::npy::to_vec),
        #[cfg(feature = "npy")]
        format_of!("npz", tensor::npy::npz::save, tensor::npy::npz::to_vec),
        #[cfg(feature = "npy")]
        format_of!(
            "npz",
            tensor::npy::npz::save_compressed,
            tensor::npy::npz::to_vec
        ),
        #[cfg(feature = "safetensors")]
        format_of!(
            "safetensors",
            tensor::safetensors::save,
            tensor::safetensors::to_vec
        ),
    ])
}

fn load<T: FromData>(format: &str, path: &Path) -> Result<T, DataError> {
    match format {
        #[cfg(feature = "npy")]
        "npy" => tensor::npy::load(path),
        #[cfg(feature = "npy")]
        "npz" => tensor::npy::npz::load(path),
        #[cfg(feature = "safetensors")]
        "safetensors" => tensor::safetensors::load(path),
        _ => futhark::load(path),
    }
}

/// A new folder, and a file in it that holds `old`.
fn old_file() -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    std::fs::write(&path, "old").unwrap();
    (folder, path)
}

#[track_caller]
fn assert_old_and_alone(path: &Path) {
    assert_eq!(std::fs::read(path).unwrap(), b"old");
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[track_caller]
fn io_kind(error: &DataError) -> std::io::ErrorKind {
    error.io_error().unwrap_or_else(|| panic!("{error}")).kind()
}
