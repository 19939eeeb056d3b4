//! Which commands the client sends, and how many.

use crate::harness::{AWKWARD_NAMES, Log, assert_error, echo, scripted};
use tensor::futhark::ServerErrorKind::Mismatch;
use tensor::futhark::{Remote, Server};
use tensor::prelude::*;

#[derive(Data, Debug, PartialEq)]
struct Boxed {
    items: Vec<i32>,
}

type Items = Remote<Vec<i32>>;

/// The stand-in's report is the number of its variables.
fn live(server: &Server) -> usize {
    server.report().unwrap().parse().unwrap()
}

#[test]
fn the_commands_do_not_depend_on_a_values_length() {
    let verbs = |len| {
        let (server, log) = Log::start(scripted("none"));
        let items: Vec<i32> = (0..len).collect();
        let boxed: Boxed = server.call("wrap", (items.clone(),)).unwrap();
        assert_eq!(boxed, Boxed { items });
        assert_eq!(live(&server), 0);
        assert_eq!(
            ["restore", "call", "store"].map(|verb| log.count(verb)),
            [1; 3]
        );
        log.verbs()
    };
    assert_eq!(verbs(0), verbs(1));
    assert_eq!(verbs(1), verbs(100_000));
}

#[test]
fn names_of_entry_points_and_fields_never_become_commands() {
    let (server, log) = Log::start(scripted("none"));
    let boxed: Remote<Boxed> = server.call("wrap", (vec![1],)).unwrap();
    let sent = || {
        (
            live(&server),
            ["call", "project", "clear"].map(|verb| log.count(verb)),
        )
    };
    let before = sent();
    for name in AWKWARD_NAMES
        .into_iter()
        .chain(["echo\nclear", "items\nclear", "echo v9", ""])
    {
        let quoted = format!("{name:?}");
        let error = server.call::<Vec<i32>>(name, (vec![1],)).unwrap_err();
        assert_error(&error, Mismatch, &[&quoted]);
        assert_error(
            &boxed.field::<Vec<i32>>(name).unwrap_err(),
            Mismatch,
            &[&quoted],
        );
    }
    assert_eq!(sent(), before);
    assert_eq!(boxed.field::<Vec<i32>>("items").unwrap(), [1]);
}

// In the tests below, the stand-in exits if a `call` or a `project` makes its table grow.

#[test]
fn results_that_are_all_kept_never_grow_the_table() {
    let server = scripted("none").start().unwrap();
    let call = |item| server.call("echo", (vec![item],)).unwrap();
    let kept: Vec<Items> = (0..799).map(call).collect();
    assert_eq!(live(&server), 799);
    for (item, remote) in (0..).zip(&kept) {
        assert_eq!(remote.get().unwrap(), [item]);
    }
    drop(kept);
    assert_eq!(live(&server), 0);
}

/// Each variable costs a real server a search of its whole table.
#[test]
fn growing_the_table_takes_one_spare_variable() {
    let (server, log) = Log::start(scripted("none"));
    let source = server.put(&vec![1]).unwrap();
    let call = |_| server.call("echo", (&source,)).unwrap();
    let _kept: Vec<Items> = (0..1000).map(call).collect();
    let restored = log
        .lines()
        .into_iter()
        .filter(|line| line.starts_with("restore"));
    let spares: usize = restored.map(|line| line.matches(" bool").count()).sum();
    // The table grows at 100, 200, 400 and 800 variables.
    assert_eq!(spares, 4);
}

#[test]
fn no_mix_of_calls_projections_and_drops_grows_the_table() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let server = scripted("fails-once").start().unwrap();
        echo(&server, &[0]).unwrap_err();
        let boxed: Remote<Boxed> = server.call("wrap", (vec![-1],)).unwrap();
        let mut kept: Vec<(i32, Items)> = Vec::new();
        for item in 0..600 {
            match random.u8(..5) {
                0 => kept.push((-1, boxed.field("items").unwrap())),
                1 => kept.push((item, server.call("echo", (vec![item],)).unwrap())),
                2 if !kept.is_empty() => drop(kept.swap_remove(random.usize(..kept.len()))),
                _ => {
                    let sent = server.put(&vec![item]).unwrap();
                    let (a, b): (Items, Items) = server.call("twice", (&sent,)).unwrap();
                    kept.extend([sent, a, b].map(|remote| (item, remote)));
                }
            }
        }
        assert_eq!(live(&server), kept.len() + 1, "seed {seed}");
        for (item, remote) in &kept {
            assert_eq!(remote.get().unwrap(), [*item], "seed {seed}");
        }
    }
}
