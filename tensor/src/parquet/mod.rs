//! Tables in Parquet files, as pyarrow, pandas, Polars and DuckDB read and write them.
//!
//! [`arrow`](crate::arrow) says what a table is, and which column each type becomes. Files are read
//! uncompressed or with Snappy, Zstandard, gzip or LZ4, and written with Snappy.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("trades.parquet");
//! use tensor::{parquet, prelude::*};
//!
//! #[derive(Element, Clone, Copy, Debug, PartialEq)]
//! enum Side { Buy, Sell }
//!
//! #[derive(Element, Clone, Copy, Debug, PartialEq)]
//! struct Trade { side: Side, price: f64 }
//!
//! let trades = Tensor::from_iter([Trade { side: Side::Sell, price: 9.5 }]);
//! parquet::save(&path, &trades)?;
//! assert_eq!(parquet::load::<Tensor<Trade, Shape![_]>>(&path)?, trades);
//! # Ok::<(), tensor::DataError>(())
//! ```

use crate::arrow::{Reader, RecordBatch, Table, entry};
use crate::data::named::{Rules, conversion_methods};
use crate::data::{self, Data, DataError, Entry, FromData, Node};
use crate::element::{Kind, Type};
use crate::storage::Buffer;
use ::parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Builder;
use ::parquet::arrow::{ArrowWriter, ProjectionMask};
use ::parquet::basic::Compression;
use ::parquet::errors::ParquetError;
use ::parquet::file::properties::WriterProperties;
use ::parquet::file::reader::ChunkReader;
use arrow_array::RecordBatchReader;
use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

/// Rows pass through Arrow in batches that stay in the cache.
const BATCH_ROWS: usize = 1 << 14;
const BATCH_BYTES: usize = 1 << 20;
/// The writer holds a row group in memory.
const ROW_GROUP_BYTES: usize = 128 << 20;
/// A column of many different values gives up on its dictionary at this size, before hashing them
/// leaves the cache.
const DICTIONARY_BYTES: usize = 64 << 10;

/// Reads the table in the file at `path`. Columns that the type does not name are not read.
///
/// See the [module](self) for an example.
///
/// # Errors
///
/// Those of [`from_record_batch`](crate::arrow::from_record_batch), a damaged file, and any failure to
/// read. The error names the file.
pub fn load<T: FromData>(path: impl AsRef<Path>) -> Result<T, DataError> {
    Options::new().load(path)
}

/// Describes each column of the file at `path` from its footer alone.
///
/// # Errors
///
/// If the footer is damaged, and any failure to read.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("pairs.parquet");
/// tensor::parquet::save(&path, &vec![(7u8, [0.5f32; 3]); 2])?;
/// let entries = tensor::parquet::list(&path)?;
/// assert!(entries.iter().map(ToString::to_string).eq(["0: [2]u8", "1: [2][3]f32"]));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn list(path: impl AsRef<Path>) -> Result<Vec<Entry>, DataError> {
    let (file, rows) = open(path.as_ref())
        .and_then(footer)
        .map_err(|error| error.in_file(path.as_ref()))?;
    Ok(file
        .schema()
        .fields()
        .iter()
        .map(|field| entry(field, rows))
        .collect())
}

/// Writes `table` to the file at `path`, atomically: after a failure the old file is whole.
///
/// See the [module](self) for an example.
///
/// # Errors
///
/// Those of [`to_record_batch`](crate::arrow::to_record_batch), and any failure to write. The error
/// names the file.
#[track_caller]
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, table: &T) -> Result<(), DataError> {
    let path = path.as_ref();
    data::take_apart(table)
        .and_then(|(ty, node)| Table::of(&ty, node))
        .and_then(|table| data::save(path, 0, |file| write(file, &table)))
        .map_err(|error| error.in_file(path))
}

/// [`load`] from memory. It copies the bytes first.
///
/// # Errors
///
/// Those of [`load`].
///
/// ```
/// use tensor::{parquet, prelude::*};
///
/// let table = tensor![(1u8, 0.5f32), (2, 1.5)];
/// assert_eq!(parquet::from_slice::<Tensor<(u8, f32), Shape![2]>>(&parquet::to_vec(&table)?)?, table);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_slice<T: FromData>(bytes: &[u8]) -> Result<T, DataError> {
    Options::new().from_slice(bytes)
}

/// Reads as this module's functions do, but converts scalars.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    rules: Rules,
}

// The methods have the names of the functions that they stand in for.
#[allow(clippy::wrong_self_convention)]
impl Options {
    /// The defaults: nothing is converted.
    pub fn new() -> Self {
        Self::default()
    }

    conversion_methods!("parquet");

    /// [`load`] with these settings.
    pub fn load<T: FromData>(&self, path: impl AsRef<Path>) -> Result<T, DataError> {
        let (path, ty) = (path.as_ref(), T::data_type());
        open(path)
            .and_then(|file| read(file, &ty, &self.rules))
            .and_then(|node| data::put_together(&ty, node))
            .map_err(|error| error.in_file(path))
    }

    /// [`from_slice`] with these settings.
    pub fn from_slice<T: FromData>(&self, bytes: &[u8]) -> Result<T, DataError> {
        let (ty, copy) = (T::data_type(), Copied(Buffer::copy_of(bytes)?));
        data::put_together(&ty, read(bytes::Bytes::from_owner(copy), &ty, &self.rules)?)
    }
}

/// The Parquet crate reads only bytes that it can keep.
struct Copied(Buffer<u8>);

impl AsRef<[u8]> for Copied {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// [`save`] to memory, for [`from_slice`].
///
/// # Errors
///
/// If the value is no table.
///
/// ```
/// use tensor::{parquet, prelude::*};
///
/// assert!(parquet::to_vec(&tensor![(1u8, 0.5f32)])?.starts_with(b"PAR1"));
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn to_vec<T: Data + ?Sized>(table: &T) -> Result<Vec<u8>, DataError> {
    let (ty, node) = data::take_apart(table)?;
    let table = Table::of(&ty, node)?;
    data::to_vec(0, |bytes| write(bytes, &table))
}

fn write(file: &mut (dyn Write + Send), table: &Table<'_>) -> Result<(), DataError> {
    let failed = |error| match error {
        ParquetError::External(error) if error.is::<io::Error>() => {
            DataError::from(*error.downcast::<io::Error>().expect("it is one"))
        }
        error => DataError::unsupported("a table that Parquet can hold", error),
    };
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_page_size_limit(DICTIONARY_BYTES)
        .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
    let mut batches = table.pieces(BATCH_BYTES).map(Table::into_batch);
    let first = batches.next().expect("a table has a piece")?;
    let mut writer =
        ArrowWriter::try_new(file, first.schema(), Some(properties.build())).map_err(failed)?;
    for batch in [Ok(first)].into_iter().chain(batches) {
        writer.write(&batch?).map_err(failed)?;
    }
    writer.close().map(drop).map_err(failed)
}

fn damaged(cause: impl std::fmt::Display) -> DataError {
    DataError::invalid(
        "a Parquet file",
        "one that is damaged, or of another format",
    )
    .note(cause)
}

/// Runs a step of the `parquet` crate's reader, which panics on some damage.
fn decode<T, E: std::fmt::Display>(step: impl FnOnce() -> Result<T, E>) -> Result<T, DataError> {
    match catch_unwind(AssertUnwindSafe(step)) {
        Ok(result) => result.map_err(damaged),
        Err(_) => Err(damaged("its contents contradict each other")),
    }
}

fn open(path: &Path) -> Result<File, DataError> {
    let file = File::open(path)?;
    if !file.metadata()?.is_file() {
        return Err(DataError::unsupported(
            "one Parquet file",
            "a folder, a pipe or a device",
        ));
    }
    Ok(file)
}

/// A reader, and the number of rows.
fn footer<R: ChunkReader + 'static>(source: R) -> Result<(Builder<R>, usize), DataError> {
    let file = decode(|| Builder::try_new(source))?;
    let rows = file.metadata().file_metadata().num_rows();
    let rows = usize::try_from(rows).map_err(|_| damaged(format!("it claims {rows} rows")))?;
    Ok((file, rows))
}

fn read(
    source: impl ChunkReader + 'static,
    ty: &Type,
    rules: &Rules,
) -> Result<Node<'static>, DataError> {
    let (mut file, rows) = footer(source)?;
    if let Some(names) = Reader::columns_read(ty) {
        let fields = file.schema().fields().iter().enumerate();
        let wanted = fields.filter(|(_, field)| names.contains(&field.name().as_str()));
        let mask = ProjectionMask::roots(file.parquet_schema(), wanted.map(|(index, _)| index));
        file = file.with_projection(mask);
    }
    let mut source = decode(|| file.with_batch_size(BATCH_ROWS).build())?;
    let (schema, mut found) = (source.schema(), 0);
    let mut next = || {
        let batch = decode(|| source.next().transpose())?;
        found += batch.as_ref().map_or(0, RecordBatch::num_rows);
        match found > rows || (batch.is_none() && found < rows) {
            true => Err(damaged(format!("it claims {rows} rows, and holds others"))),
            false => Ok(batch),
        }
    };

    // The type of a `Value` depends on all rows, and any other on the first at most.
    let mut sample = vec![next()?.unwrap_or_else(|| RecordBatch::new_empty(schema))];
    while ty.0 == Kind::AnyValue
        && sample[0].num_columns() > 0
        && let Some(batch) = next()?
    {
        sample.push(batch);
    }
    let mut reader = Reader::new(ty, rules, &sample, rows)?;
    sample
        .into_iter()
        .try_for_each(|batch| reader.append(&batch))?;
    while let Some(batch) = next()? {
        reader.append(&batch)?;
    }
    reader.finish()
}
