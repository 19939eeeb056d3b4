//! The dialect of Futhark 0.26, through a stand-in in front of a real 0.25.27 server.

use crate::harness::{Log, NEWER, PATIENCE, assert_error, echo, scripted};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;
use tensor::Value;
use tensor::futhark::ServerErrorKind::{Failed, Mismatch};
use tensor::futhark::{Dialect, Remote, Server};
use tensor::prelude::*;

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/recorded");
const SUM: &str = "shape=circle f32|none|rect f32 u32";

/// `demo.fut`, compiled under the name that its recorded backtrace has.
static DEMO: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo-server");
    let output = Command::new("futhark")
        .args(["c", "--server", "demo.fut", "-o"])
        .arg(&program)
        .current_dir(RECORDED)
        .output()
        .expect("`futhark` is on the PATH");
    assert!(output.status.success(), "{output:?}");
    program
});

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Point {
    y: u16,
    x: f32,
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Figure {
    Circle(f32),
    Rect(f32, u32),
    None,
}

const POINTS: [Point; 2] = [
    Point {
        y: u16::MAX,
        x: 1.5,
    },
    Point { y: 4, x: -2.0 },
];
const FIGURES: [Figure; 3] = [
    Figure::Rect(2.5, u32::MAX),
    Figure::None,
    Figure::Circle(1.0),
];

fn start() -> (Server, Log, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let builder = Server::builder(NEWER)
        .arg(&*DEMO)
        .arg(folder.path().join("scratch"));
    let (server, log) = Log::start(builder.arg(SUM).timeout(PATIENCE));
    (server, log, folder)
}

/// Times vary.
fn untimed(line: &str) -> &str {
    if line.starts_with("runtime: ") {
        "runtime"
    } else {
        line
    }
}

#[test]
#[ignore = "needs Futhark"]
fn the_stand_in_answers_as_the_recorded_server_did() {
    const UNUSED: [&str; 7] = [
        "attributes",
        "construct",
        "destruct",
        "type",
        "unzip",
        "variant",
        "zip",
    ];
    let (recorded, folder) = (Path::new(RECORDED), tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(name);
    for name in ["n", "i", "xs", "point", "points", "shape", "shapes"] {
        let name = format!("{name}.bin");
        fs::copy(recorded.join(&name), file(&name)).unwrap();
    }

    let transcript = fs::read_to_string(recorded.join("new.transcript")).unwrap();
    let (mut script, mut replies, mut is_used) = (String::new(), Vec::new(), true);
    for line in transcript.lines() {
        if let Some(command) = line.strip_prefix("> ") {
            is_used = !UNUSED.contains(&command.split(' ').next().unwrap());
            if is_used {
                script += &format!("{command}\n");
            }
        } else if is_used {
            replies.extend(line.strip_prefix("< ").map(untimed));
        }
    }
    fs::write(file("script"), script).unwrap();

    let output = Command::new(NEWER)
        .arg(&*DEMO)
        .args(["scratch", SUM])
        .current_dir(folder.path())
        .stdin(File::open(file("script")).unwrap())
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(stdout.lines().map(untimed).collect::<Vec<_>>(), replies);
    let ending = format!("! newsrv: {stderr}exit {}", output.status.code().unwrap());
    assert!(transcript.trim_end().ends_with(&ending), "{ending}");
    assert_eq!(
        fs::read(file("out.bin")).unwrap(),
        fs::read(recorded.join("out.bin")).unwrap()
    );
}

#[test]
#[ignore = "needs Futhark"]
fn each_dialect_is_detected_and_lists_the_same_entry_points() {
    let ((newer, log, _folder), older) = (start(), Server::start(&*DEMO).unwrap());
    assert_eq!(
        (older.dialect(), newer.dialect()),
        (Dialect::Before0_26, Dialect::From0_26)
    );
    assert_eq!(newer.entry_points(), older.entry_points());
    assert_eq!(
        newer.entry_points()[0].to_string(),
        "bump: *[]i32 -> *[]i32"
    );
    assert_eq!((log.count("entry_points"), log.count("outputs")), (1, 0));
}

#[test]
#[ignore = "needs Futhark"]
fn records_sums_and_arrays_of_them_cross() {
    let (server, _log, _folder) = start();
    assert_eq!(
        server.call::<Point>("echo_point", (POINTS[0],)).unwrap(),
        POINTS[0]
    );
    for figure in FIGURES {
        assert_eq!(
            server.call::<Figure>("echo_shape", (figure,)).unwrap(),
            figure
        );
    }
    assert_eq!(
        server.call::<Vec<Point>>("echo_points", (POINTS,)).unwrap(),
        POINTS
    );
    assert_eq!(
        server
            .call::<Vec<Figure>>("echo_shapes", (FIGURES,))
            .unwrap(),
        FIGURES
    );
    let none = server.call::<Vec<Figure>>("echo_shapes", (Vec::<Figure>::new(),));
    assert!(none.unwrap().is_empty());
}

#[test]
#[ignore = "needs Futhark"]
fn a_tuple_is_one_result_that_can_be_taken_apart() {
    let (server, _log, _folder) = start();
    let whole: (i32, [f32; 2]) = server.call("make_pair", (7,)).unwrap();
    assert_eq!(whole, (7, [1.5, 2.5]));
    let (first, second): (i32, Remote<Vec<f32>>) = server.call("make_pair", (8,)).unwrap();
    assert_eq!((first, second.sizes().unwrap()), (8, vec![2]));
    assert_eq!(second.get().unwrap(), [1.5, 2.5]);
}

#[test]
#[ignore = "needs Futhark"]
fn a_value_has_the_servers_names_and_signedness() {
    let (server, _log, _folder) = start();
    let point: Value = server.call("echo_point", (POINTS[0],)).unwrap();
    assert_eq!(point.into_typed::<Point>().unwrap(), POINTS[0]);
    let figure: Value = server.call("echo_shape", (FIGURES[0],)).unwrap();
    assert_eq!(figure.into_typed::<Figure>().unwrap(), FIGURES[0]);
    let figures: Value = server.call("echo_shapes", (FIGURES,)).unwrap();
    assert_eq!(
        server
            .call::<Vec<Figure>>("echo_shapes", (figures,))
            .unwrap(),
        FIGURES
    );
}

/// As on a GPU, the stand-in gives an element its value only once a command has waited for it.
#[test]
#[ignore = "needs Futhark"]
fn sizes_and_elements_do_not_fetch_the_array() {
    let (server, log, _folder) = start();
    let grid: Remote<Tensor<i64, Shape![_, _]>> = server.call("grid", (5i64,)).unwrap();
    assert_eq!((grid.sizes().unwrap(), log.count("store")), (vec![2, 5], 0));
    assert_eq!((grid.element([1, 3]).unwrap(), log.count("index")), (3, 1));
    assert_error(
        &grid.element([2, 0]).unwrap_err(),
        Mismatch,
        &["[2, 5]", "[2, 0]"],
    );

    let points: Remote<Tensor<Point, Shape![_]>> = server.call("echo_points", (POINTS,)).unwrap();
    assert_eq!([0, 1].map(|at| points.element([at]).unwrap()), POINTS);
    let figures: Remote<Tensor<Figure, Shape![_]>> =
        server.call("echo_shapes", (FIGURES,)).unwrap();
    assert_eq!(figures.sizes().unwrap(), [3]);
    assert_eq!([0, 1, 2].map(|at| figures.element([at]).unwrap()), FIGURES);
    assert_eq!((log.count("index"), log.count("store")), (6, 6));
}

#[test]
#[ignore = "needs Futhark"]
fn fields_are_fetched_or_kept() {
    let (server, log, _folder) = start();
    let point: Remote<Point> = server.call("echo_point", (POINTS[0],)).unwrap();
    assert_eq!(point.field::<u16>("y").unwrap(), u16::MAX);
    assert_eq!(point.field::<Remote<f32>>("x").unwrap().get().unwrap(), 1.5);
    assert_error(&point.field::<f32>("z").unwrap_err(), Mismatch, &["\"z\""]);
    assert_eq!(log.count("project"), 2);
    let points: Remote<Vec<Point>> = server.call("echo_points", (POINTS,)).unwrap();
    assert_eq!(points.field::<Vec<u16>>("y").unwrap(), [u16::MAX, 4]);
}

#[test]
#[ignore = "needs Futhark"]
fn a_misnamed_constructor_is_refused_before_anything_is_sent() {
    #[derive(Element, Clone, Copy)]
    enum Misnamed {
        Circle(f32),
        None,
        Square(f32, u32),
    }
    let (server, log, _folder) = start();
    let error = server
        .call::<Figure>("echo_shape", (Misnamed::None,))
        .unwrap_err();
    assert_error(
        &error,
        Mismatch,
        &["argument 1", "#rect f32 u32", "#square f32 u32"],
    );
    assert_eq!(log.count("restore"), 0);
}

#[test]
#[ignore = "needs Futhark"]
fn failures_and_consumption_leave_a_remote_intact() {
    let (server, _log, _folder) = start();
    let items: Remote<Vec<i32>> = server.call("bump", (vec![1, 2],)).unwrap();
    let error = server.call::<i32>("pick", (&items, 5i64)).unwrap_err();
    assert_error(
        &error,
        Failed,
        &["Index [5] out of bounds for array of shape [2]"],
    );
    let plain = server.put(&vec![3, 4]).unwrap();
    assert_eq!(server.call::<i32>("pick", (&plain, 1i64)).unwrap(), 4);
    assert_eq!(server.call::<Vec<i32>>("bump", (&plain,)).unwrap(), [99, 4]);
    assert_eq!(
        [items, plain].map(|remote| remote.get().unwrap()),
        [[99, 2], [3, 4]]
    );
}

#[test]
fn a_python_server_is_told_which_command_it_lacks() {
    let server = scripted("is-newer-python").start().unwrap();
    assert_eq!(server.dialect(), Dialect::From0_26);
    let error = server.call::<Value>("wrap", (vec![1],)).unwrap_err();
    assert_error(&error, Failed, &["lacks the command `kind`", "Python"]);
    let items: Remote<Tensor<i32, Shape![_]>> = server.call("echo", (vec![1],)).unwrap();
    for error in [items.sizes().unwrap_err(), items.element([0]).unwrap_err()] {
        assert_error(&error, Failed, &["lacks the command `shape`", "Python"]);
    }
    assert_eq!(echo(&server, &[2]).unwrap(), [2]);
}
