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
//! Members that the type does not name are skipped, even if they could not be read.
//!
//! `numpy.savez(file, a, b)` calls its arrays `arr_0` and `arr_1`. Those are read as the items of
//! a tuple or a list, and `arr_0` is also the name of an array that is read or written on its own.

use super::archive::{self, Archive};
use super::directory::BYTES_PER_MEMBER;
use super::encode::Encoded;
use super::with_file;
use crate::data::named::{self, Leaf};
use crate::data::{self, Data, DataError, Entry, FromData, within};
use crate::element::Type;
use crate::storage::memory;
use std::io::{BufReader, Cursor};
use std::path::Path;
use zip::CompressionMethod;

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
    with_file(path.as_ref(), |file, _| read(&mut BufReader::new(file)))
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
    read(&mut Cursor::new(bytes))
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
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<(), DataError> {
    save_as(path.as_ref(), value, CompressionMethod::Stored)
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
pub fn save_compressed<T: Data + ?Sized>(
    path: impl AsRef<Path>,
    value: &T,
) -> Result<(), DataError> {
    save_as(path.as_ref(), value, CompressionMethod::Deflated)
}

/// The bytes of an archive of `value`, not compressed. Equal values give equal bytes.
///
/// See the [module](self) for an example.
///
/// # Errors
///
/// If `value` holds `bf16`, if axes of the same `dyn` name differ, or if a name is repeated or
/// holds a NUL.
pub fn to_vec<T: Data + ?Sized>(value: &T) -> Result<Vec<u8>, DataError> {
    let members = members(value)?;
    data::to_vec(archive::stored_len(&members), |bytes| {
        archive::write(&members, CompressionMethod::Stored, bytes)
    })
}

fn read<T: FromData>(reader: &mut dyn archive::Source) -> Result<T, DataError> {
    let ty = T::data_type();
    data::put_together(&ty, Archive::open(reader)?.decode(&ty)?)
}

fn save_as<T: Data + ?Sized>(
    path: &Path,
    value: &T,
    method: CompressionMethod,
) -> Result<(), DataError> {
    let save = |members: Vec<_>| {
        let len = match method {
            CompressionMethod::Stored => members
                .iter()
                .map(|(_, array)| Encoded::len(array))
                .fold(0, usize::saturating_add),
            _ => 0,
        };
        data::save(path, len, |file| archive::write(&members, method, file))
    };
    members(value)
        .and_then(save)
        .map_err(|error| error.in_file(path))
}

fn members<T: Data + ?Sized>(value: &T) -> Result<Vec<(String, Encoded<'_>)>, DataError> {
    let (ty, node) = data::take_apart(value)?;
    memory::check_room_for_parts(node.columns(), BYTES_PER_MEMBER)?;
    named::flatten(&ty, node)?.into_iter().map(member).collect()
}

fn member(Leaf { name, sizes, cells }: Leaf<'_>) -> Result<(String, Encoded<'_>), DataError> {
    let element = Type::scalar(cells.scalar());
    let array = within(&name, || Encoded::new(&element, &sizes, vec![cells]))?;
    Ok((archive::file_name(&name)?, array))
}
