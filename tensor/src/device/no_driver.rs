//! What stands for the CUDA driver without the feature `cuda`: no GPU can be opened.
#![allow(unsafe_code)]

use super::{Device, DeviceError, DeviceErrorKind};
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

    pub(super) fn allocate(self, _: usize) -> Result<(u64, ()), DeviceError> {
        match self.0 {}
    }

    pub(super) unsafe fn zero(self, _: u64, _: usize) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) unsafe fn upload<T>(self, _: u64, _: &[T]) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) unsafe fn download<T>(self, _: &mut [T], _: u64) -> Result<(), DeviceError> {
        match self.0 {}
    }

    pub(super) unsafe fn copy(self, _: u64, _: u64, _: usize) -> Result<(), DeviceError> {
        match self.0 {}
    }
}
