//! Calls to `peers/server.fut`, compiled by the real Futhark, which must be on the `PATH`.

mod layouts;
mod open_lengths;
mod remotes;

use crate::layouts::element::{Colour, Figure, Inner, Point, WithUnit};
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use tensor::futhark::{Dialect, Remote, Server, ServerError, ServerErrorKind};
use tensor::{AnyTensor, Value};

/// Optimising the C would take longer than all the tests.
const QUICK: (&str, &str) = ("CFLAGS", "-O0 -std=c99");

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/server.fut");
    let mut command = Command::new("futhark");
    command
        .args(["c", "--server", "-o", "server_peer", source])
        .envs([QUICK]);
    crate::peer::run(&mut command, folder);
    folder.join("server_peer")
});

fn start() -> Server {
    Server::builder(&*PROGRAM)
        .timeout(Duration::from_secs(60))
        .start()
        .unwrap()
}

#[track_caller]
fn assert_error<T: Debug>(result: Result<T, ServerError>, kind: ServerErrorKind, text: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(text),
        "{error:?}"
    );
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, ServerError>, text: &str) {
    assert_error(result, ServerErrorKind::Mismatch, text);
}

#[test]
#[ignore = "needs Futhark"]
fn entry_points_have_their_types() {
    let server = start();
    assert_eq!(server.dialect(), Dialect::Before0_26);
    let signatures: Vec<_> = server
        .entry_points()
        .iter()
        .map(ToString::to_string)
        .collect();
    for signature in [
        "at: []i32 -> i64 -> i32",
        "bump: *[]i32 -> *[]i32",
        "plain_pair: (u8, u8)",
    ] {
        assert!(
            signatures.iter().any(|found| found == signature),
            "{signatures:#?}"
        );
    }
}

#[test]
#[ignore = "needs Futhark"]
fn a_wrong_call_names_the_entry_and_both_types() {
    let server = start();
    assert_refused(server.call::<i32>("identify", (1,)), "found \"identify\"");
    assert_refused(
        server.call::<i32>("at", ([1],)),
        "the 2 arguments of `at: []i32 -> i64 -> i32`, found 1",
    );
    assert_refused(server.call::<i32>("identity", (1, 2)), "found 2");
    assert_refused(
        server.call::<i32>("at", ([1], 0)),
        "entry `at`: argument 2: expected i64, found i32",
    );
    assert_refused(
        server.call::<i64>("total", ([1i64],)),
        "expected [][]i64, found []i64",
    );
    assert_refused(
        server.call::<u32>("identity", (1,)),
        "entry `identity`: result: expected u32, found i32",
    );
    assert_refused(
        server.call::<Vec<Point>>("array_of_records", ([Inner { k: 1, j: 2.0 }],)),
        "expected []{x: f32, y: u16}, found []{k: i64, j: f64}",
    );
    assert_refused(
        server.call::<WithUnit>("record_with_unit", (((), 1),)),
        "expected {a: (), b: i32}, found ((), i32)",
    );
    assert_refused(
        server.call::<u32>("or_zero", (Some(1),)),
        "expected #none | #some u32, found #none | #some i32",
    );

    // The server hides an abbreviated sum, so only its arrays show these two.
    assert_refused(
        server.call::<Figure>("sum_shared_slots", (Colour::Red,)),
        "argument 1: expected figure, found #red",
    );
    assert_refused(
        server.call::<Colour>("sum_shared_slots", (Figure::None,)),
        "entry `sum_shared_slots`: result",
    );
    assert_eq!(server.call::<i32>("identity", (1,)).unwrap(), 1);
}

/// Each of these would make the server exit, if it were sent.
#[test]
#[ignore = "needs Futhark"]
fn types_known_only_at_run_time_are_checked() {
    let server = start();
    let floats: AnyTensor = tensor::futhark::from_str("[1f32]").unwrap();
    assert_refused(
        server.call::<i32>("sum_three", (&floats,)),
        "expected []i32, found []f32",
    );
    let pair = Value::of(&(1, 2)).unwrap();
    assert_refused(
        server.call::<i32>("identity", (pair,)),
        "expected i32, found (i32, i32)",
    );
    let grid: Remote<Value> = server.call("grid", (1i64,)).unwrap();
    assert_refused(
        server.call::<i32>("sum_three", (&grid,)),
        "expected []i32, found [][]i64",
    );
    let hidden: Remote<Value> = server.call("sum_shared_slots", (Figure::None,)).unwrap();
    assert_refused(server.call::<i32>("identity", (hidden,)), "expected i32");
    assert_refused(
        start().call::<i64>("total", (&grid,)),
        "a `Remote` of this server",
    );
    assert_eq!(server.call::<i64>("total", (grid,)).unwrap(), 10);
}

#[test]
#[ignore = "needs Futhark"]
fn wrong_sizes_are_errors_and_the_server_goes_on() {
    let server = start();
    assert_error(
        server.call::<i32>("sum_three", ([1, 2],)),
        ServerErrorKind::Failed,
        "invalid sizes",
    );
    assert_refused(
        server.call::<[i32; 2]>("count", (3i64,)),
        "expected [2]i32, found [3]i32",
    );
    assert_eq!(server.call::<i32>("sum_three", ([1, 2, 3],)).unwrap(), 6);
}

#[test]
#[ignore = "needs Futhark"]
fn a_failure_has_futharks_message_and_the_server_goes_on() {
    let server = start();
    let cells = server.put(&[7, 8]).unwrap();
    assert_error(
        server.call::<i32>("at", (&cells, 2i64)),
        ServerErrorKind::Failed,
        "Index [2] out of bounds for array of shape [2]",
    );
    assert_error(
        server.call::<i32>("positive", (0,)),
        ServerErrorKind::Failed,
        "Assertion is false: (n > 0)",
    );
    assert_eq!(server.call::<i32>("at", (&cells, 1i64)).unwrap(), 8);
}

#[test]
#[ignore = "needs Futhark"]
fn a_trace_is_not_a_result() {
    assert_eq!(start().call::<i32>("traced", (4,)).unwrap(), 5);
}

#[test]
#[ignore = "needs Futhark"]
fn the_report_has_the_peak_of_memory() {
    let server = Server::builder(&*PROGRAM).arg("--profile").start().unwrap();
    server
        .call::<Remote<Vec<i32>>>("count", (12345i64,))
        .unwrap();
    let report = server.report().unwrap();
    let (_, rest) = report.split_once("\"default space\": ").expect(&report);
    let peak: usize = rest.split('}').next().unwrap().parse().unwrap();
    assert!(peak >= 12345 * size_of::<i32>(), "{report}");
}

#[test]
#[ignore = "needs Futhark"]
fn threads_share_a_server() {
    let server = &start();
    std::thread::scope(|scope| {
        for thread in 0..4 {
            scope.spawn(move || {
                for n in thread * 100..thread * 100 + 50 {
                    assert_eq!(server.call::<i32>("at", ([0, n], 1i64)).unwrap(), n);
                }
            });
        }
    });
}

#[test]
#[ignore = "needs Futhark"]
fn a_source_file_is_compiled_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("-my \"dot\".fut");
    fs::write(
        &source,
        "entry dot (x: []f32) (y: []f32) = f32.sum (map2 (*) x y)",
    )
    .unwrap();
    let builder = Server::source(&source)
        .env(QUICK.0, QUICK.1)
        .backend("multicore");
    let server = builder.arg("--num-threads=2").start().unwrap();
    assert_eq!(
        server
            .call::<f32>("dot", ([1f32, 2.0], [3f32, 4.0]))
            .unwrap(),
        11.0
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    fs::write(&source, "entry wrong = unheard_of").unwrap();
    assert_error(
        Server::source(&source).start(),
        ServerErrorKind::Start,
        "unheard_of",
    );
}
