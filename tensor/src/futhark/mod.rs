//! Values in the binary data format of the [Futhark](https://futhark-lang.org) language.
//!
//! Any [`Data`] can be written, and any [`FromData`] read. The bytes are those that a Futhark
//! program stores for the matching type: one array for each scalar in it, with the fields of a
//! record and the constructors of a sum in Futhark's order, whatever their order in Rust.
//!
//! | Rust | Futhark |
//! |---|---|
//! | `struct P { x: f32, y: f32 }` | `{x: f32, y: f32}` |
//! | a tuple or tuple struct | a tuple; a newtype is its content |
//! | `enum K { Dust, RedGiant(f32, u16) }` | `#dust \| #red_giant f32 u16` |
//! | `Option<T>` | `#none \| #some t` |
//! | `[T; 3]`, `Tensor<T, Shape![_, 3]>`, `Vec<T>`, `String` | `[3]t`, `[][3]t`, `[]t`, `[]u8` |
//!
//! Sums are laid out as Futhark 0.25.33 and later do it. Earlier versions differ only in giving a
//! tag to a sum of one constructor.
//!
//! # Limits
//!
//! Futhark has no `bf16`, no array whose rows differ in shape, no rank above 127 and no sum of
//! more than 255 constructors. One read makes at most 65,536 list items from arrays that hold no
//! bytes. Each of these is an error.
//!
//! ```
//! use tensor::{futhark, prelude::*};
//!
//! struct Rows;
//!
//! #[derive(Data, Debug)]
//! struct Points {
//!     positions: Tensor<f32, Shape![dyn Rows, 2]>,
//!     weights: Tensor<f32, Shape![dyn Rows]>,
//! }
//!
//! let bytes = futhark::to_binary(&([[0.0f32, 1.0], [2.0, 3.0]], [0.5f32; 3]))?;
//! assert_eq!(
//!     futhark::from_slice::<Points>(&bytes).unwrap_err().to_string(),
//!     "weights: expected [2]f32, found [3]f32 (`Rows` is 2 in `positions`)",
//! );
//! # Ok::<(), tensor::DataError>(())
//! ```

mod binary;
mod decode;
mod encode;
mod layout;
mod leaf;
mod select;
mod syntax;

use crate::data::{self, Data, DataError, FromData};
use binary::Input;
use layout::Layout;
use leaf::Outgoing;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

pub use syntax::type_of;

/// Few enough reads to keep up with the page cache, into a buffer that stays in the processor's.
const READ_BUFFER: usize = 1 << 16;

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
    let path = path.as_ref();
    let load = || {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        read(&mut BufReader::with_capacity(READ_BUFFER, file), len)
    };
    load().map_err(|error| error.in_file(path))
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
pub fn from_slice<T: FromData>(mut bytes: &[u8]) -> Result<T, DataError> {
    let len = bytes.len() as u64;
    read(&mut bytes, len)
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
    read(&mut BufReader::with_capacity(READ_BUFFER, reader), 0)
}

/// Writes `value` to the file at `path`, atomically: after a failure the old file is whole.
///
/// A file that exists keeps its permissions, and a symbolic link is followed. The new contents
/// wait in the same directory, which must therefore be writable. See [`load`] for an example.
///
/// # Errors
///
/// Those of [`to_binary`], and any failure to write. The error names the file.
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<(), DataError> {
    let path = path.as_ref();
    let save = |leaves: Vec<_>| data::save(path, |file| binary::write(file, &leaves));
    leaves(value)
        .and_then(save)
        .map_err(|error| error.in_file(path))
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
pub fn write_binary<T: Data + ?Sized>(writer: impl Write, value: &T) -> Result<(), DataError> {
    let mut writer = BufWriter::new(writer);
    binary::write(&mut writer, &leaves(value)?)?;
    Ok(writer.flush()?)
}

/// The bytes of `value`.
///
/// # Errors
///
/// If axes of the same `dyn` name differ, or the value is past one of the [limits](self#limits).
///
/// ```
/// assert_eq!(tensor::futhark::to_binary(&1i32)?, b"b\x02\x00 i32\x01\x00\x00\x00");
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn to_binary<T: Data + ?Sized>(value: &T) -> Result<Vec<u8>, DataError> {
    let leaves = leaves(value)?;
    // Unused slots take no memory until now, so this may be far more than `value` holds.
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(binary::written_len(&leaves))
        .map_err(io::Error::from)?;
    binary::write(&mut bytes, &leaves)?;
    Ok(bytes)
}

fn leaves<T: Data + ?Sized>(value: &T) -> Result<Vec<Outgoing<'_>>, DataError> {
    let (ty, node) = data::take_apart(value)?;
    encode::encode(&Layout::of(&ty, false)?, node)
}

/// `known_len` bytes are known to be there, so reserving that many is safe.
fn read<T: FromData>(reader: &mut dyn BufRead, known_len: u64) -> Result<T, DataError> {
    let ty = T::data_type();
    let layout = Layout::of(&ty, false)?;
    let leaves = Input::new(reader, known_len).read_all(&layout.slots)?;
    data::put_together(&ty, decode::decode(&layout, leaves)?)
}
