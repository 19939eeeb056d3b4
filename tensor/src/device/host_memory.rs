//! The cells of a device tensor that lives on the host.

use crate::dlpack::Managed;
use crate::scalar::Scalar;
use crate::shape::{Shape, Strided};
use crate::storage::Shared;
use crate::tensor::{Tensor, View, ViewMut};

pub(super) enum HostMemory<T: Scalar, S: Shape> {
    Owned(Tensor<T, S>),
    /// An import whose producer can reach the cells. The first write copies them.
    Imported(Tensor<T, S, Shared>),
}

impl<T: Scalar, S: Shape> HostMemory<T, S> {
    /// Copies only cells that are not dense.
    pub(super) fn import(tensor: Tensor<T, S, Shared, Strided>) -> Self {
        match tensor.try_into_dense() {
            Ok(dense) => (dense.try_into_owned()).map_or_else(Self::Imported, Self::Owned),
            Err(strided) => Self::Owned(strided.to_dense()),
        }
    }

    pub(super) fn view(&self) -> View<'_, T, S> {
        match self {
            Self::Owned(tensor) => tensor.view(),
            Self::Imported(tensor) => tensor.view(),
        }
    }

    pub(super) fn make_mut(&mut self) -> ViewMut<'_, T, S> {
        match self {
            Self::Owned(tensor) => tensor.view_mut(),
            Self::Imported(tensor) => {
                *self = Self::Owned(tensor.to_dense());
                self.make_mut()
            }
        }
    }

    pub(super) fn into_dlpack(self) -> Managed {
        match self {
            Self::Owned(tensor) => tensor.into_dlpack(),
            Self::Imported(tensor) => tensor.into_dlpack(),
        }
    }
}
