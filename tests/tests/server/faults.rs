//! Servers that die, stall, lie or chatter.

use crate::harness::{assert_error, echo, exists, is_rerun, rerun, scripted};
use std::time::{Duration, Instant};
use std::{env, thread};
use tensor::futhark::ServerErrorKind::{Failed, Stopped, TimedOut};
use tensor::futhark::{Remote, Server, ServerError, ServerErrorKind};

/// The first call fails, the process is reaped, and every later request fails for the same reason.
#[track_caller]
fn assert_ends(server: &Server, kind: ServerErrorKind, parts: &[&str]) -> ServerError {
    assert!(exists(server.id()));
    let error = echo(server, &[7; 100]).unwrap_err();
    assert_error(&error, kind, parts);
    assert!(!exists(server.id()));
    for later in [
        echo(server, &[1]).unwrap_err(),
        server.report().unwrap_err(),
    ] {
        assert_error(&later, kind, parts);
        assert_eq!(later.status(), error.status());
    }
    error
}

#[test]
fn an_exit_during_a_call_gives_its_status_and_stderr() {
    let server = scripted("exits-in-call").start().unwrap();
    let error = assert_ends(&server, Stopped, &["exit status: 3", "Out of memory."]);
    assert_error(&error, Stopped, &["entry `echo`"]);
    assert_eq!(error.status().unwrap().code(), Some(3));
}

#[test]
fn an_exit_with_half_a_value_stored_gives_its_status_and_stderr() {
    let server = scripted("exits-in-store").start().unwrap();
    let error = assert_ends(&server, Stopped, &["No space left on device"]);
    assert_eq!(error.status().unwrap().code(), Some(1));
}

#[test]
fn a_server_that_claims_to_have_stored_a_value_is_stopped() {
    let server = scripted("stores-nothing").start().unwrap();
    assert_ends(&server, Stopped, &["stored no value"]);
}

#[test]
fn a_remote_of_a_dead_server_fails() {
    let server = scripted("exits-in-store").start().unwrap();
    let kept: Remote<Vec<i32>> = server.call("echo", (vec![1, 2],)).unwrap();
    assert_ends(&server, Stopped, &[]);
    let passed = server.call::<Vec<i32>>("echo", (&kept,));
    for error in [
        kept.get().unwrap_err(),
        kept.sizes().unwrap_err(),
        passed.unwrap_err(),
    ] {
        assert_error(&error, Stopped, &["No space left on device"]);
    }
}

#[test]
fn every_thread_learns_of_an_exit() {
    let server = scripted("exits-in-call").start().unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_error(&echo(&server, &[1]).unwrap_err(), Stopped, &["memory"]));
        }
    });
}

#[test]
fn a_call_that_passes_the_time_limit_stops_the_server() {
    for fault in ["never-answers", "traces-for-ever"] {
        // The limit covers the start too, which a busy machine can make slow.
        let mut limits = (0..8).map(|doublings| Duration::from_millis(250 << doublings));
        let start = |limit| Some((scripted(fault).timeout(limit).start().ok()?, limit));
        let (server, limit) = limits.find_map(start).unwrap();
        let began = Instant::now();
        assert_ends(&server, TimedOut, &[&format!("within {limit:?}")]);
        assert!(began.elapsed() >= limit);
    }
}

#[test]
fn a_flood_of_stderr_blocks_nothing() {
    let server = scripted("floods").start().unwrap();
    for item in 0..3 {
        assert_eq!(echo(&server, &[item]).unwrap(), [item]);
    }
}

#[test]
fn an_error_keeps_only_the_end_of_a_flood() {
    let server = scripted("floods-and-exits").start().unwrap();
    let message = assert_ends(&server, Stopped, &[]).to_string();
    assert!(
        message.ends_with("Warning: noise.\nOut of memory."),
        "{message}"
    );
    assert!(message.len() < 5000, "{} bytes", message.len());
}

#[test]
fn traces_go_to_stderr_and_leave_the_result_alone() {
    if is_rerun() {
        let server = scripted("traces").start().unwrap();
        return assert_eq!(echo(&server, &[1, 2]).unwrap(), [1, 2]);
    }
    let test = "faults::traces_go_to_stderr_and_leave_the_result_alone";
    let stderr = rerun(test, &env::temp_dir());
    let traces = (0..10_000).map(|step| format!("trace: step {step}, %%% OK"));
    assert!(stderr.lines().eq(traces), "{stderr:.200}");
}

#[test]
fn a_failure_in_the_program_leaves_the_server_working() {
    let server = scripted("fails-once").start().unwrap();
    let error = echo(&server, &[1]).unwrap_err();
    assert_error(&error, Failed, &["Assertion is false: n > 0\n\nBacktrace:"]);
    assert_eq!(error.status(), None);
    assert_eq!(echo(&server, &[2]).unwrap(), [2]);
}
