//! Tensors to and from [`Managed`].

use super::Managed;
use crate::data::{AnyTensor, Content, DataError, Node};
use crate::scalar::Scalar;
use crate::shape::{Layout, Shape, Strided};
use crate::storage::{OutOfMemory, Shared, Storage};
use crate::tensor::Tensor;

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Hands the cells over for another library. Only a view is copied, and cells that Rust still
    /// shares are read-only. See [`dlpack`](crate::dlpack) for an example.
    #[must_use]
    #[track_caller]
    pub fn into_dlpack(self) -> Managed {
        Managed::from_tensor(self).unwrap_or_else(|view| view.to_dense().into_dlpack())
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
    #[track_caller]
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
        managed.into_tensor()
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
