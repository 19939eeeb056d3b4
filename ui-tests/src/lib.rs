//! What the suites in `tests/` share.

pub mod redundant_bounds;

use std::{collections::BTreeMap, fs};

/// The folders with one shape mistake to a file.
pub const SHAPE_MISTAKES: &[&str] = &["shapes/check", "shapes/build"];

/// The text of each file in `folders` that has this extension, by its stem.
pub fn files(folders: &[&str], extension: &str) -> BTreeMap<String, String> {
    let entries = folders
        .iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    (entries.map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(|path| {
            (
                path.file_stem().unwrap().display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}
