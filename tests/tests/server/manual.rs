//! The samples of `docs/futhark-server.md`, with the program shown there. `build.rs` extracts them.

use crate::harness::{is_rerun, rerun};
use std::process::Command;
use std::{env, fs};
use tensor::futhark::ServerError;

#[test]
#[ignore = "needs futhark"]
fn the_samples_run() {
    // They name files in the working folder, which only a process of its own may change.
    if !is_rerun() {
        let folder = tempfile::tempdir().unwrap();
        return drop(rerun("manual::the_samples_run", folder.path()));
    }
    env::set_current_dir(env::temp_dir()).unwrap();
    let page = include_str!("../../../docs/futhark-server.md");
    let (_, rest) = page.split_once("```futhark").unwrap();
    fs::write("figures.fut", rest.split_once("```").unwrap().0).unwrap();
    let arguments = ["c", "--server", "figures.fut"];
    let status = Command::new("futhark").args(arguments).status().unwrap();
    assert!(status.success());

    let sample = |code: fn() -> Result<(), ServerError>| code().unwrap();
    include!(concat!(env!("OUT_DIR"), "/samples.rs"));
}
