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
//! A field is `outer.field`, an item of a list `outer.0`, and an enum a `u8` tag beside
//! `outer.variant` for each payload. The metadata key `__tensor_variants__` records the names of the
//! variants, which [`metadata`] does not show. A tensor that is the whole value has the empty name.
//!
//! A [`Value`](crate::Value) reads a file as one flat record, whose fields have the dotted names.
//! A file with only the empty name gives that tensor.
//!
//! # What is checked
//!
//! The whole type is compared with the header before the tensors are read, and one error lists
//! all the [faults](DataError::faults). A scalar type is never reinterpreted, and is converted
//! only by [`Options::convert_floats`] and [`Options::widen`], piece by piece, so that only the result
//! takes memory.
//!
//! Tensors that the type does not name are skipped, even those of a type that this crate lacks.
//! But a list must take every numbered item below its name, so a gap in the numbers, or a seventh
//! item for a `[Layer; 6]`, is an error. A `Vec` with no items in the file is empty, unless
//! unused tensors would fit its items. A read that uses no tensor is an error too.
//!
//! # Shards
//!
//! A path that ends in `.json` is the index of a sharded checkpoint, unless it holds a safetensors
//! file. The type is compared with the headers of all the shards at once.
//!
//! ```
//! use tensor::safetensors;
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! safetensors::save(folder.join("a.safetensors"), &(1u8,))?;
//! safetensors::save(folder.join("b.safetensors"), &(9u8, 2.5f32))?;
//! let index = folder.join("model.safetensors.index.json");
//! std::fs::write(&index, r#"{"weight_map": {"0": "a.safetensors", "1": "b.safetensors"}}"#)?;
//! assert_eq!(safetensors::load::<(u8, f32)>(&index)?, (1, 2.5));
//! # Ok::<(), tensor::DataError>(())
//! ```
//!
//! The index decides what the checkpoint holds: a tensor that it does not place in a shard is not
//! taken from there, and one that its shard lacks is an error. A shard's name is relative to the
//! index's folder, and may not have a part `..`, a backslash, a colon or a NUL. Symbolic links are
//! followed wherever they lead, since Hugging Face's cache is made of them.
//!
//! # Memory and limits
//!
//! [`load`] reads each tensor straight into its own memory. Only a `Vec`, an array or a `String` of
//! elements is copied once more, one at a time. [`load_mapped`] shares the file's pages instead.
//! Dense tensors are written from where they lie, and strided views from a copy.
//!
//! A header or an index has at most 100 000 000 bytes, and a tensor at most 127 axes. One shard is
//! open at a time.

mod checkpoint;
mod header;
mod index;
mod mapping;
mod options;
mod read;
mod shard;
mod values;
mod write;

use crate::data::{Data, DataError, Entry, FromData};
use checkpoint::with_checkpoint;
use std::collections::BTreeMap;
use std::path::Path;

pub use mapping::load_mapped;
pub use options::Options;

/// Reads the file or the [index of shards](self#shards) at `path`, which cannot be a pipe. See
/// [the module](self) for an example.
///
/// # Errors
///
/// If a file cannot be read or is malformed, or tensors of `T` are missing or mismatched.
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
/// Those of [`to_vec`], and any failure to write. It writes one file, and refuses to put that in
/// the place of an [index of shards](self#shards).
#[track_caller]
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
#[track_caller]
pub fn to_vec<T: Data + ?Sized>(value: &T) -> Result<Vec<u8>, DataError> {
    Options::new().to_vec(value)
}

/// The tensors at `path`, in the order of the file's header or of the [index](self#shards). Only
/// headers are read. See [the module](self) for an example.
///
/// # Errors
///
/// If a file cannot be read, or a header is malformed or disagrees with its file's length or with
/// the index.
pub fn list(path: impl AsRef<Path>) -> Result<Vec<Entry>, DataError> {
    with_checkpoint(path.as_ref(), |checkpoint| Ok(checkpoint.entries))
}

/// The texts under `__metadata__` in the header of the file at `path`. See [`Options::metadata`]
/// for an example.
///
/// An [index](self#shards) gives its own `metadata`, with numbers and the like as JSON, and that of
/// its shards. Where they disagree the index wins, and then the shard that it names first.
///
/// # Errors
///
/// Those of [`list`].
pub fn metadata(path: impl AsRef<Path>) -> Result<BTreeMap<String, String>, DataError> {
    with_checkpoint(path.as_ref(), |checkpoint| Ok(checkpoint.into_metadata()))
}
