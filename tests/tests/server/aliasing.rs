//! `peers/aliasing.fut` on a real server, directly and behind the stand-in for the newer dialect.

mod random;

use crate::harness::{Log, NEWER, PATIENCE, compile, script};
use std::path::PathBuf;
use std::sync::LazyLock;
use tempfile::TempDir;
use tensor::Value;
use tensor::futhark::{Dialect, Remote, Server};
use tensor::prelude::*;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| compile("aliasing"));

type Cells = [i32; 3];

#[derive(Data, Clone, Debug, PartialEq)]
struct Two {
    a: Cells,
    b: Cells,
}

#[derive(Data, Clone, Debug, PartialEq)]
struct One {
    items: Cells,
    n: i32,
}

struct Peer {
    server: Server,
    log: Log,
    _scratch: TempDir,
}

impl Peer {
    fn start(dialect: Dialect) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let builder = match dialect {
            Dialect::Before0_26 => {
                script(r#"while read -r line; do echo "$line" >>"$LOG"; echo "$line"; done | "$0""#)
                    .arg(&*PROGRAM)
            }
            _ => Server::builder(NEWER)
                .arg(&*PROGRAM)
                .arg(scratch.path().join("scratch"))
                .arg("either=left []i32|right []i32")
                .arg("maybe=none|some []i32"),
        };
        let (server, log) = Log::start(builder.dialect(dialect).timeout(PATIENCE));
        Self {
            server,
            log,
            _scratch: scratch,
        }
    }

    fn raise(&self, cells: Cells) -> Remote<Cells> {
        self.server.call("raise", (cells,)).unwrap()
    }

    fn bump(&self, cells: Remote<Cells>) -> Cells {
        self.server.call("bump", (cells,)).unwrap()
    }

    /// The number of values that `work` sends, which includes its copies.
    fn uploads<T>(&self, work: impl FnOnce() -> T) -> (usize, T) {
        let before = self.log.count("restore");
        let result = work();
        (self.log.count("restore") - before, result)
    }
}

fn in_each_dialect(test: impl Fn(&Peer)) {
    for dialect in [Dialect::Before0_26, Dialect::From0_26] {
        println!("{dialect:?}");
        test(&Peer::start(dialect));
    }
}

#[test]
#[ignore = "needs Futhark"]
fn a_starred_result_may_still_alias_its_argument() {
    in_each_dialect(|peer| {
        let (server, cells) = (&peer.server, peer.raise([0, 1, 2]));
        let record: Remote<Two> = server.call("split", (&cells,)).unwrap();
        assert_eq!(peer.bump(cells), [101, 2, 3]);
        assert_eq!(record.get().unwrap().b, [1, 2, 3]);

        let cells = peer.raise([0, 1, 2]);
        let (_, same): (Cells, Remote<Cells>) = server.call("split_tuple", (&cells,)).unwrap();
        assert_eq!(peer.bump(same), [101, 2, 3]);
        assert_eq!(cells.get().unwrap(), [1, 2, 3]);
    });
}

#[test]
#[ignore = "needs Futhark"]
fn a_state_beside_a_scalar_is_never_copied() {
    in_each_dialect(|peer| {
        let (server, mut state) = (&peer.server, peer.raise([0, 1, 2]));
        let (copies, state) = peer.uploads(|| {
            for _ in 0..3 {
                let loss: i32;
                (state, loss) = server.call("step", (state,)).unwrap();
                assert_eq!(loss, 2);
                let whole: Remote<(Cells, i32)> = server.call("step", (state,)).unwrap();
                state = whole.field("0").unwrap();
            }
            state
        });
        assert_eq!((copies, state.get().unwrap()), (0, [601, 2, 3]));
    });
}

#[test]
#[ignore = "needs Futhark"]
fn a_starred_result_of_one_array_is_never_copied() {
    #[track_caller]
    fn assert_in_place<T: FromData + PartialEq + std::fmt::Debug>(
        peer: &Peer,
        entry: &str,
        [first, third]: [T; 2],
    ) {
        let second: Remote<T> = peer.server.call(entry, (first,)).unwrap();
        let next = || peer.server.call::<T>(entry, (second,)).unwrap();
        assert_eq!(peer.uploads(next), (0, third));
    }
    in_each_dialect(|peer| {
        let one = |first| One {
            items: [first, 0, 0],
            n: 5,
        };
        assert_in_place(peer, "bump_one", [one(0), one(200)]);
        assert_in_place(peer, "bump_maybe", [None, Some([100, 0, 0])]);
        let pairs = [(0, 0), (200, 400)].map(|first| [first, (1, 1), (2, 2)]);
        assert_in_place(peer, "bump_pairs", pairs);
    });
}

#[test]
#[ignore = "needs Futhark"]
fn a_value_is_copied_only_while_an_alias_lives() {
    in_each_dialect(|peer| {
        let (server, cells) = (&peer.server, peer.raise([0, 1, 2]));
        let total: Remote<i32> = server.call("total", (&cells,)).unwrap();
        assert_eq!(server.call::<Cells>("alias", (&cells,)).unwrap(), [1, 2, 3]);
        drop(server.call::<Remote<Value>>("left", (&cells,)).unwrap());
        assert_eq!(peer.uploads(|| peer.bump(cells)), (0, [101, 2, 3]));
        assert_eq!(total.get().unwrap(), 6);
    });
}

#[test]
#[ignore = "needs Futhark"]
fn an_alias_at_the_end_of_a_long_chain_is_spared() {
    in_each_dialect(|peer| {
        let (server, first) = (&peer.server, peer.raise([0, 1, 2]));
        let mut alias: Remote<Cells> = server.call("alias", (&first,)).unwrap();
        for _ in 0..100 {
            alias = server.call("either_alias", (alias, [0; 3])).unwrap();
        }
        assert_eq!(peer.bump(first), [101, 2, 3]);
        assert_eq!(alias.get().unwrap(), [1, 2, 3]);
    });
}
