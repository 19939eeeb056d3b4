//! A tensor in transit, and each step that trusts its pointer.
#![allow(unsafe_code)]

use super::descriptor::Descriptor;
use super::sys::DLDevice;
use crate::data::{Cells, DataError, not_of_its_type};
use crate::element::{Element, Tree};
use crate::kernels::{copy::copy, walk::Walk};
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{Layout, MAX_RANK, Shape, Strided};
use crate::storage::{Buffer, OutOfMemory, Owners, Shared, Storage};
use crate::tensor::{Column, Tensor};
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
// Invariants:
//
// 1. The descriptor meets its own, and `owners` keeps the cells alive on their device.
// 2. On the host the cells are initialised, and Rust reads them only while nobody writes them.
// 3. Unless `read_only`, no tensor in Rust can read the cells, and they do not overlap.
// 4. If `owners` is unique, nobody else reaches the cells.
// 5. Unless the origin is foreign, each `bool` on the host is 0 or 1.
pub struct Managed {
    descriptor: Descriptor,
    owners: Owners,
    read_only: bool,
    origin: Origin,
}

// SAFETY: `owners` may be dropped on any thread, and the cells are written only through a `Managed`
// that is borrowed mutably or given away.
unsafe impl Send for Managed {}
// SAFETY: a shared reference only reads.
unsafe impl Sync for Managed {}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// A tensor of ours, so each `bool` is valid.
    Tensor,
    /// A copy that we made, whose `bool` cells on the host are valid too.
    Copy,
    Foreign,
}

impl Managed {
    /// # Safety
    /// The parts meet invariants 1 to 4, except that the cells may overlap.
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

    /// Takes over the cells of a tensor of single scalars. A view, or a tensor of anything else, is
    /// handed back.
    #[track_caller]
    pub(crate) fn from_tensor<T: Element, S: Shape, B: Storage, L: Layout>(
        tensor: Tensor<T, S, B, L>,
    ) -> Result<Self, Tensor<T, S, B, L>> {
        let mut found = None;
        T::Leaves::visit(&mut tensor.pointers(), 1, &mut |column, &mut data| {
            found = (T::Leaves::COLUMNS == 1 && column.width == 1).then_some((column.scalar, data));
        });
        let Some((scalar, data)) = found else {
            return Err(tensor);
        };
        let descriptor = Descriptor::of_column(&tensor, scalar, data);
        let (pointers, shape, strides, storage) = tensor.into_parts();
        let (owners, read_only) = match storage.try_into_owned().map_err(B::try_into_shared) {
            Ok(owned) => (owned.0, false),
            Err(Ok(shared)) => (shared.0, true),
            Err(Err(borrow)) => {
                // SAFETY: these are the parts that the view was just taken apart into.
                return Err(unsafe { Tensor::from_parts(pointers, shape, strides, borrow) });
            }
        };
        Ok(Self {
            origin: Origin::Tensor,
            // SAFETY: they are a tensor's cells and owners, and writable only if it owned them.
            ..unsafe { Self::from_parts(descriptor, owners, read_only) }
        })
    }

    /// A dense array of these lengths.
    ///
    /// # Panics
    /// Unless their product is the number of `cells`. Only a hand-written `Data` can break that.
    pub(crate) fn from_cells(sizes: Vec<usize>, cells: Cells<'_>) -> Result<Self, OutOfMemory> {
        if sizes.iter().copied().fold(1, usize::saturating_mul) != cells.len() {
            not_of_its_type();
        }
        let (scalar, owned) = (cells.scalar(), matches!(cells, Cells::Owned(_)));
        let (start, Shared(owners)) = cells.into_shared()?.into_parts();
        let read_only = !owned && !owners.is_unique();
        let descriptor = Descriptor::dense(start, scalar, sizes);
        Ok(Self {
            origin: Origin::Tensor,
            // SAFETY: by the test above these are exactly the column's cells, which are writable
            // only if nothing shares them.
            ..unsafe { Self::from_parts(descriptor, owners, read_only) }
        })
    }

    /// A dense copy that is made of `bytes`. Any byte but zero is a true `bool`.
    pub(crate) fn from_bytes(like: &Descriptor, bytes: Buffer<u8>) -> Result<Self, OutOfMemory> {
        let cells = Cells::from_bytes(like.scalar, bytes);
        Ok(Self::from_cells(like.sizes.clone(), cells)?.marked_as_copy())
    }

    /// Has an export say that its consumer alone holds the cells, which must be new.
    pub(crate) fn marked_as_copy(self) -> Self {
        assert!(self.is_writable() && !(self.device().is_host() && self.needs_decoding()));
        let origin = Origin::Copy;
        Self { origin, ..self }
    }

    pub(super) fn is_copy(&self) -> bool {
        self.origin == Origin::Copy
    }

    /// Whether the cells may be written, and nothing else reaches them.
    pub(crate) fn is_writable(&self) -> bool {
        !self.read_only && self.owners.is_unique()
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
        Ok(Self::from_bytes(&self.descriptor, self.copy_bytes()?)?)
    }

    fn on_host(&self) -> Result<(), DataError> {
        match self.device() {
            device if device.is_host() => Ok(()),
            device => Err(DataError::mismatch(
                "memory on the host",
                format!("memory on {device}"),
            )),
        }
    }

    /// Whether a cell's bytes might not be a valid Rust value.
    fn needs_decoding(&self) -> bool {
        self.origin == Origin::Foreign && self.scalar_type() == ScalarType::Bool
    }

    /// The cells as a tensor. Only foreign `bool` cells are copied.
    pub(super) fn into_tensor<T: Scalar, S: Shape>(
        mut self,
    ) -> Result<Tensor<T, S, Shared, Strided>, DataError> {
        self.on_host()?;
        let shape = self.descriptor.check::<T, S>()?;
        if self.needs_decoding() {
            self = self.to_dense()?;
        }
        let mut strides = S::Strides::default();
        strides.as_mut().copy_from_slice(self.strides());
        let data = self.descriptor.data.cast();
        // SAFETY: they are aligned, valid cells of `T` on the host, which nobody writes (invariants
        // 1, 2 and 5). They may overlap, which `Shared` allows: it becomes `Owned` only when dense.
        Ok(unsafe { Tensor::from_parts(data, shape, strides, Shared(self.owners)) })
    }

    /// The cells as a column, copied only if they cannot be shared as they are.
    pub(crate) fn into_cells(self) -> Result<Cells<'static>, DataError> {
        self.on_host()?;
        if self.needs_decoding() || !self.descriptor.is_dense() {
            return Ok(Cells::from_bytes(self.scalar_type(), self.copy_bytes()?));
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

    /// The bytes of the cells, in row-major order.
    pub(super) fn copy_bytes(&self) -> Result<Buffer<u8>, DataError> {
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
        Ok(buffer)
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
        // SAFETY: the walk reaches the cells that the caller vouches for, and has few enough axes.
        return unsafe {
            copy(
                &Walk::new(sizes, strides),
                size,
                1,
                pointers[0],
                pointers[1],
            )
        };
    };
    for index in 0..sizes[axis] as isize {
        let row = |side: usize| {
            pointers[side].wrapping_offset(index * strides[side][axis] * size as isize)
        };
        // SAFETY: `index` is within the axis, so each row is some of the caller's cells.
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
