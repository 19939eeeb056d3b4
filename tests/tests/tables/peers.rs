//! Files to and from pyarrow, pandas, Polars and DuckDB, and both sides of each row in `docs/tables.md`.

use crate::{Column, Side, SideVariant, Trade, Venue, trade, trades};
use std::{fs, path::Path};
use tensor::{Data, Value, parquet, prelude::*};

/// More than one of the row groups that the script asks for, and than one of our batches.
const ROWS: usize = 20_000;

fn python(command: &str, folder: &Path) -> String {
    tests::run_python(|python| python.args(["peers/tables.py", command]).arg(folder))
}

#[test]
#[ignore = "needs pyarrow, pandas, Polars and DuckDB"]
fn each_peer_reads_our_file_and_we_read_its_copy() {
    let folder = tempfile::tempdir().unwrap();
    let table = trades(ROWS);
    parquet::save(folder.path().join("ours.parquet"), &table).unwrap();
    let copies = python("read", folder.path());
    assert_eq!(copies, "pyarrow\npolars\nduckdb\n");
    for name in copies.lines() {
        let copy = parquet::load::<Column<Trade>>(folder.path().join(name));
        assert!(copy.unwrap() == table, "{name}");
    }
}

#[test]
#[ignore = "needs pyarrow, pandas, Polars and DuckDB"]
fn we_read_what_each_peer_writes() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Plain {
        venue: Venue,
        time: i64,
        side: Side,
        price: f64,
        size: Option<u32>,
        quotes: [f32; 2],
    }
    let plain = |Trade {
                     time,
                     side,
                     price,
                     size,
                     quotes,
                     venue,
                     ..
                 }| Plain {
        venue,
        time,
        side,
        price,
        size,
        quotes,
    };
    let expected = Column::from_iter((0..ROWS).map(trade).map(plain));

    let folder = tempfile::tempdir().unwrap();
    let names = python("write", folder.path());
    assert_eq!(names.lines().count(), 13);
    for name in names.lines() {
        let path = folder.path().join(name);
        assert!(
            parquet::load::<Column<Plain>>(&path).unwrap() == expected,
            "{name}"
        );
        let value: Value = parquet::load(&path).unwrap();
        assert!(value.type_with_sizes().contains("price: f64"), "{name}");
    }

    #[derive(Element, Clone, Copy, Debug)]
    struct Wrong {
        note: Side,
        ragged: [i64; 1],
    }
    let error = parquet::load::<Vec<Wrong>>(folder.path().join("pyarrow")).unwrap_err();
    let found = Vec::from_iter(error.faults().map(|fault| fault.found().unwrap()));
    assert_eq!(found, ["`né 0` in row 0", "one of 2 in row 1"]);
}

#[test]
#[ignore = "needs pandas"]
fn each_row_of_the_manual_agrees() {
    use std::cmp::Reverse;

    #[derive(Element, Clone, Copy, Debug)]
    struct Row {
        side: Side,
        venue: u16,
        price: f64,
        size: Option<u32>,
    }
    let row = |Trade {
                   side,
                   venue,
                   price,
                   size,
                   ..
               }| Row {
        side,
        venue: venue.id,
        price,
        size,
    };
    let t = Column::from_iter((0..60).map(trade).map(row));
    let c = t.fields();
    let g = c.venue.unique_all();

    let folder = tempfile::tempdir().unwrap();
    parquet::save(folder.path().join("t"), &t).unwrap();
    let mut lines = String::new();
    let mut row = |pandas: &str, result: Value| {
        let path = folder.path().join(lines.lines().count().to_string());
        match result.rows() {
            Some(_) => parquet::save(path, &result).unwrap(),
            None => fs::write(
                path.with_extension("txt"),
                tensor::futhark::to_text(&result).unwrap(),
            )
            .unwrap(),
        }
        lines += &format!("{pandas}\n");
    };
    trait Outcome: Data {
        fn outcome(&self) -> Value {
            Value::of(self).unwrap()
        }
    }
    impl<T: Data> Outcome for T {}
    include!(concat!(env!("OUT_DIR"), "/table_rows.rs"));

    fs::write(folder.path().join("rows"), &lines).unwrap();
    assert_eq!(
        python("judge", folder.path()),
        format!("{} agree\n", lines.lines().count())
    );
}
