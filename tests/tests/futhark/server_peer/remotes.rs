//! Values that stay on the server, and entry points that consume them.

use super::{assert_refused, start};
use crate::layouts::element::{Figure, Inner, Nested, Point};
use tensor::futhark::Remote;
use tensor::{AnyTensor, Value, prelude::*};

type Cells = Remote<Vec<i32>>;

#[test]
#[ignore = "needs Futhark"]
fn an_array_gives_its_sizes_and_elements() {
    let server = start();
    let grid: Remote<Tensor<i64, Shape![_, _]>> = server.call("grid", (5i64,)).unwrap();
    assert_eq!(grid.sizes().unwrap(), [2, 5]);
    assert_eq!(grid.element([1, 3]).unwrap(), 13);
    assert_refused(
        grid.element([0, 5]),
        "expected an index within [2, 5], found [0, 5]",
    );
    assert_eq!(
        grid.get().unwrap().to_vec(),
        [0, 1, 2, 3, 4, 10, 11, 12, 13, 14]
    );
    assert_eq!(server.call::<i64>("total", (&grid,)).unwrap(), 70);

    let empty: Remote<AnyTensor> = server.call("grid", (0i64,)).unwrap();
    assert_eq!(empty.sizes().unwrap(), [2, 0]);
    let scalar: Remote<i32> = server.call("identity", (1,)).unwrap();
    assert_eq!(scalar.sizes().unwrap(), [0usize; 0]);
}

#[test]
#[ignore = "needs Futhark"]
fn an_array_of_records_or_sums_gives_its_parts() {
    let server = start();
    let sent = server
        .put(&tensor![Point { y: 8, x: 1.0 }, Point { y: 2, x: 5.0 }])
        .unwrap();
    assert_eq!(sent.sizes().unwrap(), [2]);
    let points: Remote<Tensor<Point, Shape![_]>> =
        server.call("array_of_records", (&sent,)).unwrap();
    assert_eq!(sent.element([0]).unwrap(), Point { y: 8, x: 1.0 });
    assert_eq!(points.sizes().unwrap(), [2]);
    assert_eq!(points.element([1]).unwrap(), Point { y: 1, x: 6.0 });
    assert_eq!(points.field::<Vec<u16>>("y").unwrap(), [4, 1]);

    let figures = [Figure::Circle(1.0), Figure::Rect(2.0, 3)];
    let figures: Remote<Tensor<Figure, Shape![2]>> =
        server.call("array_of_sums", (figures,)).unwrap();
    assert_eq!(figures.sizes().unwrap(), [2]);
    assert_eq!(figures.element([1]).unwrap(), Figure::Circle(6.0));
}

#[test]
#[ignore = "needs Futhark"]
fn a_record_gives_its_fields_which_outlive_it() {
    let server = start();
    let (pos, extra) = (Point { y: 31, x: 2.5 }, (true, Inner { k: 3, j: 7.5 }));
    let record: Remote<Nested> = server
        .call("record_nested", (Nested { pos, id: 62, extra },))
        .unwrap();
    assert_eq!(record.field::<u32>("id").unwrap(), 64);
    assert_refused(
        record.field::<i32>("id"),
        "field `id`: expected i32, found u32",
    );
    assert_refused(record.field::<u32>("ID"), "found \"ID\"");

    let pos: Remote<Point> = record.field("pos").unwrap();
    let (flag, inner): (bool, Remote<Inner>) = record.field("extra").unwrap();
    drop(record);
    assert_eq!(pos.get().unwrap(), Point { y: 15, x: 3.5 });
    assert_eq!((flag, inner.field::<i64>("k").unwrap()), (false, 6));
}

#[test]
#[ignore = "needs Futhark"]
fn a_tuple_mixes_fetched_and_kept_parts() {
    let server = start();
    let (sum, reversed, len): (i32, Cells, i64) = server.call("summary", ([1, 2, 3],)).unwrap();
    assert_eq!((sum, reversed.get().unwrap(), len), (6, vec![3, 2, 1], 3));

    let whole: Remote<(i32, Vec<i32>, i64)> = server.call("summary", (reversed,)).unwrap();
    assert_eq!(whole.field::<Vec<i32>>("1").unwrap(), [1, 2, 3]);
    assert_refused(whole.field::<i32>("3"), "found \"3\"");
    assert_eq!(whole.get().unwrap(), (6, vec![1, 2, 3], 3));
}

#[test]
#[ignore = "needs Futhark"]
fn a_tuple_is_the_same_behind_an_abbreviation() {
    let server = start();
    for entry in ["plain_pair", "named_pair"] {
        assert_eq!(server.call::<(u8, u8)>(entry, ()).unwrap(), (200, 1));
        let (first, second): (Remote<u8>, u8) = server.call(entry, ()).unwrap();
        assert_eq!((first.get().unwrap(), second), (200, 1));
        let pair: Remote<(u8, u8)> = server.call(entry, ()).unwrap();
        assert_eq!(server.call::<u8>("difference", (&pair,)).unwrap(), 199);
    }
}

/// The server has one name for a type that is written, and another for one that is inferred.
#[test]
#[ignore = "needs Futhark"]
fn an_identity_takes_its_own_result() {
    #[derive(Data, Debug, PartialEq)]
    struct Record {
        b: i32,
        a: Vec<u8>,
    }
    let (server, record) = (
        start(),
        Record {
            b: -4,
            a: vec![1, 200],
        },
    );
    let once: Remote<Record> = server.call("same_record", (&record,)).unwrap();
    let twice: Remote<Value> = server.call("same_record", (&once,)).unwrap();
    assert_eq!(
        server.call::<Record>("same_record", (twice,)).unwrap(),
        record
    );

    let half: Remote<Option<u32>> = server.call("halve", (10,)).unwrap();
    assert_eq!(server.call::<u32>("or_zero", (half,)).unwrap(), 5);
}

/// Left alone, the server gives a wrong value each time that its table of variables grows.
#[test]
#[ignore = "needs Futhark"]
fn many_live_results_are_all_right() {
    let server = start();
    let keep = |n| server.call::<Remote<i32>>("identity", (n,)).unwrap();
    let kept: Vec<_> = (0..799).map(keep).collect();
    let found: Vec<_> = kept.iter().map(|remote| remote.get().unwrap()).collect();
    assert_eq!(found, Vec::from_iter(0..799));
}

#[test]
#[ignore = "needs Futhark"]
fn consuming_spares_what_is_borrowed() {
    let server = start();
    let computed: Cells = server.call("count", (3i64,)).unwrap();
    for cells in [computed, server.put(&vec![0, 1, 2]).unwrap()] {
        for _ in 0..2 {
            assert_eq!(
                server.call::<Vec<i32>>("bump", (&cells,)).unwrap(),
                [100, 1, 2]
            );
            let both: ([i32; 3], i32) = server.call("bump_beside", (&cells, &cells)).unwrap();
            assert_eq!(both, ([100, 1, 2], 0));
        }
        assert_eq!(cells.get().unwrap(), [0, 1, 2]);

        let bump = |cells: Cells, _| server.call("bump", (cells,)).unwrap();
        assert_eq!((0..3).fold(cells, bump).get().unwrap(), [300, 1, 2]);
    }
}

#[test]
#[ignore = "needs Futhark"]
fn consuming_spares_every_alias() {
    #[derive(Data)]
    struct Holder {
        cells: Vec<i32>,
        label: i32,
    }
    let server = start();
    let bump = |cells: Cells| server.call::<Vec<i32>>("bump", (cells,)).unwrap()[0];
    let aliases = || {
        let original: Cells = server.call("count", (3i64,)).unwrap();
        (
            server.call::<Cells>("alias", (&original,)).unwrap(),
            original,
        )
    };

    let (alias, original) = aliases();
    assert_eq!((bump(alias), original.get().unwrap()[0]), (100, 0));
    let (alias, original) = aliases();
    assert_eq!((bump(original), alias.get().unwrap()[0]), (100, 0));

    let holder: Remote<Holder> = server.call("hold", (3i64,)).unwrap();
    assert_eq!(bump(holder.field("cells").unwrap()), 100);
    assert_eq!(holder.get().unwrap().cells, [0, 1, 2]);

    let tuple: Remote<(Vec<i32>, i32)> = server.call("bump_beside", ([1], [2])).unwrap();
    assert_eq!(bump(tuple.field("0").unwrap()), 201);
    assert_eq!(tuple.get().unwrap(), (vec![101], 2));

    for _ in 0..2 {
        assert_eq!(bump(server.call("constant", ()).unwrap()), 101);
    }
}
