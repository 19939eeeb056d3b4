//! A tensor in transit.
#![allow(unsafe_code)]

use super::descriptor::Descriptor;
use super::sys::DLDevice;
use crate::data::{Cells, DataError, not_of_its_type};
use crate::kernels::{copy::copy, walk::Walk};
use crate::scalar::ScalarType;
use crate::shape::MAX_RANK;
use crate::storage::{Buffer, OutOfMemory, Owners, Shared};
use crate::tensor::Column;
use std::ffi::c_void;
use std::fmt;

/// A checked DLPack tensor on any device, with what keeps it alive.
///
/// Dropping it, or the last tensor made from it, runs the producer's deleter.
///
/// | `try_into` | Copies |
/// |---|---|
/// | `Tensor<T, S, Shared, Strided>` | never |
/// | `Tensor<T, S, Shared>` | never; it fails unless the cells are in row-major order |
/// | `Tensor<T, S>` | unless they are in that order and the memory is ours alone |
/// | [`AnyTensor`](crate::AnyTensor) | unless they are in that order |
///
/// Foreign `bool` cells are always copied, since their bytes may be anything.
///
/// ```
/// use tensor::{ScalarType, dlpack::sys::DLDevice, prelude::*};
///
/// let managed = tensor![[1u8, 2, 3], [4, 5, 6]].transpose().into_dlpack();
/// assert_eq!((managed.scalar_type(), managed.device()), (ScalarType::U8, DLDevice::HOST));
/// assert_eq!((managed.sizes(), managed.strides()), (&[3, 2][..], &[1, 3][..]));
/// assert!(!managed.is_read_only() && !managed.data().is_null());
/// ```
// On the host, the cells are initialised, and Rust reads them only while nobody writes them. If
// `owners` is unique, nobody else reaches them.
pub struct Managed {
    descriptor: Descriptor,
    owners: Owners,
    read_only: bool,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// A tensor of ours, so each `bool` is valid.
    Tensor,
    /// A copy that we made, of which the same holds.
    Copy,
    Foreign,
}

impl Managed {
    /// # Safety
    /// The descriptor meets its invariants, and `owners` keeps its cells alive. On the host they
    /// are initialised, and Rust reads them only while nobody writes them. Unless `read_only`,
    /// no tensor in Rust can read them.
    pub(crate) unsafe fn from_parts(
        descriptor: Descriptor,
        owners: Owners,
        read_only: bool,
    ) -> Self {
        let read_only = read_only || descriptor.may_overlap();
        Self {
            descriptor,
            owners,
            read_only,
            origin: Origin::Foreign,
        }
    }

    /// # Safety
    /// Unless the origin is foreign, each `bool` cell is 0 or 1.
    pub(super) unsafe fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// A dense array of these lengths.
    ///
    /// # Panics
    /// Unless their product is the number of `cells`. Only a hand-written `Data` can break that.
    pub(super) fn from_cells(sizes: Vec<usize>, cells: Cells<'_>) -> Result<Self, OutOfMemory> {
        if sizes.iter().copied().fold(1, usize::saturating_mul) != cells.len() {
            not_of_its_type();
        }
        let (scalar, owned) = (cells.scalar(), matches!(cells, Cells::Owned(_)));
        let (start, Shared(owners)) = cells.into_shared()?.into_parts();
        let read_only = !owned && !owners.is_unique();
        // SAFETY: by the test above these are exactly the column's cells, which are writable only
        // if nothing shares them. A column's values are valid.
        Ok(unsafe {
            Self::from_parts(Descriptor::dense(start, scalar, sizes), owners, read_only)
                .with_origin(Origin::Tensor)
        })
    }

    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    #[allow(dead_code, reason = "only some features call it")]
    pub(crate) fn owners(&self) -> &Owners {
        &self.owners
    }

    pub(super) fn into_parts(self) -> (Descriptor, Owners) {
        (self.descriptor, self.owners)
    }

    /// Where the cells are.
    pub fn device(&self) -> DLDevice {
        self.descriptor.device
    }

    /// The type of the cells.
    pub fn scalar_type(&self) -> ScalarType {
        self.descriptor.scalar
    }

    /// The length of each axis.
    pub fn sizes(&self) -> &[usize] {
        &self.descriptor.sizes
    }

    /// The cells between neighbours along each axis.
    pub fn strides(&self) -> &[isize] {
        &self.descriptor.strides
    }

    /// The address of the first cell, or null if there is none. Off the host it may be a handle.
    pub fn data(&self) -> *const c_void {
        self.descriptor.data.cast()
    }

    /// Whether the producer asked that nobody write, Rust still shares the cells, or they overlap.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// A writable copy in row-major order, on a multiple of 64 bytes.
    ///
    /// # Errors
    ///
    /// If the cells are not on the host, or repeat so often that a copy does not fit in memory.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let flipped = tensor![1, 2].flip::<0>().into_dlpack();
    /// assert_eq!((flipped.strides(), flipped.to_dense()?.strides()), (&[-1][..], &[1][..]));
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn to_dense(&self) -> Result<Self, DataError> {
        let copy = Self::from_cells(self.sizes().into(), self.copy()?)?;
        // SAFETY: its cells are those of a column, and so valid.
        Ok(unsafe { copy.with_origin(Origin::Copy) })
    }

    pub(super) fn on_host(&self) -> Result<(), DataError> {
        match self.device() {
            device if device.is_host() => Ok(()),
            device => Err(DataError::mismatch(
                "memory on the host",
                format!("memory on {device}"),
            )),
        }
    }

    /// Whether a cell's bytes might not be a valid Rust value.
    pub(super) fn needs_decoding(&self) -> bool {
        self.origin == Origin::Foreign && self.scalar_type() == ScalarType::Bool
    }

    /// The cells as a column, copied only if they cannot be shared as they are.
    pub(super) fn into_cells(self) -> Result<Cells<'static>, DataError> {
        self.on_host()?;
        if self.needs_decoding() || !self.descriptor.is_dense() {
            return self.copy();
        }
        let Self {
            descriptor, owners, ..
        } = self;
        // SAFETY: they are dense, aligned, valid cells on the host, which nobody writes.
        Ok(Cells::Shared(unsafe {
            Column::from_parts(
                descriptor.scalar,
                descriptor.data,
                descriptor.len(),
                Shared(owners),
            )
        }))
    }

    fn copy(&self) -> Result<Cells<'static>, DataError> {
        self.on_host()?;
        let from = &self.descriptor;
        let bytes = from.len().saturating_mul(from.scalar.size());
        // With a stride of zero, a few bytes can claim any size.
        let mut buffer = Buffer::zeroed(bytes)?;
        if bytes > 0 {
            let to = Descriptor::dense(buffer.as_mut_ptr(), from.scalar, from.sizes.clone());
            // SAFETY: the buffer is new and has the same shape, and the source's cells are readable.
            unsafe {
                copy_axes(
                    &from.sizes,
                    [&to.strides, &from.strides],
                    from.scalar.size(),
                    [to.data, from.data],
                )
            }
        }
        Ok(Cells::from_bytes(from.scalar, buffer))
    }
}

/// The copy kernel for any number of axes.
///
/// # Safety
/// As for [`copy`], with the destination first in each pair.
unsafe fn copy_axes(sizes: &[usize], strides: [&[isize]; 2], size: usize, pointers: [*mut u8; 2]) {
    // A walk leaves out axes of length 1, and so does the recursion, which is thus shallow.
    let mut long = (0..sizes.len()).filter(|&axis| sizes[axis] > 1);
    let Some(axis) = long.next().filter(|_| long.count() >= MAX_RANK) else {
        // SAFETY: the caller's promise.
        return unsafe { copy(Walk::new(sizes, strides), size, 1, pointers[0], pointers[1]) };
    };
    for index in 0..sizes[axis] as isize {
        let row = |side: usize| {
            pointers[side].wrapping_offset(index * strides[side][axis] * size as isize)
        };
        // SAFETY: these are some of the caller's cells.
        unsafe {
            copy_axes(
                &sizes[axis + 1..],
                strides.map(|all| &all[axis + 1..]),
                size,
                [row(0), row(1)],
            )
        }
    }
}

impl fmt::Debug for Managed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Managed({} on {})",
            self.descriptor.type_text(),
            self.device()
        )
    }
}
