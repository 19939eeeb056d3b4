//! Futhark's text beside its own C runtime, and its binary format beside `memcpy`.

use crate::harness::{Contender, Suite};
use crate::inputs::vector;
use crate::outcome::Outcome;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tensor::{futhark, prelude::*};

type Vector = Tensor<f32, Shape![_]>;

/// A vector in either of Futhark's formats.
struct Encoded(Vec<u8>);

impl Outcome for Encoded {
    fn values(&self) -> Vec<f64> {
        futhark::from_slice::<Vector>(&self.0).unwrap().values()
    }
}

/// Compiles `source` in `folder`, and gives the program.
pub fn compile(folder: &Path, source: &str, options: &[&str]) -> PathBuf {
    let file = folder.join("program.fut");
    fs::write(&file, source).unwrap();
    let compiled = Command::new("futhark")
        .arg("c")
        .args(options)
        .arg(&file)
        .status();
    assert!(
        compiled
            .expect("these rows need `futhark` on the PATH")
            .success()
    );
    file.with_extension("")
}

pub fn rows(suite: &mut Suite) {
    text(suite);
    binary(suite);
}

fn text(suite: &mut Suite) {
    let (parse, print) = ("Futhark text, parse 1M", "Futhark text, print 1M");
    if !suite.wants(parse) && !suite.wants(print) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let program = compile(folder.path(), "entry main (x: []f32) = x", &[]);
    let echo = |options: &[&str], input: &Path| {
        let input = File::open(input).unwrap();
        Encoded(
            Command::new(&program)
                .args(options)
                .stdin(input)
                .output()
                .unwrap()
                .stdout,
        )
    };

    let (x, _) = vector(1 << 20, 1);
    futhark::save(file("binary"), &x).unwrap();
    fs::write(file("text"), futhark::to_text(&x).unwrap()).unwrap();
    if suite.wants(parse) {
        let ours = Contender::fresh("tensor", || futhark::load::<Vector>(file("text")).unwrap());
        suite.row(
            parse,
            10.0,
            ours,
            [Contender::fresh("Futhark", || echo(&["-b"], &file("text")))],
        );
    }
    if suite.wants(print) {
        let ours = Contender::fresh("tensor", || Encoded(futhark::to_text(&x).unwrap().into()));
        suite.row(
            print,
            7.0,
            ours,
            [Contender::fresh("Futhark", || echo(&[], &file("binary")))],
        );
    }
}

fn binary(suite: &mut Suite) {
    for (size, len) in [("1M", 1 << 20), ("16M", 1 << 24)] {
        let (write, read) = (
            format!("Futhark binary, write {size}"),
            format!("Futhark binary, read {size}"),
        );
        if !suite.wants(&write) && !suite.wants(&read) {
            continue;
        }
        let (x, _) = vector(len, 1);
        let bytes = futhark::to_binary(&x).unwrap();
        if suite.wants(&write) {
            let ours = Contender::in_place("tensor", Encoded(Vec::new()), |out| {
                out.0.clear();
                futhark::write_binary(&mut out.0, &x).unwrap();
            });
            let copy = Contender::in_place("memcpy", Encoded(bytes.clone()), |out| {
                out.0.copy_from_slice(&bytes)
            });
            suite.row(&write, 0.8, ours, [copy]);
        }
        if suite.wants(&read) {
            let ours =
                Contender::fresh("tensor", || futhark::from_slice::<Vector>(&bytes).unwrap());
            suite.row(
                &read,
                0.8,
                ours,
                [Contender::fresh("memcpy", || Encoded(bytes.clone()))],
            );
        }
    }
}
