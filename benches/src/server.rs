//! Calls to a Futhark server, beside the same commands sent bare, on bytes that are ready.

use crate::harness::{Contender, Suite};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tensor::futhark::{self, Server};
use tensor::{FromData, prelude::*};

const PROGRAM: &str = "
type record = {id: i32, values: [24]f32}
entry scalar (x: f32) = x
entry array (x: []f32) = x
entry records (x: []record) : []record = x
";

/// 100 bytes.
#[derive(Element, Clone, Copy, PartialEq)]
struct Record {
    id: i32,
    values: [f32; 24],
}

/// A server with no client but its pipes.
struct Bare(Child);

impl Bare {
    fn start(program: &Path) -> Self {
        let mut command = Command::new(program);
        let command = command
            .current_dir(program.with_file_name(""))
            .stdin(Stdio::piped());
        let mut bare = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        bare.wait_for_reply();
        bare
    }

    fn wait_for_reply(&mut self) {
        let lines = BufReader::new(self.0.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        lines
            .take_while(|line| line != "%%% OK")
            .for_each(|line| assert_ne!(line, "%%% FAILURE"));
    }

    fn call(&mut self, folder: &Path, entry: &str, ty: &str, bytes: &[u8]) -> Vec<u8> {
        fs::write(folder.join("in"), bytes).unwrap();
        for command in [
            &format!("restore in x {ty}\n"),
            &format!("call {entry} y x\n"),
            "store out y\n",
            "free x y\n",
        ] {
            self.0
                .stdin
                .as_mut()
                .unwrap()
                .write_all(command.as_bytes())
                .unwrap();
            self.wait_for_reply();
        }
        let result = fs::read(folder.join("out")).unwrap();
        for name in ["in", "out"] {
            fs::remove_file(folder.join(name)).unwrap();
        }
        result
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.0.wait().unwrap();
    }
}

fn row<T: FromData + PartialEq>(
    suite: &mut Suite,
    name: &str,
    entry: &str,
    ty: &str,
    value: impl Fn() -> T,
) {
    if !suite.wants(name) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let program = crate::futhark::compile(folder.path(), PROGRAM, &["--server"]);
    let (server, mut bare, value) = (
        Server::start(&program).unwrap(),
        Bare::start(&program),
        value(),
    );
    let bytes = futhark::to_binary(&value).unwrap();

    let ours = || server.call::<T>(entry, (&value,)).unwrap();
    let mut theirs = || bare.call(folder.path(), entry, ty, &bytes);
    assert!(ours() == value && theirs() == bytes);
    let ours = Contender::timed("tensor", vec![], || drop(ours()));
    suite.row(
        name,
        0.8,
        ours,
        [Contender::timed("bare", vec![], || drop(theirs()))],
    );
}

pub fn rows(suite: &mut Suite) {
    let array = || Tensor::<f32, _>::arange_shaped(shape![_ = 25_000_000]);
    let record = |[i]: [usize; 1]| Record {
        id: i as i32,
        values: [i as f32; 24],
    };
    let records = || Tensor::from_fn_shaped(shape![_ = 1_000_000], record);
    row(suite, "server, a scalar call", "scalar", "f32", || 1.5f32);
    row(
        suite,
        "server, 100 MB array both ways",
        "array",
        "[]f32",
        array,
    );
    row(
        suite,
        "server, 1M records both ways",
        "records",
        "[]record",
        records,
    );
}
