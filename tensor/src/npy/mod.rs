//! NumPy's `.npy` files, which hold one array, and in [`npz`] its archives of several.
//!
//! An array is a tensor or a view, an [`Array`](crate::Array), an [`AnyTensor`](crate::AnyTensor),
//! one element, or a `Vec` or slice of elements. Records and enums make a structured array. A
//! [`Value`](crate::Value) that is a record or a sum makes one of rank 0.
//!
//! ```
//! use tensor::{npy, prelude::*};
//!
//! #[derive(Element, Clone, Copy, Debug, PartialEq)]
//! struct Body {
//!     position: [f32; 3],
//!     mass: f64,
//! }
//!
//! // In NumPy the type is [('position', '<f4', (3,)), ('mass', '<f8')].
//! let bodies = Tensor::<Body, Shape![4]>::full(Body { position: [1.0, 2.0, 3.0], mass: 0.5 });
//! let bytes = npy::to_vec(&bodies)?;
//! assert_eq!(npy::from_slice::<Tensor<Body, Shape![4]>>(&bytes)?, bodies);
//! # Ok::<(), tensor::DataError>(())
//! ```
//!
//! Every header version, byte order and memory order is read. Fields are matched by name, in any
//! order, and those that the type does not name are skipped. Only [`Options`] convert a scalar. A
//! comment in the header records the names of variants, which are then matched by name too.
//! NumPy's complex numbers are a `Complex`, or any record of `re` and `im`. Pickled objects, strings and
//! dates are refused, and NumPy has no `bf16`.
//!
//! # Limits
//!
//! | What | Limit |
//! |---|---|
//! | a header | 1 MiB, and 64 nested brackets, which is 31 nested records |
//! | axes of an array, or within one item | 64 |
//! | a field's dotted name | 1,024 bytes |
//! | all fields: each counts its dotted name, 64 bytes, and 64 for each axis | 16 MiB |
//!
//! The last is shared by the members of an archive, and is at least 32 times the archive's size.

mod decode;
mod dtype;
mod encode;
mod header;
mod items;
mod literal;
pub mod npz;
mod options;
pub(crate) mod sections;
mod spelling;
mod strided;

use crate::data::{self, Data, DataError, Entry, FromData};
use crate::element::Kind;
use encode::Encoded;
use header::Header;
use std::fs::File;
use std::path::Path;

pub use options::Options;

/// Reads the array in the file at `path`.
///
/// A plain array in row-major order is read straight into the tensor's memory. One in Fortran
/// order needs a second copy while it is transposed.
///
/// # Errors
///
/// Those of [`from_slice`], and any failure to read. The error names the file.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("grid.npy");
/// use tensor::{npy, prelude::*};
///
/// npy::save(&path, &tensor![[1u8, 2, 3], [4, 5, 6]].t())?;
/// let grid: Tensor<u8, Shape![_, 2]> = npy::load(&path)?;
/// assert_eq!(grid.get([2, 0]), 3);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn load<T: FromData>(path: impl AsRef<Path>) -> Result<T, DataError> {
    Options::new().load(path)
}

/// Reads the array in `bytes`.
///
/// # Errors
///
/// If a scalar type or a shape differs from `T`'s, if fields are missing, or if the data is
/// malformed, cut short or followed by more. Memory is reserved for the bytes that are there,
/// never for those that a header claims.
///
/// ```
/// use tensor::npy;
///
/// let error = npy::from_slice::<Vec<f32>>(&npy::to_vec(&[0.5f64; 3])?).unwrap_err();
/// assert_eq!(error.to_string(), "expected [_]f32, found [3]f64");
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_slice<T: FromData>(bytes: &[u8]) -> Result<T, DataError> {
    Options::new().from_slice(bytes)
}

/// Describes the array in the file at `path` from its header alone.
///
/// A plain array gives one entry, whose name is empty. A structured one gives an entry for each
/// scalar field, with its dotted name.
///
/// # Errors
///
/// If the header is malformed or disagrees with the file's length, and any failure to read.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("pairs.npy");
/// tensor::npy::save(&path, &vec![(7u8, [0.5f32; 3]); 2])?;
/// let entries = tensor::npy::list(&path)?;
/// assert!(entries.iter().map(ToString::to_string).eq(["0: [2]u8", "1: [2][3]f32"]));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn list(path: impl AsRef<Path>) -> Result<Vec<Entry>, DataError> {
    with_file(path.as_ref(), |mut file, len| {
        Ok(Header::read(&mut file, len)?.entries(""))
    })
}

/// Writes `array` to the file at `path`, atomically: after a failure the old file is whole.
///
/// Unlike NumPy, it adds no extension to the name. See [`load`] for an example.
///
/// # Errors
///
/// Those of [`to_vec`], and any failure to write. The error names the file.
#[track_caller]
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, array: &T) -> Result<(), DataError> {
    let path = path.as_ref();
    encode(array)
        .and_then(|array| data::save(path, array.len(), |file| array.write(file)))
        .map_err(|error| error.in_file(path))
}

/// The bytes of `array`, in row-major order and the host's byte order.
///
/// # Errors
///
/// If it is not one array, holds `bf16` or no data at all, or is past one of the
/// [limits](self#limits).
///
/// ```
/// let bytes = tensor::npy::to_vec(&[1u8, 2, 3])?;
/// assert!(bytes.starts_with(b"\x93NUMPY") && bytes.ends_with(b"\n\x01\x02\x03"));
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn to_vec<T: Data + ?Sized>(array: &T) -> Result<Vec<u8>, DataError> {
    let array = encode(array)?;
    data::to_vec(array.len(), |bytes| array.write(bytes))
}

#[track_caller]
fn encode<T: Data + ?Sized>(array: &T) -> Result<Encoded<'_>, DataError> {
    let (ty, node) = data::take_apart(array)?;
    // A tuple of elements comes apart as a record, and so does a `Value` of one element.
    if matches!(ty.0, Kind::Record(_) | Kind::Sum(_))
        && (T::IS_ELEMENT || T::data_type().is_any_value())
    {
        let (ty, node) =
            data::as_one_element(&ty, node)?.ok_or_else(|| encode::not_one_array(&ty))?;
        return Encoded::of(&ty, node);
    }
    Encoded::of(&ty, node)
}

/// Gives `f` the open file, and its length unless it is a pipe or a device.
fn with_file<T>(
    path: &Path,
    f: impl FnOnce(File, Option<u64>) -> Result<T, DataError>,
) -> Result<T, DataError> {
    let run = || {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        f(file, metadata.is_file().then_some(metadata.len()))
    };
    run().map_err(|error| error.in_file(path))
}
