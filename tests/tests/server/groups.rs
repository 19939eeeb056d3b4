//! No process of a server outlives the server, or the program that started it.

use crate::harness::{PATIENCE, SCRIPTED, assert_error, echo, is_rerun, rerun_command, script};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tensor::futhark::ServerErrorKind::TimedOut;
use tensor::futhark::{Dialect, ServerBuilder};

/// The stand-in as the grandchild of a script. It writes its number to the file `id`.
fn behind_a_script(fault: &str, folder: &Path) -> ServerBuilder {
    script(r#"sh -c 'echo $$ >"$ID"; exec "$0" "$1"' "$0" "$1"; echo ended >&2"#)
        .arg(SCRIPTED)
        .arg(fault)
        .env("ID", folder.join("id"))
        .env("LOG", folder.join("log"))
        .dialect(Dialect::Before0_26)
}

fn succeeds(command: &str) -> bool {
    let output = Command::new("sh").args(["-c", command]).output();
    output.unwrap().status.success()
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(10));
    }
    condition()
}

/// An orphan has ended once it is a zombie, since not every `init` reaps.
#[track_caller]
fn assert_ends(folder: &Path) {
    let id = fs::read_to_string(folder.join("id")).unwrap();
    let id: u32 = id.trim().parse().unwrap();
    let is_zombie =
        || fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    if !eventually(|| is_zombie() || !succeeds(&format!("kill -0 {id}"))) {
        succeeds(&format!("kill -s KILL {id}"));
        panic!("the server was still running");
    }
}

#[test]
fn the_time_limit_ends_a_server_behind_a_script() {
    let folder = tempfile::tempdir().unwrap();
    // The limit covers the start too, which a busy machine can make slow.
    let mut limits = (0..8).map(|doublings| Duration::from_millis(250 << doublings));
    let builder = behind_a_script("never-answers", folder.path());
    let server = limits.find_map(|limit| builder.clone().timeout(limit).start().ok());
    let server = server.unwrap();
    assert_error(&echo(&server, &[1]).unwrap_err(), TimedOut, &[]);
    assert_ends(folder.path());
}

#[test]
fn dropping_ends_a_server_behind_a_script() {
    let folder = tempfile::tempdir().unwrap();
    let builder = behind_a_script("outlives-its-input", folder.path());
    drop(builder.start().unwrap());
    assert_ends(folder.path());
}

#[test]
fn a_server_outlives_the_thread_that_started_it() {
    let folder = tempfile::tempdir().unwrap();
    let builder = behind_a_script("none", folder.path());
    let server = thread::spawn(|| builder.start().unwrap()).join().unwrap();
    assert_eq!(echo(&server, &[1]).unwrap(), [1]);
}

#[test]
fn a_busy_server_ends_with_its_user() {
    if is_rerun() {
        let server = behind_a_script("never-answers", &env::temp_dir());
        panic!("{:?}", echo(&server.start().unwrap(), &[1]));
    }
    // A terminal signals the user's whole group, and `kill` the user alone.
    for kill in ["kill -s TERM -- -", "kill -s KILL "] {
        let folder = tempfile::tempdir().unwrap();
        let mut user = rerun_command("groups::a_busy_server_ends_with_its_user", folder.path())
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let log = || fs::read_to_string(folder.path().join("log")).unwrap_or_default();
        let was_busy = eventually(|| log().contains("call echo"));
        assert!(succeeds(&format!("{kill}{}", user.id())));
        assert!(!user.wait().unwrap().success() && was_busy);
        assert_ends(folder.path());
    }
}
