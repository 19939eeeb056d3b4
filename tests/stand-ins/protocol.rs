//! The framing of Futhark's server protocol, and its binary values.

use std::fs::File;
use std::io::{self, Write};
use std::{env, process};

pub const OK: &str = "%%% OK";
pub const FAILURE: &str = "%%% FAILURE";

/// The lines of a reply, or the message of a failure.
pub type Reply = Result<Vec<String>, String>;

/// Greets, then answers each command. Each is first added to the file that `LOG` names, if any.
pub fn serve(mut answer: impl FnMut(&[&str]) -> Reply) {
    let open = |path| File::options().create(true).append(true).open(path);
    let mut log = env::var_os("LOG").map(|path| open(path).unwrap());
    println!("{OK}");
    for line in io::stdin().lines().map(Result::unwrap) {
        if let Some(log) = &mut log {
            log.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
        match answer(&words(&line)) {
            Ok(lines) => lines.iter().for_each(|line| println!("{line}")),
            Err(message) => println!("{FAILURE}\n{message}"),
        }
        println!("{OK}");
    }
}

fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('"').enumerate() {
        match index % 2 {
            0 => words.extend(part.split_whitespace()),
            _ => words.push(part),
        }
    }
    if words.len() >= 1000 {
        die("Command too long.");
    }
    words
}

/// Ends as a real server does on a fatal error.
pub fn die(message: &str) -> ! {
    eprintln!("{message}");
    process::exit(1)
}

/// One scalar or array in the binary format.
pub struct Leaf {
    /// The element type, padded on the left to four characters.
    pub label: String,
    pub sizes: Vec<usize>,
    pub cells: Vec<u8>,
}

impl Leaf {
    pub fn read_all(mut bytes: &[u8]) -> Vec<Self> {
        let mut leaves = Vec::new();
        while !bytes.is_empty() {
            let mut take = |count| bytes.split_off(..count).expect("a whole value");
            let &[b'b', 2, rank] = take(3) else {
                die("Not a binary value.")
            };
            let label = String::from_utf8(take(4).into()).unwrap();
            let sizes: Vec<_> = (0..rank)
                .map(|_| u64::from_le_bytes(take(8).try_into().unwrap()) as usize)
                .collect();
            let width = match label.trim() {
                "bool" => 1,
                number => number[1..].parse::<usize>().unwrap() / 8,
            };
            let cells = take(width * sizes.iter().product::<usize>()).into();
            leaves.push(Self {
                label,
                sizes,
                cells,
            });
        }
        leaves
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![b'b', 2, self.sizes.len() as u8];
        bytes.extend(self.label.bytes());
        bytes.extend(
            self.sizes
                .iter()
                .flat_map(|&size| (size as u64).to_le_bytes()),
        );
        bytes.extend_from_slice(&self.cells);
        bytes
    }
}
