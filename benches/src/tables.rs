//! Sorting beside NumPy, tables beside Polars, and Parquet beside pyarrow.

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use crate::python;
use tensor::{parquet, prelude::*};

const LEN: usize = 1_000_000;

/// Non-negative floats order as their bits do.
const PACKED_ARGSORT: &str = "np.sort(a.view(np.int32).astype(np.int64) << 32 | b) & 0xFFFFFFFF";

#[derive(Element, Clone, Copy)]
struct Row {
    id: i64,
    time: i64,
    price: f64,
    fee: f64,
    bid: f32,
    ask: f32,
    size: i32,
    venue: i32,
}

type Column<T> = Tensor<T, Shape![_]>;

pub fn rows(suite: &mut Suite) {
    sorts(suite);
    top_k(suite);
    let names = [
        "table filter 1M",
        "table sort 1M",
        "table Parquet load",
        "table Parquet save",
    ];
    if names.iter().any(|name| suite.wants(name)) {
        tables(suite, names);
    }
}

fn floats(len: usize) -> Column<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| rng.f32()).collect()
}

fn sorts(suite: &mut Suite) {
    let orders: [(&str, fn(Column<f32>) -> Column<f32>); 4] = [
        ("", |x| x),
        (", sorted", |x| x.sort::<0>()),
        (", reversed", |x| x.sort_descending::<0>()),
        (", all equal", |x| x * 0.0 + 1.0),
    ];
    for (order, arrange) in orders {
        let name = format!("sort 1M{order}");
        if suite.wants(&name) {
            let x = arrange(floats(LEN));
            let peers = python::contenders(&x, "np.sort(a)", "");
            suite.row(
                &name,
                1.0,
                Contender::fresh("tensor", || x.sort::<0>()),
                peers,
            );
        }
        let name = format!("stable argsort 1M{order}");
        if suite.wants(&name) {
            let (x, rows) = (arrange(floats(LEN)), Column::from_iter(0..LEN as i64));
            let peers = python::contenders(&(&x, rows), PACKED_ARGSORT, "");
            suite.row(
                &name,
                1.0,
                Contender::fresh("tensor", || Indices(x.argsort::<0>())),
                peers,
            );
        }
    }
    if suite.wants("sort 1M, f64") {
        let mut rng = fastrand::Rng::with_seed(1);
        let x = Column::from_iter((0..LEN).map(|_| rng.f64()));
        let peers = python::contenders(&x, "np.sort(a)", "");
        suite.row(
            "sort 1M, f64",
            1.0,
            Contender::fresh("tensor", || x.sort::<0>()),
            peers,
        );
    }
}

fn top_k(suite: &mut Suite) {
    let name = "top 50 of 50,257";
    if suite.wants(name) {
        let x = floats(50_257);
        let numpy = "(i := np.argpartition(a, -50)[-50:])[np.argsort(-a[i])]";
        let peers = python::contenders(&x, numpy, "a.topk(50).indices");
        let ours = Contender::fresh("tensor", || Indices(x.top_k::<0, 50>().1));
        suite.row(name, 5.0, ours, peers);
    }
}

fn tables(suite: &mut Suite, [filter, sort, load, save]: [&str; 4]) {
    let mut rng = fastrand::Rng::with_seed(2);
    let row = |id| Row {
        id,
        time: rng.i64(0..1 << 40),
        price: rng.f64(),
        fee: f64::from(rng.u8(..)) / 100.0,
        bid: rng.f32(),
        ask: rng.f32(),
        size: rng.i32(0..10_000),
        venue: rng.i32(0..20),
    };
    let table = Column::from_iter((0..LEN as i64).map(row));
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("table"), folder.path().join("copy"));
    parquet::save(&path, &table).unwrap();
    let peer = |library, expression| python::table_contender(&path, library, expression);

    if suite.wants(filter) {
        let ours = Contender::fresh("tensor", || {
            table.compress::<0>(table.fields().price.less(0.5))
        });
        suite.row(
            filter,
            1.1,
            ours,
            [peer("Polars", "t.filter(pl.col('price') < 0.5)")],
        );
    }
    if suite.wants(sort) {
        let ours = Contender::fresh("tensor", || table.sort_by_key(|t| t.price));
        suite.row(
            sort,
            1.5,
            ours,
            [peer("Polars", "t.sort('price', maintain_order=True)")],
        );
    }
    if suite.wants(load) {
        let theirs = peer("pyarrow", "pq.read_table(path, use_threads=False)");
        let ours = Contender::fresh("tensor", || parquet::load::<Column<Row>>(&path).unwrap());
        suite.row(load, 1.0, ours, [theirs]);
    }
    if suite.wants(save) {
        let theirs = peer("pyarrow", "pq.write_table(t, path + '.copy') or t");
        let ours = Contender::timed("tensor", table.values(), || {
            parquet::save(&copy, &table).unwrap()
        });
        suite.row(save, 1.0, ours, [theirs]);
    }
}

struct Indices<S: Shape>(Tensor<i64, S>);

impl<S: Shape> Outcome for Indices<S> {
    fn values(&self) -> Vec<f64> {
        self.0.astype::<f64>().to_vec()
    }
}

impl Outcome for Column<Row> {
    fn values(&self) -> Vec<f64> {
        self.fields().id.astype::<f64>().to_vec()
    }
}
