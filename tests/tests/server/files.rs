//! What a server leaves behind, and where its temporary files are.

use crate::harness::{
    AWKWARD_NAMES, Log, PATIENCE, assert_error, echo, entries, exists, is_rerun, rerun,
    rerun_in_folders, scripted,
};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use tensor::futhark::ServerErrorKind::{Start, Stopped};
use tensor::futhark::{Remote, Server};

#[test]
fn the_server_and_a_remote_can_be_dropped_in_either_order() {
    for server_first in [false, true] {
        let (server, log) = Log::start(scripted("none"));
        let remote: Remote<Vec<i32>> = server.call("echo", (vec![1, 2],)).unwrap();
        let (id, folder) = (server.id(), log.folder());
        let left = || (exists(id), folder.exists());
        if server_first {
            drop(server);
            assert_eq!(left(), (false, false));
            assert_error(&remote.get().unwrap_err(), Stopped, &["dropped"]);
            drop(remote);
        } else {
            drop(remote);
            assert_eq!(left(), (true, true));
            drop(server);
        }
        assert_eq!(left(), (false, false));
    }
}

#[test]
fn a_server_that_ignores_the_end_of_its_input_is_ended() {
    let server = scripted("outlives-its-input").start().unwrap();
    let id = server.id();
    assert!(exists(id));
    drop(server);
    assert!(!exists(id));
}

#[test]
fn the_folder_is_private_and_empty_between_calls() {
    let (server, log) = Log::start(scripted("fails-once"));
    for succeeds in [false, true] {
        assert_eq!(echo(&server, &[1]).is_ok(), succeeds);
        assert_eq!(entries(&log.folder()), 0);
    }
    let mode = fs::metadata(log.folder()).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);
}

#[test]
fn no_fault_leaves_a_file() {
    if !is_rerun() {
        return rerun_in_folders("files::no_fault_leaves_a_file", &["tmp"]);
    }
    for fault in [
        "is-no-server",
        "exits-in-call",
        "exits-in-store",
        "stores-half-once",
    ] {
        assert!(
            scripted(fault)
                .start()
                .and_then(|server| echo(&server, &[1]))
                .is_err()
        );
    }
}

#[test]
fn an_awkward_tmpdir_stays_a_path() {
    if !is_rerun() {
        return rerun_in_folders("files::an_awkward_tmpdir_stays_a_path", &AWKWARD_NAMES);
    }
    let (server, log) = Log::start(scripted("none"));
    let before = log.lines().len();
    assert_eq!(echo(&server, &[1, 2]).unwrap(), [1, 2]);
    let mut verbs = log.verbs().split_off(before);
    verbs.retain(|verb| verb != "free");
    assert_eq!(verbs, ["restore", "call", "store"]);
}

#[test]
fn a_missing_tmpdir_is_named() {
    if is_rerun() {
        return assert_error(
            &scripted("none").start().unwrap_err(),
            Start,
            &["not-there"],
        );
    }
    let parent = tempfile::tempdir().unwrap();
    rerun(
        "files::a_missing_tmpdir_is_named",
        &parent.path().join("not-there"),
    );
}

/// The stand-ins have their own idea of quoting, so this asks the real compiler and server.
#[test]
#[ignore = "needs Futhark"]
fn real_futhark_works_in_an_awkward_tmpdir() {
    if !is_rerun() {
        let test = "files::real_futhark_works_in_an_awkward_tmpdir";
        return rerun_in_folders(test, &["two  wörds", "a \"quote\nclear"]);
    }
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("it's a.fut");
    fs::write(&source, "entry double (x: i32) = 2 * x").unwrap();
    let server = Server::source(source).timeout(PATIENCE).start().unwrap();
    assert_eq!(server.call::<i32>("double", (21,)).unwrap(), 42);
}
