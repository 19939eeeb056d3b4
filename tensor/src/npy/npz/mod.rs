//! NumPy's `.npz` archives, for any [`Data`].
//!
//! Each array is a member with a dotted name, such as `layers.0.weight`. A tensor of records is
//! written as one array for each field, and can also be read from a structured array.
//!
//! ```
//! use tensor::{npy::npz, prelude::*};
//!
//! #[derive(Data, Debug, PartialEq)]
//! struct Layer {
//!     weight: Tensor<f32, Shape![2, 2]>,
//!     bias: Tensor<f32, Shape![2]>,
//! }
//!
//! let layer = Layer { weight: tensor![[1.0, 2.0], [3.0, 4.0]], bias: tensor![0.5, 0.25] };
//! assert_eq!(npz::from_slice::<Layer>(&npz::to_vec(&layer)?)?, layer);
//! # Ok::<(), tensor::DataError>(())
//! ```
//!
//! Members that the type does not name are skipped, even if they could not be read. The archive's
//! comment records the names of variants.
//!
//! `numpy.savez(file, a, b)` calls its arrays `arr_0` and `arr_1`. Those are read as the items of
//! a tuple or a list, and `arr_0` is also the name of an array that is read or written on its own.

mod archive;
mod directory;
mod options;
mod write;

use super::with_file;
use crate::data::{Data, DataError, Entry, FromData};
use archive::Archive;
use std::io::BufReader;
use std::path::Path;

pub use options::Options;

/// Reads the archive at `path`, compressed or not.
///
/// # Errors
///
/// Those of [`from_slice`], and any failure to read. The error names the file.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.npz");
/// use tensor::npy::npz;
///
/// npz::save(&path, &(vec![0.9f32, 0.4], 7u64))?;
/// let (losses, seed): (Vec<f32>, u64) = npz::load(&path)?;
/// assert_eq!((losses, seed), (vec![0.9, 0.4], 7));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn load<T: FromData>(path: impl AsRef<Path>) -> Result<T, DataError> {
    Options::new().load(path)
}

/// Reads the archive in `bytes`. See the [module](self) for an example.
///
/// # Errors
///
/// If arrays are missing or differ from `T`'s in type or shape, which one error reports
/// [together](DataError::faults). If the archive is malformed, or a member that is needed fails
/// its checksum or inflates to another size than it states. Memory is reserved for the bytes that
/// are there, never for those that a header claims.
pub fn from_slice<T: FromData>(bytes: &[u8]) -> Result<T, DataError> {
    Options::new().from_slice(bytes)
}

/// Describes the arrays in the archive at `path`, in its order, from their headers alone.
///
/// A structured array gives an entry for each scalar field.
///
/// # Errors
///
/// If the archive or the header of an `.npy` member is malformed, and any failure to read.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.npz");
/// use tensor::npy::npz;
///
/// npz::save(&path, &(vec![0.9f32, 0.4], 7u64))?;
/// assert!(npz::list(&path)?.iter().map(ToString::to_string).eq(["0: [2]f32", "1: u64"]));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn list(path: impl AsRef<Path>) -> Result<Vec<Entry>, DataError> {
    with_file(path.as_ref(), |file, _| {
        Archive::open(&mut BufReader::new(file))?.list()
    })
}

/// Writes `value` to the file at `path`, atomically: after a failure the old file is whole.
///
/// Unlike NumPy, it adds no extension to the name. See [`load`] for an example.
///
/// # Errors
///
/// Those of [`to_vec`], and any failure to write. The error names the file.
#[track_caller]
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<(), DataError> {
    Options::new().save(path, value)
}

/// [`save`], with each member deflated, as by `numpy.savez_compressed`.
///
/// # Errors
///
/// Those of [`save`].
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("zeros.npz");
/// use tensor::npy::npz;
///
/// npz::save_compressed(&path, &vec![0u8; 100_000])?;
/// assert!(path.metadata()?.len() < 1000);
/// assert_eq!(npz::load::<Vec<u8>>(&path)?.len(), 100_000);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[track_caller]
pub fn save_compressed<T: Data + ?Sized>(
    path: impl AsRef<Path>,
    value: &T,
) -> Result<(), DataError> {
    Options::new().save_compressed(path, value)
}

/// The bytes of an archive of `value`, not compressed. Equal values give equal bytes.
///
/// See the [module](self) for an example.
///
/// # Errors
///
/// If `value` holds `bf16`, if axes of the same `dyn` name differ, or if a name is repeated or
/// holds a NUL.
#[track_caller]
pub fn to_vec<T: Data + ?Sized>(value: &T) -> Result<Vec<u8>, DataError> {
    Options::new().to_vec(value)
}
