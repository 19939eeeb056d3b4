//! Copies that treat cells as plain bytes: between devices, and from a misaligned address.
#![allow(unsafe_code)]

use super::managed::{Managed, Origin};
use super::{Descriptor, Failure};
use crate::data::DataError;
use crate::scalar::ScalarType;
use crate::storage::Owners;

impl Managed {
    /// A tensor like this one, whose cells are the new vector of bytes that `copy` makes of its own.
    pub(crate) fn copy_bytes(
        &self,
        copy: impl FnOnce(Self) -> Result<Self, Failure>,
    ) -> Result<Self, Failure> {
        let like = self.descriptor();
        if !like.is_dense() {
            let found = format!("the strides {:?}", like.strides);
            return Err(DataError::unsupported("row-major cells", found).into());
        }
        let bytes = Descriptor {
            scalar: ScalarType::U8,
            sizes: vec![like.len() * like.scalar.size()],
            strides: vec![1],
            ..like.clone()
        };
        // SAFETY: these are the bytes of our dense cells, read-only and with the same owners.
        let bytes = unsafe { Self::from_parts(bytes, self.owners().clone(), true) };
        Ok(copy(bytes)?.with_cells_like(like))
    }

    /// Dense cells of the type and the lengths of `like`, made of these new bytes.
    fn with_cells_like(self, like: &Descriptor) -> Self {
        assert!(!self.is_read_only() && self.owners().is_unique());
        let (bytes, owners) = self.into_parts();
        let size = like.scalar.size();
        assert!(
            bytes.is_dense() && bytes.scalar == ScalarType::U8 && bytes.len() == like.len() * size
        );
        assert!(bytes.data.addr().is_multiple_of(size) && bytes.byte_offset == 0);
        let descriptor = Descriptor {
            device: bytes.device,
            ..Descriptor::dense(bytes.data, like.scalar, like.sizes.clone())
        };
        // SAFETY: by the assertions there are as many aligned bytes, which nothing else reaches.
        let cells = unsafe { Self::from_parts(descriptor, owners, false) };
        if like.scalar == ScalarType::Bool && bytes.device.is_host() {
            return cells.to_dense().unwrap_or(cells);
        }
        // SAFETY: Rust cannot read a `bool` that is off the host.
        unsafe { cells.with_origin(Origin::Copy) }
    }

    /// A dense copy of cells on the host, whatever their address.
    ///
    /// # Safety
    /// As for [`from_parts`](Self::from_parts), but that the cells need not be aligned.
    pub(super) unsafe fn copy_misaligned(
        cells: Descriptor,
        owners: Owners,
    ) -> Result<Self, DataError> {
        let (mut bytes, size) = (cells.clone(), cells.scalar.size());
        if cells.len() > isize::MAX as usize / size {
            return Err(std::io::Error::from(std::io::ErrorKind::OutOfMemory).into());
        }
        bytes.scalar = ScalarType::U8;
        bytes
            .strides
            .iter_mut()
            .for_each(|stride| *stride *= size as isize);
        bytes.sizes.push(size);
        bytes.strides.push(1);
        // SAFETY: these are the bytes of the caller's cells, and their count fits an `isize`.
        let bytes = unsafe { Self::from_parts(bytes, owners, true) };
        Ok(bytes.to_dense()?.with_cells_like(&cells))
    }
}
