//! Exchanges with the real Futhark, which must be on the `PATH`.

use crate::values::{Either, row};
use std::fs;
use std::path::Path;
use std::process::Command;
use tensor::futhark;

const PROGRAM: &str = "
type either [n] = #neither | #foo ([n]i8) | #bar ([n]i8)

def flip [n] (x: either [n]) : either [n] =
  match x
  case #foo cells -> #bar (map (+ 1) cells)
  case #bar cells -> #foo (reverse cells)
  case #neither -> #neither

type~ one = ?[n].either [n]
type~ many = ?[k][n].[k](either [n])

entry flip_one (x: one) : one = flip x
entry flip_many (xs: many) : many = map flip xs
";

pub fn run(command: &mut Command, folder: &Path) {
    let output = command
        .current_dir(folder)
        .output()
        .expect("`futhark` is on the PATH");
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && !stdout.contains("FAILURE"),
        "{output:?}"
    );
}

/// A call checks the shapes of unused slots, which storing and restoring do not.
#[test]
#[ignore = "needs Futhark"]
fn a_program_matches_on_enums_that_hold_tensors() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    fs::write(file("flip.fut"), PROGRAM).unwrap();
    run(
        Command::new("futhark").args(["c", "--server", "flip.fut"]),
        folder.path(),
    );

    futhark::save(file("one"), &Either::Foo(row(&[1, 2, 200]))).unwrap();
    let many = [
        Either::Neither,
        Either::Bar(row(&[1, 2])),
        Either::Foo(row(&[3, 4])),
    ];
    futhark::save(file("many"), &many).unwrap();
    let script = ["one", "many"].map(|name| {
        format!("restore {name} {name} {name}\ncall flip_{name} new_{name} {name}\nstore {name} new_{name}\n")
    });
    fs::write(file("script"), script.concat()).unwrap();
    run(
        Command::new(file("flip")).stdin(fs::File::open(file("script")).unwrap()),
        folder.path(),
    );

    assert_eq!(
        futhark::load::<Either>(file("one")).unwrap(),
        Either::Bar(row(&[2, 3, 201]))
    );
    assert_eq!(
        futhark::load::<Vec<Either>>(file("many")).unwrap(),
        [
            Either::Neither,
            Either::Foo(row(&[2, 1])),
            Either::Bar(row(&[4, 5]))
        ],
    );
}
