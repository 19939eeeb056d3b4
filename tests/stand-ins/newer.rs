//! A stand-in for a server of Futhark 0.26 or later, which has a real 0.25.27 server do the work.
//!
//! Its arguments are that server, a file to scribble in, and for each sum type, of which the older
//! server reveals nothing, one such as `shape=circle f32|none`. It has the commands that the client
//! uses, and serves programs whose entry points have one result each.

mod protocol;

use protocol::{FAILURE, Leaf, OK, Reply, die, serve};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

const SCALARS: [&str; 12] = [
    "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64", "bool",
];

struct Newer {
    real: Child,
    replies: Lines<BufReader<ChildStdout>>,
    scratch: String,
    sums: HashMap<String, String>,
    /// The type of each variable.
    types: HashMap<String, String>,
}

fn main() {
    let mut arguments = env::args().skip(1);
    let mut real = Command::new(arguments.next().expect("a real server"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let sum = |argument: String| {
        let (name, variants) = argument.split_once('=').expect("NAME=VARIANTS");
        (name.into(), variants.into())
    };
    let mut server = Newer {
        replies: BufReader::new(real.stdout.take().unwrap()).lines(),
        real,
        scratch: arguments.next().expect("a file"),
        sums: arguments.map(sum).collect(),
        types: HashMap::new(),
    };
    server.reply().expect("a greeting");
    serve(|words| server.answer(words));
    server.real.wait().unwrap();
}

/// The rank of a type, and its element type.
fn peel(ty: &str) -> (usize, &str) {
    let element = ty.trim_start_matches("[]");
    ((ty.len() - element.len()) / 2, element)
}

impl Newer {
    fn answer(&mut self, words: &[&str]) -> Reply {
        if let ["kind" | "rank" | "elemtype" | "variants", ty] = *words
            && !self.forward(&["types"])?.iter().any(|known| known == ty)
        {
            self.exit(&format!("Unknown type: {ty}"));
        }
        match *words {
            ["outputs", ..] => self.exit("Unknown command: outputs"),
            ["output", entry] => Ok(vec![self.output(entry)?]),
            ["kind", ty] => Ok(vec![self.kind(ty).into()]),
            ["rank" | "elemtype", ty] if peel(ty).0 == 0 => Err("Not an array type".into()),
            ["rank", ty] => Ok(vec![peel(ty).0.to_string()]),
            ["elemtype", ty] => Ok(vec![peel(ty).1.into()]),
            ["variants", ty] => self.variants(ty),
            ["shape", array] => Ok(self.array(array)?.0.iter().map(usize::to_string).collect()),
            ["index", new, array, ref index @ ..] => self.index(new, array, index),
            _ => {
                let reply = self.forward(words)?;
                self.note_types(words).map(|()| reply)
            }
        }
    }

    fn note_types(&mut self, words: &[&str]) -> Result<(), String> {
        match *words {
            ["restore", _, ref pairs @ ..] => {
                let pairs = pairs.chunks(2).map(|pair| (pair[0].into(), pair[1].into()));
                self.types.extend(pairs);
            }
            ["call", entry, new, ..] => {
                let ty = self.output(entry)?;
                self.types
                    .insert(new.into(), ty.trim_start_matches('*').into());
            }
            ["project", new, record, field] => {
                let (record, prefix) = (self.types[record].clone(), format!("{field} "));
                let fields = self.forward(&["fields", &record])?;
                let ty = fields.iter().find_map(|line| line.strip_prefix(&prefix));
                self.types.insert(new.into(), ty.unwrap().into());
            }
            _ => {}
        }
        Ok(())
    }

    fn output(&mut self, entry: &str) -> Result<String, String> {
        match &self.forward(&["outputs", entry])?[..] {
            [output] => Ok(output.clone()),
            _ => self.exit(&format!("The result of {entry} needs an abbreviation.")),
        }
    }

    fn kind(&mut self, ty: &str) -> &'static str {
        match ty {
            _ if SCALARS.contains(&ty) => "primitive",
            _ if peel(ty).0 > 0 => "array",
            _ if self.sums.contains_key(ty) => "sum",
            _ if self.forward(&["fields", ty]).is_ok() => "record",
            _ => "opaque",
        }
    }

    fn variants(&self, ty: &str) -> Reply {
        let mut lines = Vec::new();
        for variant in self.sums.get(ty).ok_or("Not a sum type")?.split('|') {
            let mut words = variant.split(' ');
            lines.extend(words.next().map(String::from));
            lines.extend(words.map(|ty| format!("- {ty}")));
        }
        Ok(lines)
    }

    /// The shape and the leaves of an array.
    fn array(&mut self, name: &str) -> Result<(Vec<usize>, Vec<Leaf>), String> {
        let (rank, _) = peel(self.types.get(name).ok_or("Unknown variable")?);
        if rank == 0 {
            return Err("Not an array type".into());
        }
        self.forward(&["store", &self.scratch.clone(), name])?;
        let leaves = Leaf::read_all(&fs::read(&self.scratch).unwrap());
        Ok((leaves[0].sizes[..rank].into(), leaves))
    }

    fn index(&mut self, new: &str, array: &str, index: &[&str]) -> Reply {
        let (shape, mut leaves) = self.array(array)?;
        let (rank, given) = (shape.len(), index.len());
        if rank != given {
            return Err(format!(
                "{rank} indices expected but {given} values provided."
            ));
        }
        let mut position = 0;
        for (axis, (word, len)) in index.iter().zip(&shape).enumerate() {
            let at = word.parse::<usize>().ok().filter(|at| at < len);
            let at = at.ok_or(format!("Invalid index `{word}` on dimension {}.", axis + 1))?;
            position = position * len + at;
        }
        for leaf in &mut leaves {
            let width = leaf.cells.len() / shape.iter().product::<usize>();
            leaf.cells = leaf.cells[position * width..][..width].into();
            leaf.sizes.drain(..rank);
        }
        let bytes: Vec<_> = leaves.iter().flat_map(Leaf::to_bytes).collect();
        fs::write(&self.scratch, bytes).unwrap();
        let element = peel(&self.types[array]).1.to_owned();
        self.answer(&["restore", &self.scratch.clone(), new, &element])
    }

    fn forward(&mut self, words: &[&str]) -> Reply {
        let words: Vec<_> = words.iter().map(|word| format!("\"{word}\"")).collect();
        let line = words.join(" ") + "\n";
        let input = self.real.stdin.as_mut().unwrap();
        input.write_all(line.as_bytes()).unwrap();
        self.reply()
    }

    fn reply(&mut self) -> Reply {
        let (mut lines, mut failed) = (Vec::<String>::new(), false);
        loop {
            match self.replies.next().map(Result::unwrap) {
                None => self.exit("The real server exited."),
                Some(line) if line == OK && failed => return Err(lines.join("\n")),
                Some(line) if line == OK => return Ok(lines),
                Some(line) if line == FAILURE => {
                    failed = true;
                    lines.drain(..).for_each(|line| println!("{line}"));
                }
                Some(line) => lines.push(line),
            }
        }
    }

    fn exit(&mut self, message: &str) -> ! {
        self.real.wait().unwrap();
        die(message)
    }
}
