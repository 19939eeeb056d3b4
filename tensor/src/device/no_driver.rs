//! What stands for the CUDA driver without the feature `cuda`: no GPU can be opened.

use super::{Device, DeviceError, DeviceErrorKind};
use crate::dlpack::Managed;
use crate::scalar::ScalarType;
use std::convert::Infallible;

#[derive(Clone, Copy)]
pub(super) struct Gpu(Infallible);

impl Gpu {
    pub(super) fn open(index: usize) -> Result<Self, DeviceError> {
        Err(DeviceError::new(
            DeviceErrorKind::Unavailable,
            Device::cuda(index),
            "the crate `tensor` was built without its feature `cuda`",
        ))
    }

    pub(super) fn index(self) -> usize {
        match self.0 {}
    }

    pub(super) fn wait(self) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) fn allocate(self, _: ScalarType, _: &[usize]) -> Result<Managed, DeviceError> {
        match self.0 {}
    }

    pub(super) fn zero(self, _: &mut Managed) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) fn upload<T>(self, _: &mut Managed, _: &[T]) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) fn download<T>(self, _: &mut [T], _: &Managed) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) fn copy(self, _: &mut Managed, _: &Managed) -> Result<(), DeviceError> {
        match self.0 {}
    }
}
