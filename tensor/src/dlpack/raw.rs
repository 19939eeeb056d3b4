//! Both C wrappers, each way. Every path runs a deleter exactly once.
//!
//! dlpark is passed over: the C structs are few, and an import needs checks and owners of our own.
#![allow(unsafe_code)]

use super::descriptor::{Descriptor, OwnedDLTensor};
use super::managed::Managed;
use super::sys::{DLManagedTensor, DLManagedTensorVersioned, DLPackVersion, DLTensor};
use crate::data::DataError;
use crate::storage::{Foreign, Owners};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

/// One allocation for an export. The wrapper comes first, so its address is the allocation's.
#[repr(C)]
struct Export<W> {
    wrapper: W,
    _tensor: OwnedDLTensor,
    _owners: Owners,
}

/// # Safety
/// `wrapper` came from [`Managed::export`], and is not used again.
unsafe extern "C" fn delete<W>(wrapper: *mut W) {
    if !wrapper.is_null() {
        // SAFETY: `export` boxed an `Export<W>`, which starts with the wrapper, and a consumer
        // deletes a wrapper once. Owners may be dropped on any thread.
        let export = unsafe { Box::from_raw(wrapper.cast::<Export<W>>()) };
        // A panic must not reach C, and nobody is left to tell.
        _ = panic::catch_unwind(AssertUnwindSafe(|| drop(export)));
    }
}

/// A foreign wrapper that is ours to delete.
struct Import<W> {
    wrapper: *mut W,
    deleter: Option<unsafe extern "C" fn(*mut W)>,
}

// SAFETY: DLPack lets a deleter run on any thread, and nothing else is done with the wrapper.
unsafe impl<W> Send for Import<W> {}
// SAFETY: a shared reference can do nothing.
unsafe impl<W> Sync for Import<W> {}

impl<W> Drop for Import<W> {
    fn drop(&mut self) {
        if let Some(deleter) = self.deleter {
            // SAFETY: the caller of `from_raw` gave up the wrapper, and this is the only call.
            unsafe { deleter(self.wrapper) }
        }
    }
}

impl<W: 'static> Import<W> {
    /// # Safety
    /// As for [`Managed::from_raw`], and `tensor` and `flags` are this wrapper's.
    unsafe fn finish(
        self,
        tensor: DLTensor,
        flags: u64,
        mode: ImportMode,
    ) -> Result<Managed, DataError> {
        let read_only = flags & DLManagedTensorVersioned::READ_ONLY != 0;
        let exclusive = flags & DLManagedTensorVersioned::IS_COPIED != 0 && !read_only;
        // SAFETY: by `IS_COPIED` without `READ_ONLY`, the producer says that we alone reach the
        // cells, and may write them.
        let owners = unsafe { foreign_owners(self, exclusive) };

        let rank = Descriptor::rank_of(&tensor)?;
        let [lengths, strides] = [tensor.shape, tensor.strides].map(|start| {
            let axes = if start.is_null() { 0..0 } else { 0..rank };
            // SAFETY: in a valid wrapper, an array that is not null has an integer for each axis.
            Vec::from_iter(axes.map(|axis| unsafe { start.add(axis).read_unaligned() }))
        });
        let descriptor = Descriptor::parse(&tensor, &lengths, &strides)?;

        // SAFETY: `parse` has checked the descriptor, which is aligned or describes single bytes.
        // The wrapper keeps the cells alive and initialised, and nobody writes them until it goes.
        unsafe {
            match (mode, descriptor.check_alignment()) {
                (ImportMode::Share, Err(misaligned)) => Err(misaligned),
                (ImportMode::Share, Ok(())) => {
                    Ok(Managed::from_parts(descriptor, owners, read_only))
                }
                (ImportMode::Copy, Ok(())) => {
                    Managed::from_parts(descriptor, owners, true).to_dense()
                }
                (ImportMode::Copy, Err(_)) => {
                    let bytes = Managed::from_parts(descriptor.to_bytes()?, owners, true);
                    Ok(Managed::from_bytes(&descriptor, bytes.copy_bytes()?)?)
                }
            }
        }
    }
}

/// # Safety
/// If `exclusive`, as for [`Foreign::exclusive`].
unsafe fn foreign_owners(owner: impl Send + Sync + 'static, exclusive: bool) -> Owners {
    Owners::foreign(match exclusive {
        // SAFETY: the caller has found the memory writable, and out of the reach of others.
        true => unsafe { Foreign::exclusive(owner) },
        false => Foreign::shared(owner),
    })
}

/// What an import does with the cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ImportMode {
    Share,
    /// Copies them at once, so they may be misaligned.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    Copy,
}

fn refuse_null<W>(wrapper: *mut W) -> Result<(), DataError> {
    match wrapper.is_null() {
        true => Err(DataError::invalid("a DLPack tensor", "a null pointer")),
        false => Ok(()),
    }
}

impl Managed {
    /// Takes over a foreign tensor.
    ///
    /// # Errors
    ///
    /// If the major version is not 1, the type is none of our scalars, or the rank, lengths,
    /// strides or address are impossible. The deleter has then been called.
    ///
    /// # Safety
    ///
    /// - `raw` is null, or a wrapper that the caller owns and gives up. Its deleter may run on any
    ///   thread, at any later time.
    /// - Its `shape` and `strides` are readable or null, and the cells that they describe are
    ///   initialised and in one allocation. Nothing in DLPack lets us check that.
    /// - Until the deleter runs, **nobody writes, moves or frees the cells**, and that includes
    ///   work queued on a device. PyTorch's `resize_` moves them.
    /// - With the flag `IS_COPIED`, nobody else reads them either, and they are writable unless
    ///   `READ_ONLY` is set too.
    ///
    /// ```
    /// use tensor::{dlpack::Managed, prelude::*};
    ///
    /// let raw = tensor![[1.0f32, 2.0, 3.0]].into_dlpack().into_raw(); // hand this to C
    /// // SAFETY: `raw` is a valid tensor that is ours to consume, and nobody writes its memory.
    /// let managed = unsafe { Managed::from_raw(raw) }?;
    /// let x: Tensor<f32, Shape![_, 3], Shared> = managed.try_into()?;
    /// assert_eq!(x.as_slice(), [1.0, 2.0, 3.0]);
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub unsafe fn from_raw(raw: *mut DLManagedTensorVersioned) -> Result<Self, DataError> {
        // SAFETY: the caller gives up a valid wrapper whose cells nobody writes, as the import needs.
        unsafe { Self::import(raw, ImportMode::Share) }
    }

    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub(crate) unsafe fn import(
        raw: *mut DLManagedTensorVersioned,
        mode: ImportMode,
    ) -> Result<Self, DataError> {
        refuse_null(raw)?;
        // SAFETY: the caller owns the wrapper. Every version has the fields up to `flags`, and the rest
        // is read only from ours.
        unsafe {
            let import = Import {
                wrapper: raw,
                deleter: (*raw).deleter,
            };
            let DLPackVersion { major, minor } = (*raw).version;
            if major != DLPackVersion::CURRENT.major {
                let expected = format!("DLPack {}.x", DLPackVersion::CURRENT.major);
                return Err(DataError::unsupported(
                    expected,
                    format!("version {major}.{minor}"),
                ));
            }
            import.finish((*raw).dl_tensor, (*raw).flags, mode)
        }
    }

    /// [`from_raw`](Self::from_raw) for the legacy wrapper. See
    /// [`into_raw_legacy`](Self::into_raw_legacy) for an example.
    ///
    /// # Errors
    ///
    /// Those of `from_raw`.
    ///
    /// # Safety
    ///
    /// As for `from_raw`.
    pub unsafe fn from_raw_legacy(raw: *mut DLManagedTensor) -> Result<Self, DataError> {
        // SAFETY: the caller gives up a valid wrapper whose cells nobody writes, as the import needs.
        unsafe { Self::import_legacy(raw, ImportMode::Share) }
    }

    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub(crate) unsafe fn import_legacy(
        raw: *mut DLManagedTensor,
        mode: ImportMode,
    ) -> Result<Self, DataError> {
        refuse_null(raw)?;
        // SAFETY: the caller owns the wrapper, which is not null.
        unsafe {
            Import {
                wrapper: raw,
                deleter: (*raw).deleter,
            }
            .finish((*raw).dl_tensor, 0, mode)
        }
    }

    /// Gives the tensor to a consumer, which calls its deleter once, on any thread. See
    /// [`from_raw`](Self::from_raw) for an example.
    ///
    /// A [read-only](Self::is_read_only) tensor is flagged, and must not be written. PyTorch
    /// ignores that flag, so give it [`to_dense`](Self::to_dense) of such a tensor.
    #[must_use = "the memory leaks unless the deleter is called"]
    pub fn into_raw(self) -> *mut DLManagedTensorVersioned {
        let flags = match (self.is_read_only(), self.is_copy()) {
            (true, _) => DLManagedTensorVersioned::READ_ONLY,
            (false, true) => DLManagedTensorVersioned::IS_COPIED,
            (false, false) => 0,
        };
        self.export(|dl_tensor| DLManagedTensorVersioned {
            version: DLPackVersion::CURRENT,
            manager_ctx: ptr::null_mut(),
            deleter: Some(delete),
            flags,
            dl_tensor,
        })
    }

    /// [`into_raw`](Self::into_raw) in the legacy wrapper. That has no flags, so a read-only
    /// tensor is copied.
    ///
    /// # Errors
    ///
    /// If it is read-only, and [`to_dense`](Self::to_dense) fails.
    ///
    /// ```
    /// use tensor::{dlpack::Managed, prelude::*};
    ///
    /// let raw = tensor![1, 2].into_dlpack().into_raw_legacy()?;
    /// // SAFETY: `raw` is ours, and nobody writes its memory.
    /// assert_eq!(unsafe { Managed::from_raw_legacy(raw) }?.sizes(), [2]);
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn into_raw_legacy(self) -> Result<*mut DLManagedTensor, DataError> {
        let why = "the legacy form cannot say that a tensor is read-only, so it needs a copy";
        let writable = if self.is_read_only() {
            self.to_dense().map_err(|error| error.note(why))?
        } else {
            self
        };
        Ok(writable.export(|dl_tensor| DLManagedTensor {
            dl_tensor,
            manager_ctx: ptr::null_mut(),
            deleter: Some(delete),
        }))
    }

    /// The same tensor, kept alive by what `wrap` makes of its owners.
    ///
    /// # Safety
    /// The result of `wrap` keeps the owners alive, and gives nobody a way to them.
    #[cfg(feature = "python")]
    pub(crate) unsafe fn wrap_owners<O: Send + Sync + 'static, E>(
        self,
        wrap: impl FnOnce(Owners) -> Result<O, E>,
    ) -> Result<Self, E> {
        let (read_only, exclusive) = (self.is_read_only(), self.owners().is_unique());
        let (descriptor, owners) = self.into_parts();
        let owner = wrap(owners)?;
        // SAFETY: the cells are the same, and `owner` is now the only way to their old owners. So
        // it keeps the cells alive, and is exclusive if those were unique.
        Ok(unsafe { Self::from_parts(descriptor, foreign_owners(owner, exclusive), read_only) })
    }

    fn export<W>(self, wrap: impl FnOnce(DLTensor) -> W) -> *mut W {
        let (descriptor, owners) = self.into_parts();
        let tensor = descriptor.to_dl_tensor();
        Box::into_raw(Box::new(Export {
            wrapper: wrap(*tensor),
            _tensor: tensor,
            _owners: owners,
        }))
        .cast()
    }
}
