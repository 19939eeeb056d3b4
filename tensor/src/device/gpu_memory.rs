//! A typed tensor in a GPU's memory.

use super::driver::Gpu;
use super::{Device, DeviceError};
use crate::dlpack::{ALIGNMENT, Lease, Managed};
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{Layout, Shape};
use crate::tensor::{Tensor, View};
use std::marker::PhantomData;

// Invariants:
//
// 1. `managed` has dense cells of type `T` and of this shape, on `gpu`. Their bytes fit an `isize`.
// 2. No work is pending on them.
pub(super) struct GpuMemory<T, S> {
    gpu: Gpu,
    managed: Managed,
    shape: S,
    scalar: PhantomData<T>,
}

impl<T: Scalar, S: Shape> GpuMemory<T, S> {
    /// The caller has checked the size, and fills the cells.
    fn allocate(gpu: Gpu, shape: S) -> Result<Self, DeviceError> {
        let managed = gpu.allocate(T::TYPE, shape.sizes().as_ref())?;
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
        let mut this = Self::allocate(Gpu::open(index)?, shape)?;
        this.gpu.zero(&mut this.managed)?;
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
        let this = Self::new(gpu_of(&managed)?, managed, shape);
        if !this.address().is_multiple_of(size_of::<T>() as u64) {
            let expected = format!("{} data aligned to {} bytes", T::TYPE, size_of::<T>());
            let found = format!("the misaligned address {:#x}", this.address());
            return Err(DeviceError::unexpected(expected, found));
        }
        // The producer has made our stream wait for its work, and invariant 2 needs that done.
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
        self.managed.descriptor().address()
    }

    pub(super) fn to_host(&self) -> Result<Tensor<T, S>, DeviceError> {
        if T::TYPE == ScalarType::Bool {
            // Foreign code may have written any byte for `true`.
            let mut bytes = Tensor::<u8, S>::zeros_shaped(self.shape);
            self.gpu.download(bytes.as_mut_slice(), &self.managed)?;
            let bytes = bytes.as_slice();
            let decode = |at: usize| if bytes[at] == 0 { T::ZERO } else { T::ONE };
            return Ok(Tensor::generate(self.shape, decode));
        }
        let mut tensor = Tensor::<T, S>::zeros_shaped(self.shape);
        self.gpu.download(tensor.as_mut_slice(), &self.managed)?;
        Ok(tensor)
    }

    /// Lets `write` fill all the cells. If they are shared, it fills new cells that replace them.
    fn overwrite(
        &mut self,
        write: impl FnOnce(Gpu, &mut Managed) -> Result<(), DeviceError>,
    ) -> Result<(), DeviceError> {
        if self.managed.is_writable() {
            return write(self.gpu, &mut self.managed);
        }
        let mut own = Self::allocate(self.gpu, self.shape)?;
        write(own.gpu, &mut own.managed)?;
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
        self.overwrite(|gpu, to| gpu.upload(to, cells))
    }

    pub(super) fn assign(&mut self, source: &Self) -> Result<(), DeviceError> {
        assert_eq!((self.shape, self.device()), (source.shape, source.device()));
        self.overwrite(|gpu, to| gpu.copy(to, &source.managed))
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
        let (copy, wait) = (copy.map(Self::into_dlpack), || Ok(self.gpu.wait()?));
        Ok(Lease::on_gpu(&self.managed, copy, wait))
    }

    #[cfg_attr(not(feature = "tvm"), allow(dead_code))]
    pub(super) fn lend_mut(&mut self) -> Result<Lease<'_>, DeviceError> {
        if !(self.managed.is_writable() && self.is_aligned()) {
            *self = self.duplicate()?;
        }
        self.lend()
    }
}

/// Opens the GPU that holds `cells`, which are on some CUDA device.
pub(super) fn gpu_of(cells: &Managed) -> Result<Gpu, DeviceError> {
    match usize::try_from(cells.device().device_id) {
        Ok(index) => Gpu::open(index),
        Err(_) => Err(DeviceError::unexpected("a GPU's index", cells.device())),
    }
}
