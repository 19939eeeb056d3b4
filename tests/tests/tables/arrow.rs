//! Record batches.

use crate::{Column, Order, Side, Trade, trades};
use tensor::arrow::{from_record_batch, into_record_batch, to_record_batch};
use tensor::{Shared, Value, prelude::*};

#[test]
fn a_table_comes_back_whole_from_any_slice() {
    let table = trades(200);
    let batch = to_record_batch(&table.view().flip::<0>()).unwrap();
    for (start, len) in [(0, 200), (3, 70), (199, 1), (9, 0)] {
        let found: Column<Trade> = from_record_batch(&batch.slice(start, len)).unwrap();
        assert_eq!(
            found,
            table.view().flip::<0>().slice::<0>(start..start + len)
        );
    }
    let value: Value = from_record_batch(&batch).unwrap();
    assert_eq!(to_record_batch(&value).unwrap(), batch);
}

#[test]
fn numbers_pass_both_ways_with_no_copy() {
    let table = trades(9);
    let places = |t: View<Trade, Shape![_]>| {
        (
            t.fields().price.as_slice().as_ptr(),
            t.fields().quotes.unnest().as_slice().as_ptr(),
        )
    };
    let before = places(table.view());
    let batch = into_record_batch(table).unwrap();
    let shared: Tensor<Trade, Shape![_], Shared> = from_record_batch(&batch).unwrap();
    drop(batch);
    assert_eq!(places(shared.view()), before);
    assert_eq!(shared, trades(9));
}

#[test]
fn options_enums_and_arrays_nest_freely() {
    type Row = (
        Option<Option<u8>>,
        [Option<Side>; 2],
        Option<[[Order; 2]; 1]>,
        Option<()>,
        [u8; 0],
    );
    let stop = Order::Stop(1.5, 2);
    let rows: Vec<Row> = vec![
        (
            None,
            [None, Some(Side::Sell)],
            Some([[stop, Order::Market]]),
            Some(()),
            [],
        ),
        (Some(None), [Some(Side::Buy), None], None, None, []),
        (
            Some(Some(3)),
            [None; 2],
            Some([[Order::Limit { price: 4.0 }, stop]]),
            None,
            [],
        ),
    ];
    assert_eq!(
        from_record_batch::<Vec<Row>>(&to_record_batch(&rows).unwrap()).unwrap(),
        rows
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nested.parquet");
    tensor::parquet::save(&path, &rows).unwrap();
    assert_eq!(tensor::parquet::load::<Vec<Row>>(&path).unwrap(), rows);
}

#[test]
fn a_struct_of_tensors_is_a_table() {
    #[derive(Data, Debug, PartialEq)]
    struct Columns {
        side: Vec<Side>,
        quotes: Tensor<f32, Shape![_, _]>,
    }
    let columns: Columns = from_record_batch(&to_record_batch(&trades(2)).unwrap()).unwrap();
    assert_eq!(columns.side, [Side::Buy, Side::Sell]);
    assert_eq!(columns.quotes.to_nested(), [[0.0, -0.5], [1.0, -0.5]]);

    let uneven = Columns {
        side: vec![],
        ..columns
    };
    let error = to_record_batch(&uneven).unwrap_err();
    assert_eq!((error.path(), error.found()), ("quotes", Some("2")));
    assert!(
        to_record_batch(&1.5f32)
            .unwrap_err()
            .to_string()
            .contains("a table")
    );
}

#[test]
fn each_fault_has_its_column_and_row() {
    #[derive(Element, Clone, Copy, Debug)]
    enum OnlyBuy {
        Buy,
    }
    #[derive(Element, Clone, Copy, Debug)]
    struct Other {
        side: OnlyBuy,
        price: f32,
        size: u32,
        quotes: [f32; 3],
        fee: u8,
    }
    let error = from_record_batch::<Vec<Other>>(&to_record_batch(&trades(3)).unwrap()).unwrap_err();
    let faults = Vec::from_iter(
        error
            .faults()
            .map(|fault| (fault.path(), fault.found().unwrap())),
    );
    let expected = [
        ("side", "`sell` in row 1"),
        ("price", "f64"),
        ("size", "null in row 1"),
        ("quotes", "one of 2 in row 0"),
        ("fee", "no such column"),
    ];
    assert_eq!(faults, expected);
}

#[test]
fn a_changed_type_reads_by_name() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Direction {
        Hold(u8),
        #[tensor(alias = "sell")]
        Ask,
        Buy,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Later {
        #[tensor(default)]
        fee: Option<u8>,
        #[tensor(alias = "side")]
        direction: Direction,
        price: Option<f64>,
    }
    let rows: Vec<Later> = from_record_batch(&to_record_batch(&trades(2)).unwrap()).unwrap();
    assert_eq!(
        rows[1],
        Later {
            fee: None,
            direction: Direction::Ask,
            price: Some(9.25)
        }
    );
}
