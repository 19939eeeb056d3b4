//! Files as memory that shared tensors point into.
#![allow(unsafe_code)]

use super::Options;
use crate::data::{DataError, FromData};
use crate::scalar::ScalarType;
use crate::storage::{Foreign, Owners, Shared};
use crate::tensor::Column;
use memmap2::Mmap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// [`load`](super::load), but it maps the file or the shards, and reads a page only when it is used.
///
/// A [`Shared`] tensor, an [`AnyTensor`](crate::AnyTensor) and the arrays of a
/// [`Value`](crate::Value) point into the mapping, which lasts until the last of them is dropped.
/// It is read-only: whatever needs to own or to write such a tensor gets a copy.
///
/// | Tensor | Cost |
/// |---|---|
/// | shared | none. It is aligned for its scalar, and perhaps not to 64 bytes |
/// | shared, of `bool` | one pass to check it, and a copy if a byte is neither 0 nor 1 |
/// | the tags of an enum | one pass to check them |
/// | owned, or a `Vec`, an array or a scalar | a copy |
/// | in a `Value` that holds a saved enum's tag under the empty name | a copy |
/// | [converted](Options::convert_floats) | a copy |
/// | at an offset that is no multiple of its scalar's size | a copy |
/// | of scalars wider than a byte, on a big-endian host | a copy |
///
/// WebAssembly has no mappings, so there it is `load`.
///
/// # Safety
///
/// From the call until all that points into a file is dropped, no process may write to that file
/// or shorten it. `std::fs::write`, `cp` and opening it with Python's `"wb"` all do. Cells would
/// change behind a `&`, or a read would end the process with `SIGBUS`, as it also does if the disk
/// fails.
///
/// Removing the file or renaming another over it is harmless, and so is [`save`](super::save) to
/// its path, which renames. Windows may refuse these while the file is mapped.
///
/// # Errors
///
/// Those of [`load`](super::load), and any failure to map a file.
///
/// ```
/// use tensor::{Shared, prelude::*, safetensors};
///
/// #[derive(Data)]
/// struct Model {
///     weight: Tensor<f32, Shape![2, 3], Shared>,
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model.safetensors");
/// safetensors::save(&path, &Model { weight: Tensor::ones().into_shared() })?;
/// // SAFETY: nothing writes to the file while `model` lives.
/// let model: Model = unsafe { safetensors::load_mapped(&path) }?;
/// assert_eq!(model.weight.sum(), 6.0);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub unsafe fn load_mapped<T: FromData>(path: impl AsRef<Path>) -> Result<T, DataError> {
    // SAFETY: the method maps the same files, which the caller keeps unchanged while they are mapped.
    unsafe { Options::new().load_mapped(path) }
}

impl Options {
    /// [`load_mapped`] with these settings.
    ///
    /// # Safety
    ///
    /// As for [`load_mapped`]: nothing writes to or shortens a file while it is mapped.
    ///
    /// ```
    /// use tensor::safetensors::{self, Options};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("model.safetensors");
    /// safetensors::save(&path, &[1.5f32, 2.0])?;
    /// // SAFETY: nothing writes to the file during the call, and the result is a copy.
    /// let wide: Vec<f64> = unsafe { Options::new().convert_floats(true).load_mapped(&path) }?;
    /// assert_eq!(wide, [1.5, 2.0]);
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub unsafe fn load_mapped<T: FromData>(&self, path: impl AsRef<Path>) -> Result<T, DataError> {
        let promise = cfg!(any(unix, windows)).then_some(Unchanging(()));
        self.load_with(path.as_ref(), promise)
    }
}

/// The promise of `load_mapped`'s caller, for the files of that one call.
#[derive(Clone, Copy)]
pub(super) struct Unchanging(());

/// All the bytes of a file, which need not stay open.
pub(super) struct Mapping(Arc<Mmap>);

impl Mapping {
    pub(super) fn new(file: &File, _: Unchanging) -> io::Result<Self> {
        // SAFETY: only `load_mapped` makes an `Unchanging`, and its caller keeps the file as it is
        // while anything holds the mapping.
        Ok(Self(Arc::new(unsafe { Mmap::map(file) }?)))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The `count` little-endian scalars at `start`, if they can be used as they lie.
    pub(super) fn column(
        &self,
        start: u64,
        scalar: ScalarType,
        count: usize,
    ) -> Option<Column<Shared>> {
        let rest = self.0.get(usize::try_from(start).ok()?..)?;
        let bytes = rest.get(..count.checked_mul(scalar.size())?)?;
        let usable = bytes.as_ptr().addr().is_multiple_of(scalar.size())
            && (cfg!(target_endian = "little") || scalar.size() == 1)
            && (scalar != ScalarType::Bool || bytes.iter().fold(0, |all, byte| all | byte) <= 1);
        usable.then(|| {
            let storage = Shared(Owners::foreign(Foreign::shared(Arc::clone(&self.0))));
            // SAFETY: the scalars lie in the mapping, which the storage keeps alive (invariants 1,
            // 2 and 4). They are aligned and valid by the test above. No process writes a mapped
            // file, and a shared owner never becomes writable (3).
            unsafe { Column::from_parts(scalar, bytes.as_ptr().cast_mut(), count, storage) }
        })
    }
}
