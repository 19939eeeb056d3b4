//! The safetensors files of Hugging Face, read into and written from any [`Data`].
//!
//! ```
//! use tensor::{prelude::*, safetensors};
//!
//! #[derive(Data, Debug, PartialEq)]
//! struct Linear {
//!     weight: Tensor<f32, Shape![2, 3]>,
//!     bias: Tensor<f32, Shape![2]>,
//! }
//!
//! #[derive(Data, Debug, PartialEq)]
//! struct Model {
//!     #[tensor(rename = "encoder.layer")]
//!     layers: Vec<Linear>,
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("model.safetensors");
//! let model = Model { layers: vec![Linear { weight: Tensor::ones(), bias: Tensor::zeros() }] };
//! safetensors::save(&path, &model)?;
//! assert_eq!(safetensors::list(&path)?[1].to_string(), "encoder.layer.0.weight: [2][3]f32");
//! assert_eq!(safetensors::load::<Model>(&path)?, model);
//! # Ok::<(), tensor::DataError>(())
//! ```
//!
//! # Names
//!
//! | Part | Name |
//! |---|---|
//! | a field | `outer.field`, or `outer.0` in a tuple |
//! | an item of a list that is not of elements | `outer.0` |
//! | a field of a tensor of records | `outer.field`, with the tensor's axes first |
//! | the tag of an enum or an `Option`, a `u8` in declaration order | the enum's own |
//! | a variant's payload | `outer.variant` |
//! | a tensor that is the whole value | the empty name, which no field can have |
//!
//! A [`Value`](crate::Value) reads a file as one flat record, whose fields have the dotted names.
//! A file with only the empty name gives that tensor.
//!
//! # What is checked
//!
//! The whole type is compared with the header before the tensors are read, and one error lists
//! all the [faults](DataError::faults). A scalar type is never reinterpreted, and is converted
//! only by [`Options::convert_floats`].
//!
//! Tensors that the type does not name are skipped, even those of a type that this crate lacks.
//! But a list must take every numbered item below its name, so a gap in the numbers, or a seventh
//! item for a `[Layer; 6]`, is an error. A `Vec` with no items in the file is empty.
//!
//! # Memory and limits
//!
//! Each tensor is read straight into its own memory, and the file is not mapped. Only a `Vec`, an
//! array or a `String` of elements is copied once more, one at a time. Dense tensors are written
//! from where they lie, and strided views from a copy.
//!
//! A header has at most 100 000 000 bytes, and a tensor at most 127 axes.

mod header;
mod options;
mod read;
mod write;

use crate::data::{Data, DataError, Entry, FromData};
use header::Header;
use std::collections::BTreeMap;
use std::path::Path;

pub use options::Options;

/// Reads the file at `path`, which cannot be a pipe. See [the module](self) for an example.
///
/// # Errors
///
/// If the file cannot be read or is malformed, or tensors of `T` are missing or mismatched.
pub fn load<T: FromData>(path: impl AsRef<Path>) -> Result<T, DataError> {
    Options::new().load(path)
}

/// Reads the bytes of a file, which need not be aligned.
///
/// # Errors
///
/// If they are malformed, or tensors of `T` are missing or mismatched.
///
/// ```
/// use tensor::safetensors;
///
/// let bytes = safetensors::to_vec(&(7u8, [1i32, 2]))?;
/// assert_eq!(safetensors::from_slice::<(u8, Vec<i32>)>(&bytes)?, (7, vec![1, 2]));
///
/// let error = safetensors::from_slice::<(u8, [i32; 3], f32)>(&bytes).unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "2 faults:\n  1: expected [3]i32, found [2]i32\n  2: expected f32, found no array of this name"
/// );
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn from_slice<T: FromData>(bytes: &[u8]) -> Result<T, DataError> {
    Options::new().from_slice(bytes)
}

/// Replaces the file at `path` atomically: a failure leaves the old one as it was. See
/// [the module](self) for an example.
///
/// # Errors
///
/// Those of [`to_vec`], and any failure to write.
pub fn save<T: Data + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<(), DataError> {
    Options::new().save(path, value)
}

/// The bytes of a file that holds `value`. The same value always gives the same bytes.
///
/// # Errors
///
/// If axes of one `dyn` name differ, two names collide, a name is `__metadata__`, a length has no
/// tensor to keep it, or the value is past a [limit](self#memory-and-limits).
///
/// ```
/// let bytes = tensor::safetensors::to_vec(&(7u8,))?;
/// assert!(bytes[8..].starts_with(br#"{"0":{"dtype":"U8","shape":[],"data_offsets":[0,1]}}"#));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn to_vec<T: Data + ?Sized>(value: &T) -> Result<Vec<u8>, DataError> {
    Options::new().to_vec(value)
}

/// The tensors in the file at `path`, in the order of its header, which is all that is read. See
/// [the module](self) for an example.
///
/// # Errors
///
/// If the file cannot be read, or the header is malformed or disagrees with the file's length.
pub fn list(path: impl AsRef<Path>) -> Result<Vec<Entry>, DataError> {
    read::with_file(path.as_ref(), |file| Ok(Header::read(file)?.entries))
}

/// The texts under `__metadata__` in the header of the file at `path`. See [`Options::metadata`]
/// for an example.
///
/// # Errors
///
/// Those of [`list`].
pub fn metadata(path: impl AsRef<Path>) -> Result<BTreeMap<String, String>, DataError> {
    read::with_file(path.as_ref(), |file| Ok(Header::read(file)?.metadata))
}
