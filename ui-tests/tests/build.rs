//! Mistakes that `cargo build` catches, and the corrected twin of every shape mistake.

use std::{collections::BTreeSet, ffi::OsString, fs};

#[test]
#[rustversion::attr(
    not(stable(1.95)),
    ignore = "the expected errors are worded by Rust 1.95"
)]
fn mistakes_fail_cargo_build_and_their_twins_run() {
    let suite = trybuild::TestCases::new();
    suite.compile_fail("shapes/build/*.rs");
    suite.pass("shapes/corrected/*.rs");
}

/// The name and text of each file.
fn files(folders: &[&str], extension: &str) -> Vec<(OsString, String)> {
    let entries = folders
        .iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted
        .map(|path| {
            (
                path.file_name().unwrap().into(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

const MISTAKES: &[&str] = &["shapes/check", "shapes/build"];

#[test]
fn each_mistake_has_a_twin() {
    let names = |folders| {
        files(folders, "rs")
            .into_iter()
            .map(|file| file.0)
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(names(MISTAKES), names(&["shapes/corrected"]));
}

/// Guards against accepting a worse message along with a regenerated `.stderr`.
#[test]
fn each_mistake_gives_one_short_error_on_the_users_line() {
    let errors = files(MISTAKES, "stderr");
    assert_eq!(errors.len(), files(MISTAKES, "rs").len());
    for (name, text) in errors {
        assert_eq!(
            text.lines()
                .filter(|line| line.starts_with("error"))
                .count(),
            1,
            "{name:?}"
        );
        assert!(text.contains("--> shapes/"), "{name:?}");
        assert!(
            !text.contains("UInt") && !text.contains("UTerm"),
            "{name:?}"
        );
        assert!(text.lines().count() <= 22, "{name:?}");
    }
}
