//! Tensors to and from [`Managed`].
#![allow(unsafe_code)]

use super::descriptor::Descriptor;
use super::managed::{Managed, Origin};
use crate::data::{AnyTensor, Content, DataError, Node};
use crate::scalar::Scalar;
use crate::shape::{Layout, Shape, Strided};
use crate::storage::{OutOfMemory, Shared, Storage};
use crate::tensor::Tensor;

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Hands the cells over for another library. Only a view is copied, and cells that Rust still
    /// shares are read-only. See [`dlpack`](crate::dlpack) for an example.
    #[must_use]
    pub fn into_dlpack(self) -> Managed {
        let descriptor = Descriptor::of(&self);
        let (pointer, shape, strides, storage) = self.into_parts();
        let (owners, read_only) = match storage.try_into_owned().map_err(B::try_into_shared) {
            Ok(owned) => (owned.0, false),
            Err(Ok(shared)) => (shared.0, true),
            Err(Err(borrow)) => {
                // SAFETY: these are the parts that the view was just taken apart into.
                let view = unsafe { Self::from_parts(pointer, shape, strides, borrow) };
                return view.to_dense().into_dlpack();
            }
        };
        // SAFETY: they are a tensor's valid cells and owners, and writable only if it owned them.
        unsafe { Managed::from_parts(descriptor, owners, read_only).with_origin(Origin::Tensor) }
    }
}

impl AnyTensor {
    /// [`Tensor::into_dlpack`] for any type and rank.
    ///
    /// ```
    /// use tensor::AnyTensor;
    ///
    /// let any = AnyTensor::from_vec(&[1, 2], vec![3u16, 4])?;
    /// assert_eq!(AnyTensor::try_from(any.clone().into_dlpack())?, any);
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    #[must_use]
    pub fn into_dlpack(self) -> Managed {
        let (sizes, mut columns) = self.into_node().into_array();
        Managed::from_cells(sizes, columns.remove(0)).unwrap_or_else(OutOfMemory::abort)
    }
}

impl TryFrom<Managed> for AnyTensor {
    type Error = DataError;

    fn try_from(managed: Managed) -> Result<Self, DataError> {
        let sizes = managed.sizes().into();
        Ok(Self::new(Node(Content::Array(
            sizes,
            vec![managed.into_cells()?],
        ))))
    }
}

impl<T: Scalar, S: Shape> TryFrom<Managed> for Tensor<T, S, Shared, Strided> {
    type Error = DataError;

    fn try_from(managed: Managed) -> Result<Self, DataError> {
        managed.on_host()?;
        let shape = managed.descriptor().check::<T, S>()?;
        let managed = if managed.needs_decoding() {
            managed.to_dense()?
        } else {
            managed
        };
        let (descriptor, owners) = managed.into_parts();
        let mut strides = S::Strides::default();
        strides.as_mut().copy_from_slice(&descriptor.strides);
        // SAFETY: they are aligned, valid cells of `T` on the host, which nobody writes. They may
        // overlap, which `Shared` allows: it becomes `Owned` only when dense.
        Ok(unsafe { Self::from_parts(descriptor.data.cast(), shape, strides, Shared(owners)) })
    }
}

impl<T: Scalar, S: Shape> TryFrom<Managed> for Tensor<T, S, Shared> {
    type Error = DataError;

    fn try_from(managed: Managed) -> Result<Self, DataError> {
        let strided = Tensor::<T, S, Shared, Strided>::try_from(managed)?;
        strided.try_into_dense().map_err(|tensor| {
            let found = format!(
                "the strides {:?} for the shape {:?}",
                tensor.strides(),
                tensor.sizes()
            );
            DataError::mismatch("cells in row-major order", found)
                .note("import it as `Strided`, or as an owned copy")
        })
    }
}

impl<T: Scalar, S: Shape> TryFrom<Managed> for Tensor<T, S> {
    type Error = DataError;

    fn try_from(managed: Managed) -> Result<Self, DataError> {
        managed.descriptor().check::<T, S>()?;
        let dense = if managed.descriptor().is_dense() {
            managed
        } else {
            managed.to_dense()?
        };
        let shared = Tensor::<T, S, Shared>::try_from(dense)?;
        Ok(shared
            .try_into_owned()
            .or_else(|shared| shared.try_to_dense())?)
    }
}
