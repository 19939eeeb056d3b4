//! A typed tensor in a GPU's memory.
#![allow(unsafe_code)]

use super::driver::Gpu;
use super::{Device, DeviceError};
use crate::dlpack::sys::DLDevice;
use crate::dlpack::{ALIGNMENT, Descriptor, Lease, Managed};
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{self, Layout, Shape};
use crate::storage::Owners;
use crate::tensor::{Tensor, View};
use std::marker::PhantomData;
use std::ptr;

// Invariants:
//
// 1. `managed` has dense cells of type `T` and of this shape, on `gpu`. Their bytes fit an `isize`.
// 2. They may be written if `managed` is not read-only and its owners are unique.
// 3. No work is pending on them.
pub(super) struct GpuMemory<T, S> {
    gpu: Gpu,
    managed: Managed,
    shape: S,
    scalar: PhantomData<T>,
}

impl<T: Scalar, S: Shape> GpuMemory<T, S> {
    /// The caller has checked the size, and fills the cells.
    fn allocate(gpu: Gpu, shape: S) -> Result<Self, DeviceError> {
        let sizes = shape.sizes().as_ref().to_vec();
        let (address, owner) = gpu.allocate(shape::count(&sizes) * size_of::<T>())?;
        let data = ptr::without_provenance_mut(address as usize);
        let mut descriptor = Descriptor::dense(data, T::TYPE, sizes);
        descriptor.device = DLDevice {
            device_type: DLDevice::CUDA,
            device_id: gpu.index() as i32,
        };
        // SAFETY: the descriptor is that of new memory, which `owner` alone frees.
        let managed =
            unsafe { Managed::from_parts(descriptor, Owners::foreign(owner, true), false) };
        Ok(Self::new(gpu, managed, shape))
    }

    fn new(gpu: Gpu, managed: Managed, shape: S) -> Self {
        Self {
            gpu,
            managed,
            shape,
            scalar: PhantomData,
        }
    }

    pub(super) fn zeros(index: usize, shape: S) -> Result<Self, DeviceError> {
        let this = Self::allocate(Gpu::open(index)?, shape)?;
        // SAFETY: the memory is new.
        unsafe { this.gpu.zero(this.address(), this.bytes()) }?;
        Ok(this)
    }

    pub(super) fn from_host(
        index: usize,
        source: View<'_, T, S, impl Layout>,
    ) -> Result<Self, DeviceError> {
        let mut this = Self::allocate(Gpu::open(index)?, source.shape())?;
        this.upload(source)?;
        Ok(this)
    }

    pub(super) fn import(managed: Managed) -> Result<Self, DeviceError> {
        let descriptor = managed.descriptor();
        let shape = descriptor.check::<T, S>().map_err(DeviceError::mismatch)?;
        if !descriptor.is_dense() {
            let (cells, strides) = (descriptor.type_text(), &descriptor.strides);
            let found = format!("{cells} with strides {strides:?}");
            return Err(DeviceError::unexpected("row-major cells on a GPU", found));
        }
        let index = usize::try_from(descriptor.device.device_id);
        let index =
            index.map_err(|_| DeviceError::unexpected("a GPU's index", descriptor.device))?;
        let this = Self::new(Gpu::open(index)?, managed, shape);
        if !this.address().is_multiple_of(size_of::<T>() as u64) {
            let expected = format!("{} data aligned to {} bytes", T::TYPE, size_of::<T>());
            let found = format!("the misaligned address {:#x}", this.address());
            return Err(DeviceError::unexpected(expected, found));
        }
        // The producer has made our stream wait for its work, and invariant 3 needs that done.
        this.gpu.wait()?;
        Ok(this)
    }

    pub(super) fn into_dlpack(self) -> Managed {
        self.managed
    }

    pub(super) fn device(&self) -> Device {
        Device::cuda(self.gpu.index())
    }

    pub(super) fn shape(&self) -> S {
        self.shape
    }

    fn address(&self) -> u64 {
        self.managed.data().addr() as u64 + self.managed.descriptor().byte_offset
    }

    fn bytes(&self) -> usize {
        self.managed.descriptor().len() * size_of::<T>()
    }

    fn is_writable(&self) -> bool {
        !self.managed.is_read_only() && self.managed.owners().is_unique()
    }

    pub(super) fn to_host(&self) -> Result<Tensor<T, S>, DeviceError> {
        if T::TYPE == ScalarType::Bool {
            // Foreign code may have written any byte for `true`.
            let mut bytes = Tensor::<u8, S>::zeros_shaped(self.shape);
            // SAFETY: a `bool` is one byte, and any byte is a `u8`.
            unsafe { self.gpu.download(bytes.as_mut_slice(), self.address()) }?;
            let bytes = bytes.as_slice();
            let decode = |at: usize| if bytes[at] == 0 { T::ZERO } else { T::ONE };
            return Ok(Tensor::generate(self.shape, decode));
        }
        let mut tensor = Tensor::<T, S>::zeros_shaped(self.shape);
        // SAFETY: the shapes are equal, and only `bool` has invalid bytes.
        unsafe { self.gpu.download(tensor.as_mut_slice(), self.address()) }?;
        Ok(tensor)
    }

    /// Lets `write` fill all the cells, given their address. Shared ones are replaced instead.
    fn overwrite(
        &mut self,
        write: impl FnOnce(Gpu, u64) -> Result<(), DeviceError>,
    ) -> Result<(), DeviceError> {
        if self.is_writable() {
            return write(self.gpu, self.address());
        }
        let own = Self::allocate(self.gpu, self.shape)?;
        write(own.gpu, own.address())?;
        *self = own;
        Ok(())
    }

    pub(super) fn upload(
        &mut self,
        source: View<'_, T, S, impl Layout>,
    ) -> Result<(), DeviceError> {
        assert_eq!(self.shape, source.shape());
        let copy;
        let cells = match source.dense_slice() {
            Some(cells) => cells,
            None => {
                copy = source.to_dense();
                copy.as_slice()
            }
        };
        // SAFETY: the shapes are equal, and scalars have no padding.
        self.overwrite(|gpu, to| unsafe { gpu.upload(to, cells) })
    }

    pub(super) fn assign(&mut self, source: &Self) -> Result<(), DeviceError> {
        assert_eq!((self.shape, self.device()), (source.shape, source.device()));
        // SAFETY: the shapes and GPUs are equal, and nothing else reaches writable cells.
        self.overwrite(|gpu, to| unsafe { gpu.copy(to, source.address(), source.bytes()) })
    }

    pub(super) fn duplicate(&self) -> Result<Self, DeviceError> {
        let mut copy = Self::allocate(self.gpu, self.shape)?;
        copy.assign(self)?;
        Ok(copy)
    }

    fn is_aligned(&self) -> bool {
        self.address().is_multiple_of(ALIGNMENT as u64)
    }

    #[cfg_attr(not(feature = "tvm"), allow(dead_code))]
    pub(super) fn lend(&self) -> Result<Lease<'_>, DeviceError> {
        let copy = (!self.is_aligned()).then(|| self.duplicate()).transpose()?;
        let descriptor = copy.as_ref().unwrap_or(self).managed.descriptor().clone();
        Ok(Lease::new(descriptor, move || {
            let finished = self.gpu.wait();
            drop(copy);
            Ok(finished?)
        }))
    }

    #[cfg_attr(not(feature = "tvm"), allow(dead_code))]
    pub(super) fn lend_mut(&mut self) -> Result<Lease<'_>, DeviceError> {
        if !(self.is_writable() && self.is_aligned()) {
            *self = self.duplicate()?;
        }
        self.lend()
    }
}
