//! A stand-in for a Futhark 0.25.27 server, with the fault that its argument names.
//!
//! It serves this program:
//!
//! ```futhark
//! type box = {items: []i32}
//! entry echo (xs: []i32) = xs
//! entry consume (xs: *[]i32) = xs
//! entry twice (xs: []i32) = (xs, xs)
//! entry wrap (xs: []i32) : box = {items = xs}
//! ```
//!
//! The variable `PARAMETER` replaces the type of the parameter of `echo`.
//!
//! Given the arguments of `futhark c --server`, it stands in for the compiler too.

mod protocol;

use protocol::{Leaf, Reply, die, serve};
use std::collections::HashMap;
use std::io::Write;
use std::{env, fs, io, process, thread};

struct Scripted {
    fault: String,
    variables: HashMap<String, Vec<u8>>,
    /// The room in a real server's table of variables.
    capacity: usize,
}

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let fault = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["c", "--server", "-o", program, source] => return compile(source, program),
        ["is-no-server"] => {
            io::stdin().read_line(&mut String::new()).unwrap();
            die("Error when reading input #0 of type []i32.")
        }
        ["never-greets"] => hang(),
        [fault] => fault.to_string(),
        [] => String::new(),
        _ => die(&format!("Unexpected arguments: {arguments:?}")),
    };
    let mut server = Scripted {
        fault,
        variables: HashMap::new(),
        capacity: 100,
    };
    server.flood();
    serve(|words| server.answer(words));
    if server.fault == "outlives-its-input" {
        hang();
    }
}

fn compile(source: &str, program: &str) {
    match fs::read_to_string(source) {
        Ok(text) if text.starts_with("entry") => {
            fs::copy(env::current_exe().unwrap(), program).unwrap();
        }
        Ok(_) => die("Error at 1:1: Unexpected token."),
        Err(_) => die(&format!("{source}: file not found.")),
    }
}

fn hang() -> ! {
    loop {
        thread::park();
    }
}

fn lines(lines: &[&str]) -> Reply {
    Ok(lines.iter().map(|line| line.to_string()).collect())
}

impl Scripted {
    fn answer(&mut self, words: &[&str]) -> Reply {
        if let Some(lines) = self.past_a_limit(words) {
            return Ok(lines);
        }
        if self.fault == "is-newer-python" {
            match *words {
                ["output", entry] => return self.answer(&["outputs", entry]),
                ["types"] => return lines(&["box"]),
                [command @ ("kind" | "fields" | "shape" | "index"), ..] => {
                    return Err(format!("Unknown command: {command}"));
                }
                _ => {}
            }
        }
        match *words {
            ["entry_points"] => lines(&["echo", "consume", "twice", "wrap"]),
            ["types"] => lines(&["i32", "bool", "[]i32", "box"]),
            ["inputs", "echo"] => lines(&[&env::var("PARAMETER").unwrap_or("[]i32".into())]),
            ["inputs", "consume"] => lines(&["*[]i32"]),
            ["inputs", _] | ["outputs", "echo" | "consume"] => lines(&["[]i32"]),
            ["outputs", "twice"] => lines(&["[]i32", "[]i32"]),
            ["outputs", "wrap"] => lines(&["box"]),
            ["output", _] if self.fault == "forgives-unknown-commands" => {
                Err("Unknown command: output".into())
            }
            ["fields", "box"] => lines(&["items []i32"]),
            ["fields", _] => Err("Not a record type".into()),
            ["report"] => lines(&[&self.variables.len().to_string()]),
            ["restore", file, ref pairs @ ..] => self.restore(file, pairs),
            ["store", file, ref names @ ..] => self.store(file, names),
            ["call", _, ref results @ .., argument] => {
                self.run_program()?;
                self.derive(results, argument)
            }
            ["project", new, record, "items"] => self.derive(&[new], record),
            ["free", ref names @ ..] => {
                for name in names {
                    self.variables.remove(*name).ok_or("Unknown variable")?;
                }
                lines(&[])
            }
            _ => die(&format!("Unknown command: {}", words.join(" "))),
        }
    }

    fn past_a_limit(&self, words: &[&str]) -> Option<Vec<String>> {
        let for_ever = |piece: &[u8]| {
            let block = piece.repeat(1 << 16);
            while io::stdout().write_all(&block).is_ok() {}
            process::exit(0)
        };
        let numbered = |level| format!("t{level}");
        Some(match (self.fault.as_str(), words) {
            ("reports-lines", ["report"]) => for_ever(b"x\n"),
            ("reports-one-line", ["report"]) => for_ever(b"\xff"),
            ("has-many-results", ["outputs", "wrap"]) => vec!["i32".into(); 997],
            ("has-a-doubling-type", ["fields", "box"]) => vec!["a box".into(), "b box".into()],
            ("has-a-bracketed-type", ["fields", "box"]) => {
                vec![format!("a {}box{}", "(".repeat(60), ")".repeat(60))]
            }
            // Each type is in the next, and is described before it.
            ("has-a-deep-type", ["types"]) => (1..9).map(numbered).collect(),
            ("has-a-deep-type", ["outputs", "wrap"]) => (1..9).map(numbered).collect(),
            ("has-a-deep-type", ["fields", name]) => {
                let inner = numbered(name[1..].parse::<u8>().ok()? - 1);
                vec![format!("a {}{inner}", "[]".repeat(50))]
            }
            _ => return None,
        })
    }

    fn value(&self, name: &str) -> Result<Vec<u8>, String> {
        Ok(self.variables.get(name).ok_or("Unknown variable")?.clone())
    }

    fn bind(&mut self, name: &str, value: Vec<u8>) {
        if self.variables.len() == self.capacity {
            self.capacity *= 2;
        }
        if self.variables.insert(name.into(), value).is_some() {
            die(&format!("Variable already exists: {name}"));
        }
    }

    /// A real server that grows its table here uses freed memory, and says nothing.
    fn derive(&mut self, names: &[&str], from: &str) -> Reply {
        if self.variables.len() + names.len() > self.capacity {
            die("The table of variables grew outside `restore`.");
        }
        for name in names {
            self.bind(name, self.value(from)?);
        }
        lines(&[])
    }

    fn restore(&mut self, file: &str, pairs: &[&str]) -> Reply {
        let leaves = Leaf::read_all(&fs::read(file).map_err(|error| error.to_string())?);
        assert_eq!(2 * leaves.len(), pairs.len(), "a name and a type for each");
        for (pair, leaf) in pairs.chunks(2).zip(leaves) {
            self.bind(pair[0], leaf.to_bytes());
        }
        lines(&[])
    }

    fn store(&mut self, file: &str, names: &[&str]) -> Reply {
        let values: Result<Vec<_>, _> = names.iter().map(|name| self.value(name)).collect();
        let (mut bytes, fault) = (values?.concat(), self.fault.clone());
        if fault.ends_with("-once") {
            self.fault.clear();
        }
        match fault.as_str() {
            "stores-nothing" => return lines(&[]),
            "stores-half-once" | "exits-in-store" => bytes.truncate(bytes.len() / 2),
            "stores-no-bytes-once" => bytes.clear(),
            "cannot-open-once" => {
                return Err(format!("Failed to open {file}: No space left on device"));
            }
            _ => {}
        }
        fs::write(file, bytes).map_err(|error| error.to_string())?;
        if fault == "exits-in-store" {
            die("No space left on device");
        }
        lines(&[])
    }

    fn run_program(&mut self) -> Result<(), String> {
        self.flood();
        match self.fault.as_str() {
            "exits-in-call" | "floods-and-exits" => {
                print!("runti");
                eprintln!("Out of memory.");
                process::exit(3)
            }
            "never-answers" => hang(),
            "traces-for-ever" => loop {
                println!("runtime: 1");
            },
            "traces" => (0..10_000).for_each(|step| println!("trace: step {step}, %%% OK")),
            "fails-once" => {
                self.fault.clear();
                println!("runtime: 1");
                return Err(
                    "Error: Assertion is false: n > 0\n\nBacktrace:\n-> #0  a.fut:1\n".into(),
                );
            }
            _ => {}
        }
        println!("runtime: 1");
        Ok(())
    }

    /// Writes far more than a pipe holds.
    fn flood(&self) {
        if self.fault.starts_with("floods") {
            eprint!("{}", "Warning: noise.\n".repeat(1 << 17));
        }
    }
}
