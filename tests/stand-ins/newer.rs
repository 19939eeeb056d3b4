//! A stand-in for a server of Futhark 0.26 or later, which has a real 0.25.27 server do the work.
//!
//! Its arguments are that server, a file to scribble in, and for each sum type, of which the older
//! server reveals nothing, one such as `shape=circle f32|none`. It has the commands that the client
//! uses. It joins the results of an entry point into one tuple, and like a GPU it finishes an `index`
//! only when a later command waits for the device.

mod protocol;

use protocol::{FAILURE, Leaf, OK, Reply, die, serve};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::{env, fs, mem};

const SCALARS: [&str; 12] = [
    "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64", "bool",
];

struct Newer {
    real: Child,
    replies: Lines<BufReader<ChildStdout>>,
    scratch: String,
    sums: HashMap<String, String>,
    /// The types of the parts of each tuple that an entry point returns.
    tuples: HashMap<String, Vec<String>>,
    variables: HashMap<String, Variable>,
    /// The elements that `index` has yet to write, each with the name of its variable.
    queued: Vec<(String, Vec<u8>)>,
}

#[derive(Clone)]
struct Variable {
    ty: String,
    /// The real server's name for the value, or for each part of a returned tuple. A projection
    /// shares its part's name.
    parts: Vec<Rc<str>>,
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
        tuples: HashMap::new(),
        variables: HashMap::new(),
        queued: Vec::new(),
    };
    server.reply().expect("a greeting");
    server.grow_the_table();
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
            && !self.answer(&["types"])?.iter().any(|known| known == ty)
        {
            self.exit(&format!("Unknown type: {ty}"));
        }
        if let ["call" | "restore" | "report", ..] = *words {
            self.wait_for_the_device()?;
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
            ["types"] => {
                let mut types = self.forward(words)?;
                let tuples = self.tuples.keys().filter(|tuple| !types.contains(tuple));
                types.extend(tuples.cloned().collect::<Vec<_>>());
                Ok(types)
            }
            ["fields", ty] if self.tuples.contains_key(ty) => {
                let parts = self.tuples[ty].iter().enumerate();
                Ok(parts.map(|(index, ty)| format!("{index} {ty}")).collect())
            }
            ["restore", _, ref pairs @ ..] => {
                self.forward(words)?;
                pairs.chunks(2).for_each(|pair| self.bind(pair[0], pair[1]));
                Ok(Vec::new())
            }
            ["call", entry, new, ref arguments @ ..] => self.call(entry, new, arguments),
            ["project", new, record, field] => self.project(new, record, field),
            ["store", file, ref names @ ..] => {
                let mut parts = Vec::new();
                for name in names {
                    parts.extend(self.variable(name)?.parts);
                }
                self.forward_with(&["store", file], &parts)
            }
            ["free", name] => self.free(name),
            _ => self.forward(words),
        }
    }

    /// The real server has more variables than the client counts, so its table must never grow.
    fn grow_the_table(&mut self) {
        let names: Vec<Rc<str>> = (0..401)
            .map(|number| format!("spare{number}").into())
            .collect();
        let pairs: Vec<_> = names
            .iter()
            .flat_map(|name| [name.clone(), "bool".into()])
            .collect();
        fs::write(&self.scratch, "true ".repeat(names.len())).unwrap();
        self.forward_with(&["restore", &self.scratch.clone()], &pairs)
            .unwrap();
        self.forward_with(&["free"], &names).unwrap();
    }

    fn variable(&self, name: &str) -> Result<Variable, String> {
        Ok(self.variables.get(name).ok_or("Unknown variable")?.clone())
    }

    /// Notes a variable that has the same name on the real server.
    fn bind(&mut self, name: &str, ty: &str) {
        let (ty, parts) = (ty.into(), vec![name.into()]);
        self.variables.insert(name.into(), Variable { ty, parts });
    }

    fn free(&mut self, name: &str) -> Reply {
        self.queued.retain(|queued| queued.0 != name);
        let Some(Variable { mut parts, .. }) = self.variables.remove(name) else {
            return self.forward(&["free", name]);
        };
        parts.retain(|part| Rc::strong_count(part) == 1);
        self.forward_with(&["free"], &parts)
    }

    /// A tuple is starred if any part is.
    fn output(&mut self, entry: &str) -> Result<String, String> {
        let outputs = self.forward(&["outputs", entry])?;
        if let [output] = &outputs[..] {
            return Ok(output.clone());
        }
        let parts: Vec<_> = outputs.iter().map(|ty| ty.replace('*', "")).collect();
        let (tuple, star) = (
            format!("({})", parts.join(", ")),
            if parts == outputs { "" } else { "*" },
        );
        self.tuples.insert(tuple.clone(), parts);
        Ok(format!("{star}{tuple}"))
    }

    fn call(&mut self, entry: &str, new: &str, arguments: &[&str]) -> Reply {
        let (mut operands, mut joined) = (Vec::new(), Vec::<Rc<str>>::new());
        for (index, argument) in arguments.iter().enumerate() {
            let Variable { ty, mut parts } = self.variable(argument)?;
            if parts.len() > 1 {
                let tuple: Rc<str> = format!("argument{index}").into();
                self.forward_with(&["new", &tuple, &ty], &parts)?;
                joined.push(tuple.clone());
                parts = vec![tuple];
            }
            operands.extend(parts);
        }
        let ty = self.output(entry)?.replace('*', "");
        let parts: Vec<Rc<str>> = match self.tuples.get(&ty) {
            Some(parts) => (0..parts.len())
                .map(|index| format!("{new}.{index}").into())
                .collect(),
            None => vec![new.into()],
        };
        let reply = self.forward_with(&["call", entry], &[&parts[..], &operands].concat());
        self.forward_with(&["free"], &joined)?;
        if reply.is_ok() {
            self.variables.insert(new.into(), Variable { ty, parts });
        }
        reply
    }

    fn project(&mut self, new: &str, record: &str, field: &str) -> Reply {
        let (record, prefix) = (self.variable(record)?, format!("{field} "));
        let fields = self.answer(&["fields", &record.ty])?;
        let ty = fields
            .iter()
            .find_map(|line| line.strip_prefix(&prefix))
            .unwrap();
        if let [whole] = &record.parts[..] {
            self.forward(&["project", new, whole, field])?;
            self.bind(new, ty);
        } else {
            let (ty, parts) = (
                ty.into(),
                vec![record.parts[field.parse::<usize>().unwrap()].clone()],
            );
            self.variables.insert(new.into(), Variable { ty, parts });
        }
        Ok(Vec::new())
    }

    fn kind(&mut self, ty: &str) -> &'static str {
        match ty {
            _ if SCALARS.contains(&ty) => "primitive",
            _ if peel(ty).0 > 0 => "array",
            _ if self.sums.contains_key(ty) => "sum",
            _ if self.answer(&["fields", ty]).is_ok() => "record",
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
        let (rank, _) = peel(&self.variable(name)?.ty);
        if rank == 0 {
            return Err("Not an array type".into());
        }
        self.answer(&["store", &self.scratch.clone(), name])?;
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
        let bytes = |leaves: &[Leaf]| leaves.iter().flat_map(Leaf::to_bytes).collect::<Vec<_>>();
        self.queued.push((new.into(), bytes(&leaves)));
        leaves.iter_mut().for_each(|leaf| leaf.cells.fill(0));
        let array = self.variable(array)?;
        self.bind(new, peel(&array.ty).1);
        self.restore(new, &bytes(&leaves))
    }

    fn wait_for_the_device(&mut self) -> Result<(), String> {
        for (name, bytes) in mem::take(&mut self.queued) {
            self.forward(&["free", &name])?;
            self.restore(&name, &bytes)?;
        }
        Ok(())
    }

    fn restore(&mut self, name: &str, bytes: &[u8]) -> Reply {
        fs::write(&self.scratch, bytes).unwrap();
        self.forward(&[
            "restore",
            &self.scratch.clone(),
            name,
            &self.variable(name)?.ty,
        ])
    }

    fn forward_with(&mut self, words: &[&str], names: &[Rc<str>]) -> Reply {
        let names = names.iter().map(|name| &**name);
        self.forward(&words.iter().copied().chain(names).collect::<Vec<_>>())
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
