//! Tables to and from Arrow's [`RecordBatch`].
//!
//! A table is a tensor, a `Vec` or a slice of structs, or a struct of equally long tensors. Each field
//! is a column. Any other tensor is one column, called `value`. Axes after the first are lists.
//!
//! | In Rust | Is written as | Also reads |
//! |---|---|---|
//! | `bool`, an integer, `f16`, `f32`, `f64` | the same type | a dictionary of it |
//! | `i64` | | a timestamp, a duration, `date64`, `time64`: the count of its own unit |
//! | `i32` | | `date32`, `time32` |
//! | `Option<T>` | `T`, with null for `None` | a column of the type null |
//! | a struct or a tuple | a struct | |
//! | `[T; N]` | a list | any list whose length is `N` in each row |
//! | an enum without payloads | its variant's name | any kind of string, or a dictionary of them |
//! | an enum with payloads | a struct of the name, `variant`, and a field for each payload, which is null for other variants | the name alone, for a variant with no payload |
//!
//! Columns are matched by name or alias, in any order, and those that the type does not name are
//! skipped. No scalar is converted, and Arrow has no `bf16`. An enum with `#[tensor(discriminants)]`
//! is its integer. A [`Value`](crate::Value) takes each column that it has a type for, and so leaves
//! out strings that are not a dictionary of at most 256, and lists of unequal lengths.
//!
//! ```
//! use tensor::{Shared, arrow, prelude::*};
//!
//! #[derive(Element, Clone, Copy, Debug, PartialEq)]
//! struct Reading { sensor: u16, celsius: Option<f32> }
//!
//! let readings = Tensor::from_iter([Reading { sensor: 7, celsius: None }]);
//! let address = readings.fields().sensor.as_slice().as_ptr();
//! let batch = arrow::into_record_batch(readings)?;
//! assert_eq!(batch["celsius"].null_count(), 1);
//!
//! let again: Tensor<Reading, Shape![_], Shared> = arrow::from_record_batch(&batch)?;
//! assert_eq!(again.fields().sensor.as_slice().as_ptr(), address);
//! # Ok::<(), tensor::DataError>(())
//! ```

mod form;
mod infer;
mod memory;
mod picks;
mod read;
mod sink;
mod table;
mod write;

use crate::data::{self, Data, DataError, FromData};
use crate::element::Element;
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

pub use arrow_array::RecordBatch;
#[cfg(feature = "parquet")]
pub(crate) use infer::entry;
pub(crate) use read::Reader;
pub(crate) use table::Table;

/// A copy of `table`.
///
/// # Errors
///
/// If it is not a table, or holds `bf16`.
///
/// ```
/// let batch = tensor::arrow::to_record_batch(&[(1u8, 0.5f32), (2, 1.5)])?;
/// assert_eq!((batch.num_rows(), batch.num_columns()), (2, 2));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn to_record_batch<T: Data + ?Sized>(table: &T) -> Result<RecordBatch, DataError> {
    let (ty, node) = data::take_apart(table)?;
    Table::of(&ty, node)?.into_batch()
}

/// `table` as a batch that holds the same memory for each column of numbers, if it is dense, and owned
/// or shared. See the [module](self) for an example.
///
/// # Errors
///
/// Those of [`to_record_batch`].
pub fn into_record_batch<T: Element, S: Shape, B: Storage, L: Layout>(
    table: Tensor<T, S, B, L>,
) -> Result<RecordBatch, DataError> {
    let (ty, node) = data::take_apart_shared(table)?;
    Table::of(&ty, node)?.into_batch()
}

/// The table in `batch`. A [`Shared`](crate::Shared) tensor holds the same memory for each column of
/// numbers without nulls, and any other type a copy.
///
/// # Errors
///
/// For each column that is missing or of another type, or that has a null outside an `Option`, a list
/// of another length or an unknown variant. Rows count from 0.
///
/// ```
/// use tensor::arrow;
///
/// let batch = arrow::to_record_batch(&[(Some(1u8),), (None,)])?;
/// let error = arrow::from_record_batch::<Vec<(u8,)>>(&batch).unwrap_err();
/// assert_eq!((error.path(), error.found()), ("0", Some("null in row 1")));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_record_batch<T: FromData>(batch: &RecordBatch) -> Result<T, DataError> {
    let (ty, rules) = (T::data_type(), data::named::Rules::default());
    let mut reader = Reader::new(&ty, &rules, std::slice::from_ref(batch), batch.num_rows())?;
    reader.append(batch)?;
    data::put_together(&ty, reader.finish()?)
}
