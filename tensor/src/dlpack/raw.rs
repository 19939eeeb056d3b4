//! Both C wrappers, each way. Every path runs a deleter exactly once.
#![allow(unsafe_code)]

use super::descriptor::{Descriptor, Loan};
use super::managed::{Managed, Origin};
use super::sys::{DLManagedTensor, DLManagedTensorVersioned, DLPackVersion, DLTensor};
use crate::data::DataError;
use crate::storage::Owners;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

/// One allocation for an export. The wrapper comes first, so its address is the allocation's.
#[repr(C)]
struct Export<W> {
    wrapper: W,
    _loan: Loan,
    _owners: Owners,
}

/// # Safety
/// `wrapper` came from [`Managed::export`], and is not used again.
unsafe extern "C" fn delete<W>(wrapper: *mut W) {
    if !wrapper.is_null() {
        // SAFETY: the caller's promise. Owners may be dropped on any thread.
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
            // SAFETY: the promise made to `from_raw`, and this is the only call.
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
        intake: Intake,
    ) -> Result<Managed, DataError> {
        let read_only = flags & DLManagedTensorVersioned::READ_ONLY != 0;
        let exclusive = flags & DLManagedTensorVersioned::IS_COPIED != 0 && !read_only;
        let owners = Owners::foreign(self, exclusive);
        // SAFETY: the caller of `from_raw` vouches for the arrays and the cells of `tensor`.
        unsafe {
            let descriptor = Descriptor::read(tensor)?;
            match (intake, descriptor.check_alignment()) {
                (Intake::Share, Err(misaligned)) => Err(misaligned),
                (Intake::Share, Ok(())) => Ok(Managed::from_parts(descriptor, owners, read_only)),
                (Intake::Copy, Ok(())) => Managed::from_parts(descriptor, owners, true).to_dense(),
                (Intake::Copy, Err(_)) => Managed::copy_misaligned(descriptor, owners),
            }
        }
    }
}

/// What an import does with the cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Intake {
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
    /// Takes over a foreign tensor. See [the module](super) for an example.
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
    pub unsafe fn from_raw(raw: *mut DLManagedTensorVersioned) -> Result<Self, DataError> {
        // SAFETY: both functions have one contract.
        unsafe { Self::import(raw, Intake::Share) }
    }

    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub(crate) unsafe fn import(
        raw: *mut DLManagedTensorVersioned,
        intake: Intake,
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
            import.finish((*raw).dl_tensor, (*raw).flags, intake)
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
        // SAFETY: both functions have one contract.
        unsafe { Self::import_legacy(raw, Intake::Share) }
    }

    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub(crate) unsafe fn import_legacy(
        raw: *mut DLManagedTensor,
        intake: Intake,
    ) -> Result<Self, DataError> {
        refuse_null(raw)?;
        // SAFETY: the caller owns the wrapper, which is not null.
        unsafe {
            Import {
                wrapper: raw,
                deleter: (*raw).deleter,
            }
            .finish((*raw).dl_tensor, 0, intake)
        }
    }

    /// Gives the tensor to a consumer, which calls its deleter once, on any thread. See
    /// [the module](super) for an example.
    ///
    /// A [read-only](Self::is_read_only) tensor is flagged, and must not be written. PyTorch
    /// ignores that flag, so give it [`to_dense`](Self::to_dense) of such a tensor.
    #[must_use = "the memory leaks unless the deleter is called"]
    pub fn into_raw(self) -> *mut DLManagedTensorVersioned {
        let flags = match self.origin {
            _ if self.is_read_only() => DLManagedTensorVersioned::READ_ONLY,
            Origin::Copy => DLManagedTensorVersioned::IS_COPIED,
            Origin::Tensor | Origin::Foreign => 0,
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
        let owners = Owners::foreign(wrap(owners)?, exclusive);
        // SAFETY: the cells are the same, and by the caller's promise so are their owners.
        Ok(unsafe { Self::from_parts(descriptor, owners, read_only) })
    }

    fn export<W>(self, wrap: impl FnOnce(DLTensor) -> W) -> *mut W {
        let (descriptor, owners) = self.into_parts();
        let loan = descriptor.as_dl_tensor();
        Box::into_raw(Box::new(Export {
            wrapper: wrap(*loan),
            _loan: loan,
            _owners: owners,
        }))
        .cast()
    }
}
