//! Reading and writing with the default [`Options`].

use super::Options;
use crate::data::{Data, DataError, FromData};
use std::io::{Read, Write};
use std::path::Path;

/// Reads the file at `path`, which must hold one value of type `T` and nothing else.
///
/// # Errors
///
/// Those of [`from_slice`], and any failure to read. The error names the file.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("primes.data");
/// use tensor::futhark;
///
/// futhark::save(&path, &[2u8, 3, 5])?;
/// let primes: Vec<u8> = futhark::load(&path)?;
/// assert_eq!(primes, [2, 3, 5]);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn load<T: FromData>(path: impl AsRef<Path>) -> Result<T, DataError> {
    Options::new().load(path)
}

/// Reads `bytes`, which must hold one value of type `T` and nothing else.
///
/// # Errors
///
/// If a scalar type or a shape differs from `T`'s, if axes of the same `dyn` name differ, or if
/// the data is malformed, cut short or followed by more. Memory is reserved for the bytes that
/// are there, never for those that a header claims.
///
/// ```
/// let bytes = b"b\x02\x00 i32\x07\x00\x00\x00";
/// assert_eq!(tensor::futhark::from_slice::<i32>(bytes)?, 7);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_slice<T: FromData>(bytes: &[u8]) -> Result<T, DataError> {
    Options::new().from_slice(bytes)
}

/// [`from_slice`] for text. A number without a suffix takes the type that `T` expects.
///
/// # Errors
///
/// Those of [`from_slice`], with a line and a column.
///
/// ```
/// use tensor::{futhark, prelude::*};
///
/// let (rate, weights): (f32, Tensor<u8, Shape![2]>) = futhark::from_str("1 [0xff, 7u8]")?;
/// assert_eq!((rate, weights), (1.0, tensor![255, 7]));
///
/// let error = futhark::from_str::<Vec<i32>>("[1,\n 2 3]").unwrap_err();
/// assert_eq!(error.to_string(), "expected `,` or `]`, found `3` at line 2, column 4");
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_str<T: FromData>(text: &str) -> Result<T, DataError> {
    Options::new().from_str(text)
}

/// Reads `reader` to its end. It must give one value of type `T`, and need not be buffered.
///
/// # Errors
///
/// Those of [`from_slice`], and any failure to read.
///
/// ```
/// let reader = std::io::Cursor::new(b"b\x02\x00bool\x01\n");
/// assert!(tensor::futhark::from_reader::<bool>(reader)?);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_reader<T: FromData>(reader: impl Read) -> Result<T, DataError> {
    Options::new().from_reader(reader)
}

/// Writes `value` in binary to the file at `path`, atomically: after a failure the old file is whole.
///
/// A file that exists keeps its owner, permissions and extended attributes, and a symbolic link is
/// followed. The new contents wait in the same folder, which must therefore be writable. A pipe, a
/// device or an open file such as `/dev/stdout` is written to. See [`load`] for an example.
///
/// # Errors
///
/// Those of [`to_binary`], and any failure to write. The error names the file.
#[track_caller]
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<(), DataError> {
    Options::new().save(path, value)
}

/// Writes `value` to `writer`, which need not be buffered, and flushes it.
///
/// Dense tensors are written from where they lie, unless their elements hold enums.
///
/// # Errors
///
/// Those of [`to_binary`], before anything is written, and any failure to write.
///
/// ```
/// let mut bytes = Vec::new();
/// tensor::futhark::write_binary(&mut bytes, &200u8)?;
/// assert_eq!(bytes, b"b\x02\x00  u8\xc8");
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn write_binary<T: Data + ?Sized>(writer: impl Write, value: &T) -> Result<(), DataError> {
    Options::new().write_binary(writer, value)
}

/// The bytes of `value`.
///
/// # Errors
///
/// If axes of the same `dyn` name differ, or the value is past one of the [limits](super#limits).
///
/// ```
/// assert_eq!(tensor::futhark::to_binary(&1i32)?, b"b\x02\x00 i32\x01\x00\x00\x00");
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn to_binary<T: Data + ?Sized>(value: &T) -> Result<Vec<u8>, DataError> {
    Options::new().to_binary(value)
}

/// Writes [`to_text`] of `value` to `writer`, which need not be buffered, and flushes it.
///
/// # Errors
///
/// Those of [`to_binary`], before anything is written, and any failure to write.
///
/// ```
/// let mut text = Vec::new();
/// tensor::futhark::write_text(&mut text, &[true, false])?;
/// assert_eq!(text, b"[true, false]\n");
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn write_text<T: Data + ?Sized>(writer: impl Write, value: &T) -> Result<(), DataError> {
    Options::new().write_text(writer, value)
}

/// The text of `value`, one array to a line. Every float but a NaN reads back to the same bits.
///
/// # Errors
///
/// Those of [`to_binary`].
///
/// ```
/// let text = tensor::futhark::to_text(&([[1u8, 2], [3, 4]], 1e-7f32))?;
/// assert_eq!(text, "[[1u8, 2u8], [3u8, 4u8]]\n1e-7f32\n");
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn to_text<T: Data + ?Sized>(value: &T) -> Result<String, DataError> {
    Options::new().to_text(value)
}
