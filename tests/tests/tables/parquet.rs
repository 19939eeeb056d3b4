//! Parquet files that this crate writes, whole and damaged.

use crate::{Column, Trade, trades};
use std::fs;
use tensor::{Value, bf16, parquet, prelude::*};

#[allow(dead_code)]
#[path = "../../../tensor/examples/trades.rs"]
mod example;

#[test]
fn tables_of_any_length_come_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trades.parquet");
    for len in [0, 1, 40_000] {
        let table = trades(len);
        parquet::save(&path, &table).unwrap();
        assert_eq!(parquet::load::<Column<Trade>>(&path).unwrap(), table);
        let value: Value = parquet::load(&path).unwrap();
        assert_eq!(value.into_typed::<Column<Trade>>().unwrap(), table);
    }
    let matrix = tensor![[1i8, 2, 3], [4, 5, 6]];
    parquet::save(&path, &matrix.t()).unwrap();
    assert_eq!(
        parquet::load::<Tensor<i8, Shape![3, 2]>>(&path).unwrap(),
        matrix.t()
    );
    assert!(parquet::load::<Tensor<i8, Shape![2, 2]>>(&path).is_err());
}

#[test]
fn a_row_is_counted_from_the_start_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("holes.parquet");
    let column = Column::from_iter((0..50_000).map(|i| (i != 45_678).then_some(i)));
    parquet::save(&path, &column).unwrap();
    let error = parquet::load::<Vec<i32>>(&path).unwrap_err();
    assert_eq!(
        (error.file(), error.found()),
        (Some(&*path), Some("null in row 45678"))
    );
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.parquet");
    fs::write(&path, "old").unwrap();
    let error = parquet::save(&path, &tensor![bf16::ONE]).unwrap_err();
    assert_eq!(
        (error.found(), fs::read(&path).unwrap()),
        (Some("bf16"), b"old".into())
    );
    assert!(
        parquet::load::<Value>(folder.path())
            .unwrap_err()
            .to_string()
            .contains("a folder")
    );
}

#[test]
fn damage_is_an_error_or_other_values_and_never_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.parquet");
    parquet::save(&path, &trades(30)).unwrap();
    let (whole, mut rng, mut errors) = (fs::read(&path).unwrap(), fastrand::Rng::with_seed(1), 0);
    for round in 0..600 {
        let (mut bytes, at) = (whole.clone(), rng.usize(..whole.len()));
        match round % 6 {
            0 => bytes.truncate(at),
            _ => bytes[at] ^= rng.u8(1..),
        }
        fs::write(&path, bytes).unwrap();
        errors += usize::from(parquet::load::<Column<Trade>>(&path).is_err());
        drop(parquet::load::<Value>(&path));
    }
    assert!(errors > 200, "{errors}");
}

#[test]
fn the_example_prints_what_pandas_finds() {
    let expected = "       venue  sales      value
0     London     24  644694.10
1      Tokyo     17  475549.56
2  Frankfurt     19  454675.66
[3 rows]";
    assert_eq!(example::report(example::SAMPLE.as_ref()).unwrap(), expected);
}

#[test]
fn options_convert_scalars_in_every_batch_and_around_nulls() {
    let stored = |i: i32| (i, (i % 3 > 0).then_some([f64::from(i) / 7.0; 2]));
    let bytes = parquet::to_vec(&Column::from_iter((0..40_000).map(stored))).unwrap();
    type Row = (i64, Option<[f32; 2]>);
    let (widen, both) = (
        parquet::Options::new().widen(true),
        parquet::Options::new().widen(true).convert_floats(true),
    );
    assert_eq!(
        widen.from_slice::<Vec<Row>>(&bytes).unwrap_err().path(),
        "1"
    );
    let expected = (0..40_000)
        .map(stored)
        .map(|(i, x)| (i64::from(i), x.map(|x| x.map(|x| x as f32))));
    assert_eq!(
        both.from_slice::<Vec<Row>>(&bytes).unwrap(),
        expected.collect::<Vec<_>>()
    );
    assert!(both.from_slice::<Vec<(i16,)>>(&bytes).is_err());
}

#[test]
fn a_value_keeps_a_column_of_arrays_that_are_all_null() {
    let table = Column::from_iter([(1u8, None::<[[f32; 2]; 3]>), (2, None)]);
    let value: Value = parquet::from_slice(&parquet::to_vec(&table).unwrap()).unwrap();
    assert_eq!(
        value
            .into_typed::<Column<(u8, Option<[[f32; 2]; 3]>)>>()
            .unwrap(),
        table
    );
}
