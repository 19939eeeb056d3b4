//! Runs the peers that are written in Python.

use std::process::Command;

/// What `python3` prints, in the folder `tests`. Panics with its errors if it fails.
#[track_caller]
pub fn run_python(set_up: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let mut python = Command::new("python3");
    python.current_dir(env!("CARGO_MANIFEST_DIR")).arg("-B");
    let output = set_up(&mut python).output();
    let output = output.expect("`python3` is on the PATH");
    let [printed, errors] = [&output.stdout, &output.stderr].map(|x| String::from_utf8_lossy(x));
    assert!(output.status.success(), "{printed}{errors}");
    printed.into_owned()
}
