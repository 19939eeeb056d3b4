//! Valid Arrow columns of any type, nesting, nulls and offset, read into types that may not fit them.
#![no_main]

use arrow_array::types::{Float32Type, Int8Type, UInt16Type};
use arrow_array::{Array, *};
use arrow_buffer::NullBuffer;
use arrow_schema::{Field, Fields};
use fuzz::{Body, Figure, Mixed};
use std::sync::Arc;
use tensor::{Value, arrow, prelude::*};

const NAMES: [&str; 14] = [
    "position", "mass", "id", "v", "s", "k", "0", "1", "tag", "rect", "circle", "none", "value",
    "side",
];

#[derive(Element, Clone, Copy)]
enum Side {
    Rect,
    None,
}

#[derive(Element, Clone, Copy)]
struct Row {
    #[tensor(default)]
    side: Option<Side>,
    #[tensor(default)]
    value: Option<Figure>,
    #[tensor(default)]
    v: [Option<f64>; 2],
}

struct Noise<'a>(&'a [u8]);

impl Noise<'_> {
    fn next(&mut self) -> u8 {
        self.0.split_off_first().map_or(0, |&byte| byte)
    }

    fn name(&mut self) -> &'static str {
        NAMES[usize::from(self.next()) % NAMES.len()]
    }

    fn columns(&mut self, rows: usize, depth: u8) -> (Fields, Vec<ArrayRef>) {
        let named = (0..=self.next() % 4).map(|_| {
            let (name, column) = (self.name(), self.column(rows, depth));
            (Field::new(name, column.data_type().clone(), true), column)
        });
        let (fields, columns): (Vec<_>, _) = named.unzip();
        (fields.into(), columns)
    }

    fn column(&mut self, rows: usize, depth: u8) -> ArrayRef {
        let (kind, skipped, has_nulls) = (
            self.next() % 14,
            usize::from(self.next() % 3),
            self.next() % 4 == 1,
        );
        let len = rows + skipped;
        let cells =
            Vec::from_iter((0..len).map(|_| Some(self.next()).filter(|&x| !has_nulls || x < 200)));
        let nulls = has_nulls.then(|| NullBuffer::from_iter(cells.iter().map(Option::is_some)));
        let names = || {
            cells
                .iter()
                .map(|x| x.map(|x| NAMES[usize::from(x) % NAMES.len()]))
        };
        macro_rules! numbers {
            ($Array:ty) => {
                Arc::new(<$Array>::from_iter(
                    cells.iter().map(|x| x.map(|x| x as i8 as _)),
                ))
            };
        }
        let column: ArrayRef = match kind {
            0 => numbers!(PrimitiveArray<Float32Type>),
            1 => numbers!(Float64Array),
            2 => numbers!(UInt8Array),
            3 => numbers!(PrimitiveArray<UInt16Type>),
            4 => numbers!(UInt32Array),
            5 => numbers!(UInt64Array),
            6 => numbers!(Int64Array),
            7 => Arc::new(BooleanArray::from_iter(
                cells.iter().map(|x| x.map(|x| x % 2 == 1)),
            )),
            8 => Arc::new(StringArray::from_iter(names())),
            9 => Arc::new(DictionaryArray::<Int8Type>::from_iter(names())),
            _ if depth == 3 => Arc::new(NullArray::new(len)),
            10 | 11 => {
                let (fields, columns) = self.columns(len, depth + 1);
                Arc::new(StructArray::new(fields, columns, nulls))
            }
            _ => {
                let width = usize::from(self.next() % 3 + 1);
                let lengths = Vec::from_iter(
                    cells
                        .iter()
                        .map(|&x| width - usize::from(kind == 13 && x == Some(7))),
                );
                let values = self.column(lengths.iter().sum(), depth + 1);
                let item = Arc::new(Field::new("item", values.data_type().clone(), true));
                match kind {
                    12 => Arc::new(FixedSizeListArray::new(item, width as i32, values, nulls)),
                    _ => Arc::new(ListArray::new(
                        item,
                        arrow_buffer::OffsetBuffer::from_lengths(lengths),
                        values,
                        nulls,
                    )),
                }
            }
        };
        column.slice(skipped, rows)
    }
}

/// What was read can be written, and reads back as a value that is written the same.
fn check<T: FromData>(batch: &RecordBatch) {
    match arrow::from_record_batch::<T>(batch) {
        Err(error) => assert!(!error.to_string().is_empty()),
        // A `Value` leaves out what it cannot hold, which may be everything.
        Ok(value) => {
            if let Ok(written) = arrow::to_record_batch(&value) {
                assert!(written.num_columns() == 0 || written.num_rows() == batch.num_rows());
                let again =
                    arrow::from_record_batch::<T>(&written).expect("what was written can be read");
                assert_eq!(
                    arrow::to_record_batch(&again)
                        .expect("and written again")
                        .num_rows(),
                    written.num_rows()
                );
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut noise = Noise(bytes);
    let rows = usize::from(noise.next() % 5);
    let (fields, columns) = noise.columns(rows, 0);
    let batch = RecordBatch::from(StructArray::new(fields, columns, None));
    check::<Value>(&batch);
    check::<Tensor<Body, Shape![_]>>(&batch);
    check::<Tensor<Mixed, Shape![_]>>(&batch);
    check::<Vec<Row>>(&batch);
    check::<Tensor<(f32, Option<bool>), Shape![_]>>(&batch);
});
