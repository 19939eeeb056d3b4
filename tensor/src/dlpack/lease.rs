//! Tensors lent to compiled code for the length of one call.
#![cfg_attr(not(feature = "tvm"), allow(dead_code))]

use super::Managed;
use super::descriptor::{Descriptor, OwnedDLTensor};
use super::sys::DLTensor;
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{Layout, Shape};
use crate::storage::{Storage, Writable};
use crate::tensor::{Tensor, View, ViewMut};
use std::error::Error;

/// What compiled kernels assume of an address, without checking.
pub(crate) const ALIGNMENT: usize = 64;

/// Why a lease could not start or end.
pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// Dense memory that starts on [`ALIGNMENT`] bytes, and lives until the lease ends.
pub struct Lease<'a> {
    tensor: OwnedDLTensor,
    /// Owns any copy that stands in for the tensor.
    end: Box<dyn FnOnce() -> Result<(), Failure> + 'a>,
}

impl<'a> Lease<'a> {
    /// The cells are dense and aligned, and live until `end` is called or dropped.
    fn new(mut descriptor: Descriptor, end: impl FnOnce() -> Result<(), Failure> + 'a) -> Self {
        // Kernels refuse an offset.
        let offset = std::mem::take(&mut descriptor.byte_offset);
        descriptor.data = descriptor.data.wrapping_add(offset as usize);
        let (tensor, end) = (descriptor.to_dl_tensor(), Box::new(end));
        Self { tensor, end }
    }

    /// Lends `cells` on a GPU, or the `copy` that stands in for them. `wait` ends the lease.
    pub(crate) fn on_gpu(
        cells: &'a Managed,
        copy: Option<Managed>,
        wait: impl FnOnce() -> Result<(), Failure> + 'a,
    ) -> Self {
        let descriptor = copy.as_ref().unwrap_or(cells).descriptor().clone();
        assert!(descriptor.is_dense() && descriptor.address().is_multiple_of(ALIGNMENT as u64));
        Self::new(descriptor, move || {
            let finished = wait();
            drop(copy);
            finished
        })
    }

    pub(crate) fn reading<T: Scalar, S: Shape, L: Layout>(view: View<'a, T, S, L>) -> Self {
        let copy = (!is_lendable(view)).then(|| view.to_dense());
        Self::new(
            copy.as_ref()
                .map_or_else(|| Descriptor::of(&view), Descriptor::of),
            move || {
                drop(copy);
                Ok(())
            },
        )
    }

    pub(crate) fn writing<T: Scalar, S: Shape, L: Layout>(mut view: ViewMut<'a, T, S, L>) -> Self {
        if const { matches!(T::TYPE, ScalarType::Bool) } {
            return Self::writing_bools(view);
        }
        let copy = (!is_lendable(view.view())).then(|| view.to_dense());
        let descriptor = copy
            .as_ref()
            .map_or_else(|| Descriptor::of(&view), Descriptor::of);
        Self::new(descriptor, move || {
            if let Some(copy) = copy {
                view.assign(&copy);
            }
            Ok(())
        })
    }

    /// Foreign code may write any byte for `true`, so it gets bytes that stand in for the cells.
    fn writing_bools<T: Scalar, S: Shape, L: Layout>(mut view: ViewMut<'a, T, S, L>) -> Self {
        let bytes = view.map(|cell| u8::from(cell != T::ZERO));
        let descriptor = Descriptor {
            scalar: ScalarType::Bool,
            ..Descriptor::of(&bytes)
        };
        Self::new(descriptor, move || {
            view.assign(bytes.map(|byte| if byte == 0 { T::ZERO } else { T::ONE }));
            Ok(())
        })
    }

    /// The lengths and strides of the result point into `self`.
    pub(crate) fn as_dl_tensor(&self) -> DLTensor {
        *self.tensor
    }

    /// Makes what the borrower wrote visible in the tensor.
    pub(crate) fn end(self) -> Result<(), Failure> {
        (self.end)()
    }
}

fn is_lendable<T: Scalar, S: Shape, L: Layout>(view: View<'_, T, S, L>) -> bool {
    let aligned = |cells: &[T]| cells.as_ptr().addr().is_multiple_of(ALIGNMENT);
    view.dense_slice().is_some_and(aligned)
}

/// A borrow of a tensor, on any device. Only a mutable one may be written.
pub trait Lend {
    fn lend(&mut self) -> Result<Lease<'_>, Failure>;
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Lend for &Tensor<T, S, B, L> {
    fn lend(&mut self) -> Result<Lease<'_>, Failure> {
        Ok(Lease::reading(self.view()))
    }
}

impl<T: Scalar, S: Shape, B: Writable, L: Layout> Lend for &mut Tensor<T, S, B, L> {
    fn lend(&mut self) -> Result<Lease<'_>, Failure> {
        Ok(Lease::writing(self.view_mut()))
    }
}

impl<T: Scalar, S: Shape, L: Layout> Lend for View<'_, T, S, L> {
    fn lend(&mut self) -> Result<Lease<'_>, Failure> {
        Ok(Lease::reading(self.view()))
    }
}

impl<T: Scalar, S: Shape, L: Layout> Lend for ViewMut<'_, T, S, L> {
    fn lend(&mut self) -> Result<Lease<'_>, Failure> {
        Ok(Lease::writing(self.view_mut()))
    }
}
