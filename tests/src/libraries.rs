//! Stand-ins for shared libraries, and tests that need a process of their own to load one.

use std::path::Path;
use std::process::{Command, Output};

/// Compiles `source`, in the folder `peers`, into the shared library `path`.
pub fn build_library(source: &str, path: &Path) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("peers")
        .join(source);
    let name = path.file_name().unwrap().to_str().unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings"]);
    rustc
        .arg(format!("-Clink-arg=-Wl,-soname,{name}"))
        .arg(source);
    assert!(rustc.arg("-o").arg(path).status().unwrap().success());
}

/// Runs the test `name` again in a child that has the variable `name` set to `case`.
#[track_caller]
pub fn run_in_child(
    name: &str,
    case: &str,
    set_up: impl FnOnce(&mut Command) -> &mut Command,
) -> Output {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = set_up(child.args(["--exact", name]).env(name, case))
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("ok. 1 passed"), "{text}");
    output
}
