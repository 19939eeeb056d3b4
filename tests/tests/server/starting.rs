//! Programs and compilers that are missing, fail or have awkward names.

use crate::harness::{AWKWARD_NAMES, Log, PATIENCE, SCRIPTED, assert_error, echo, scripted};
use std::fs;
use std::os::unix::fs::symlink;
use std::time::Duration;
use tensor::futhark::ServerErrorKind::{Start, TimedOut};
use tensor::futhark::{Dialect, Server};

#[test]
fn a_program_that_cannot_run_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("dot");
    let name = program.to_str().unwrap();
    assert_error(
        &Server::start(&program).unwrap_err(),
        Start,
        &[name, "os error 2"],
    );
    fs::write(&program, "entry main = 1").unwrap();
    assert_error(
        &Server::start(&program).unwrap_err(),
        Start,
        &[name, "os error 13"],
    );
}

#[test]
fn a_program_that_is_no_server_is_told_how_to_become_one() {
    let error = scripted("is-no-server").start().unwrap_err();
    assert_error(
        &error,
        Start,
        &[SCRIPTED, "`--server`", "Error when reading input #0"],
    );
    assert_eq!(error.status().unwrap().code(), Some(1));
}

#[test]
fn the_time_limit_covers_the_greeting() {
    let builder = scripted("never-greets").timeout(Duration::from_millis(50));
    assert_error(&builder.start().unwrap_err(), TimedOut, &[SCRIPTED, "50ms"]);
}

#[test]
fn a_missing_compiler_is_named() {
    let empty = tempfile::tempdir().unwrap();
    let error = Server::source("dot.fut").env("PATH", empty.path()).start();
    assert_error(&error.unwrap_err(), Start, &["the compiler futhark"]);
    let compiler = empty.path().join("futhark-nightly");
    let error = Server::source("dot.fut").compiler(compiler).start();
    assert_error(
        &error.unwrap_err(),
        Start,
        &["the compiler", "futhark-nightly"],
    );
}

#[test]
fn a_failed_compilation_carries_the_compilers_message() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("dot.fut");
    let error = || {
        Server::source(&source)
            .compiler(SCRIPTED)
            .start()
            .unwrap_err()
    };
    assert_error(&error(), Start, &["dot.fut", "file not found"]);
    fs::write(&source, "}").unwrap();
    assert_error(&error(), Start, &["dot.fut", "Unexpected token"]);
}

#[test]
fn the_paths_of_programs_compilers_and_sources_stay_paths() {
    let folder = tempfile::tempdir().unwrap();
    for name in AWKWARD_NAMES {
        let program = folder.path().join(name);
        let source = folder.path().join(format!("{name}.fut"));
        symlink(SCRIPTED, &program).unwrap();
        fs::write(&source, "entry echo (xs: []i32) = xs").unwrap();
        for builder in [
            Server::builder(&program),
            Server::source(&source).compiler(&program),
        ] {
            let server = builder.timeout(PATIENCE).start().unwrap();
            assert_eq!(echo(&server, &[4, 5]).unwrap(), [4, 5], "{name:?}");
        }
    }
}

#[test]
fn the_older_dialect_is_detected_whether_or_not_the_probe_is_fatal() {
    for fault in ["none", "forgives-unknown-commands"] {
        let (server, log) = Log::start(scripted(fault));
        assert_eq!(
            (server.dialect(), log.count("output")),
            (Dialect::Before0_26, 1)
        );
        assert_eq!(echo(&server, &[1]).unwrap(), [1]);
    }
}

#[test]
fn a_stated_dialect_is_not_probed() {
    let (server, log) = Log::start(scripted("none").dialect(Dialect::Before0_26));
    assert_eq!(echo(&server, &[1]).unwrap(), [1]);
    assert_eq!(log.count("output"), 0);
}

#[test]
fn a_wrongly_stated_dialect_is_blamed() {
    let error = scripted("none")
        .dialect(Dialect::From0_26)
        .start()
        .unwrap_err();
    assert_error(
        &error,
        Start,
        &[
            "as a server of the dialect `From0_26`",
            "Unknown command: output",
        ],
    );
}
