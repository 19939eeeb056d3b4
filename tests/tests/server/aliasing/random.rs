//! Random sequences of calls, in which no value that is still held may ever change.

use super::{Cells, One, Peer, Two};
use fastrand::Rng;
use std::any::Any;
use std::fmt::Debug;
use tensor::futhark::{Dialect, Output, Remote, Server};
use tensor::prelude::*;

/// Few values are held, so that calls often meet each other's aliases.
const MOST_HELD: usize = 7;
const TABLE: Cells = [1, 2, 3];

#[derive(Data, Clone, Debug, PartialEq)]
struct Nest {
    inner: Two,
    n: i32,
}

#[derive(Data, Clone, Debug, PartialEq)]
enum Either {
    Left(Cells),
    Right(Cells),
}

#[derive(Data, Clone, Debug, PartialEq)]
struct BesideSum {
    fresh: Cells,
    sum: Either,
}

type Pairs = [(i32, i32); 3];

trait Model: FromData + Clone + Debug + PartialEq + 'static {}

impl<T: FromData + Clone + Debug + PartialEq + 'static> Model for T {}

/// A value on the server, beside what plain Rust computed for it.
struct Held<T>(Remote<T>, T);

trait AnyHeld: Any {
    fn assert_unchanged(&self, history: &[&str]);
}

impl<T: Model> AnyHeld for Held<T> {
    fn assert_unchanged(&self, history: &[&str]) {
        let latest = &history[history.len().saturating_sub(12)..];
        assert_eq!(self.0.get().unwrap(), self.1, "after {latest:?}");
    }
}

struct Run<'a> {
    server: &'a Server,
    rng: Rng,
    held: Vec<Box<dyn AnyHeld>>,
    history: Vec<&'static str>,
}

impl Run<'_> {
    fn keep<T: Model>(&mut self, remote: Remote<T>, expected: T) {
        self.held.push(Box::new(Held(remote, expected)));
    }

    /// Takes any held value of the type out of the list.
    fn pick<T: Model>(&mut self) -> Option<Held<T>> {
        self.rng.shuffle(&mut self.held);
        let is_of_the_type = |held: &dyn Any| held.is::<Held<T>>();
        let position = self.held.iter().position(|held| is_of_the_type(&**held))?;
        let held: Box<dyn Any> = self.held.swap_remove(position);
        held.downcast().ok().map(|held| *held)
    }

    /// Calls `entry` with a held value, by reference or by value.
    fn pass<A: Model, R: Output>(&mut self, entry: &'static str) -> Option<(A, R)> {
        let Held::<A>(remote, argument) = self.pick()?;
        self.history.push(entry);
        if self.rng.bool() {
            return Some((argument, self.server.call(entry, (remote,)).unwrap()));
        }
        let result = self.server.call(entry, (&remote,)).unwrap();
        self.keep(remote, argument.clone());
        Some((argument, result))
    }

    fn call<A: Model, R: Model>(&mut self, entry: &'static str, model: fn(A) -> R) -> Option<()> {
        let (argument, result) = self.pass(entry)?;
        self.keep(result, model(argument));
        Some(())
    }

    /// Keeps a tuple either whole, or as its two parts.
    fn call_for_pair<A: Model, B: Model>(
        &mut self,
        entry: &'static str,
        model: fn(A) -> (Cells, B),
    ) -> Option<()> {
        if self.rng.bool() {
            return self.call(entry, model);
        }
        let (argument, (first, second)) = self.pass::<A, (Remote<Cells>, Remote<B>)>(entry)?;
        let expected = model(argument);
        self.keep(first, expected.0);
        self.keep(second, expected.1);
        Some(())
    }

    fn field<T: Model, F: Model>(&mut self, name: &'static str, model: fn(T) -> F) -> Option<()> {
        let Held::<T>(remote, record) = self.pick()?;
        self.history.push(name);
        self.keep(remote.field(name).unwrap(), model(record.clone()));
        if self.rng.bool() {
            self.keep(remote, record);
        }
        Some(())
    }

    /// Consumes one argument beside another, which may be the same `Remote` or an alias of it.
    fn bump_beside(&mut self) -> Option<()> {
        let (Held::<Cells>(xs, x), entry) = (self.pick()?, "bump_beside");
        self.history.push(entry);
        let (result, y) = match self.pick::<Cells>().filter(|_| self.rng.u8(..3) > 0) {
            Some(Held(ys, y)) => (self.server.call(entry, (xs, ys)), y),
            None => {
                let result = self.server.call(entry, (&xs, &xs));
                self.keep(xs, x);
                (result, x)
            }
        };
        self.keep(result.unwrap(), (bumped(x), y));
        Some(())
    }

    fn beside_constant(&mut self) -> Option<()> {
        self.history.push("beside_constant");
        let remote = self.server.call("beside_constant", ()).unwrap();
        self.keep(remote, split(TABLE));
        Some(())
    }

    fn new_cells(&mut self) -> Option<()> {
        let (server, cells) = (self.server, [(); 3].map(|()| self.rng.i32(0..50)));
        let (name, remote, expected) = match self.rng.u8(..7) {
            0 => ("constant", server.call("constant", ()), TABLE),
            1 => (
                "raised_constant",
                server.call("raised_constant", (0,)),
                raised(TABLE),
            ),
            2 => (
                "computed_once",
                server.call("computed_once", ()),
                raised(TABLE),
            ),
            3 | 4 => ("put", server.put(&cells), cells),
            _ => ("raise", server.call("raise", (cells,)), raised(cells)),
        };
        self.history.push(name);
        self.keep(remote.unwrap(), expected);
        Some(())
    }

    /// `None` if no value of the type that the step needs is held.
    #[rustfmt::skip]
    fn step(&mut self) -> Option<()> {
        match self.rng.u8(..46) {
            0 => self.call("alias", |xs: Cells| xs),
            1 => self.call("inferred_alias", |xs: Cells| xs),
            2 => self.call("bump_unstarred", bumped),
            3 => self.bump_beside(),
            4 => self.call("both", |a| Two { a, b: a }),
            5 => self.call("consume_into_both", |a| Two { a, b: a }),
            6 => self.call("split", split),
            7 => self.call("inferred_split", split),
            8 => self.beside_constant(),
            9 => self.call("nested_split", |xs| Nest { inner: split(xs), n: 0 }),
            10 => self.call("bump_two", |Two { a, b }| Two { a: bumped(a), b: bumped(bumped(b)) }),
            11 => self.call("bump_a", |Two { a, b }| Two { a: bumped(a), b }),
            12 => self.call("second", |two: Two| two.b),
            13 => self.call("enclose", |inner| Nest { inner, n: 1 }),
            14 => self.call("bump_nest", |Nest { inner: Two { a, b }, n }| Nest { inner: Two { a, b: bumped(b) }, n }),
            15 => self.call("label", |items| One { items, n: 2 }),
            16 => self.call("bump_one", |One { items, n }| One { items: bumped(items), n }),
            17 => self.call_for_pair("step", |xs: Cells| (bumped(xs), xs[1])),
            18 => self.call_for_pair("split_tuple", |xs| (raised(xs), xs)),
            19 => self.call_for_pair("twins", |xs| (raised(xs), raised(xs))),
            20 => self.call_for_pair("bump_tuple", |(a, b)| (bumped(a), bumped(bumped(b)))),
            21 => self.call("left", Either::Left),
            22 => self.call("beside_sum", |xs| BesideSum { fresh: raised(xs), sum: Either::Right(xs) }),
            23 => self.call("payload", |(Either::Left(xs) | Either::Right(xs))| xs),
            24 => self.call("bump_either", |either| match either {
                Either::Left(xs) => Either::Right(bumped(xs)),
                Either::Right(xs) => Either::Left(bumped(xs)),
            }),
            25 => self.call("zipped", |xs: Cells| xs.map(|x| (x, x))),
            26 => self.call("firsts", |pairs: Pairs| pairs.map(|pair| pair.0)),
            27 => self.call("bump_pairs", |[(a, b), second, third]: Pairs| [(a + 100, b + 200), second, third]),
            28 => self.field("a", |two: Two| two.a),
            29 => self.field("b", |two: Two| two.b),
            30 => self.field("inner", |nest: Nest| nest.inner),
            31 => self.field("items", |one: One| one.items),
            32 => self.field("sum", |record: BesideSum| record.sum),
            33 => self.field("0", |pair: (Cells, Cells)| pair.0),
            34 => self.field("1", |pair: (Cells, Cells)| pair.1),
            35 => self.field("0", |pair: (Cells, i32)| pair.0),
            36..42 => self.call("bump", bumped),
            _ => self.new_cells(),
        }
    }
}

fn raised(cells: Cells) -> Cells {
    cells.map(|cell| cell + 1)
}

fn bumped([first, second, third]: Cells) -> Cells {
    [first + 100, second, third]
}

fn split(cells: Cells) -> Two {
    Two {
        a: raised(cells),
        b: cells,
    }
}

fn assert_no_held_value_changes(dialect: Dialect) {
    let peer = Peer::start(dialect);
    for seed in 0..6 {
        println!("seed {seed}");
        let mut run = Run {
            server: &peer.server,
            rng: Rng::with_seed(seed),
            held: Vec::new(),
            history: Vec::new(),
        };
        while run.history.len() < 250 {
            if run.step().is_some() {
                (run.held.iter()).for_each(|held| held.assert_unchanged(&run.history));
                run.rng.shuffle(&mut run.held);
                run.held.truncate(MOST_HELD);
            }
        }
    }
}

#[test]
#[ignore = "needs Futhark"]
fn no_held_value_changes_in_the_older_dialect() {
    assert_no_held_value_changes(Dialect::Before0_26);
}

#[test]
#[ignore = "needs Futhark"]
fn no_held_value_changes_in_the_newer_dialect() {
    assert_no_held_value_changes(Dialect::From0_26);
}
