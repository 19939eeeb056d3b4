//! `DeviceTensor`, and its ways to and from the host.

use super::gpu_memory::GpuMemory;
use super::host_memory::HostMemory;
use super::{Device, DeviceError, DeviceErrorKind, Kind};
use crate::dlpack::{Failure, Lease, Lend, Managed, sys::DLDevice};
use crate::scalar::Scalar;
use crate::shape::{self, Layout, Shape, StaticShape, Strided};
use crate::storage::{Allocator, Shared, Storage};
use crate::tensor::Tensor;
use std::fmt;

/// A dense tensor of scalars on a [`Device`]. Each method has finished its work when it returns.
///
/// ```
/// use tensor::{Device, tensor};
///
/// let x = tensor![1, 2].to_device(Device::cpu())?;
/// assert_eq!(x.to_host()?.as_slice(), [1, 2]);
/// # Ok::<(), tensor::DeviceError>(())
/// ```
///
/// The host can read it only through [`to_host`](Self::to_host), whatever the device:
///
/// ```compile_fail,E0599
/// use tensor::{Device, tensor};
///
/// let x = tensor![1, 2].to_device(Device::cpu())?;
/// assert_eq!(x.as_slice(), [1, 2]);
/// # Ok::<(), tensor::DeviceError>(())
/// ```
///
/// Nor is it an operand:
///
/// ```compile_fail,E0277
/// use tensor::{Device, tensor};
///
/// let x = tensor![1, 2].to_device(Device::cpu())?;
/// let _ = tensor![1, 2] + &x;
/// # Ok::<(), tensor::DeviceError>(())
/// ```
pub struct DeviceTensor<T: Scalar, S: Shape>(Memory<T, S>);

/// An import may share its memory with the producer. The first write then copies the cells.
enum Memory<T: Scalar, S: Shape> {
    Host(HostMemory<T, S>),
    Gpu(GpuMemory<T, S>),
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Copies the tensor to `device`. It fails if the device is missing or full.
    ///
    /// ```
    /// use tensor::{Device, tensor};
    ///
    /// let x = tensor![[1, 2], [3, 4]].t().to_device(Device::cpu())?;
    /// assert_eq!(x.to_host()?, tensor![[1, 3], [2, 4]]);
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    pub fn to_device(&self, device: Device) -> Result<DeviceTensor<T, S>, DeviceError> {
        check_size::<T, S>(self.shape(), device)?;
        Ok(DeviceTensor(match device.0 {
            Kind::Cpu => Memory::Host(HostMemory::Owned(self.to_dense())),
            Kind::Cuda(index) => Memory::Gpu(GpuMemory::from_host(index, self.view())?),
        }))
    }
}

impl<T: Scalar, S: Shape> DeviceTensor<T, S> {
    /// Zeros of a static shape.
    ///
    /// ```
    /// use tensor::{Device, DeviceTensor, prelude::*};
    ///
    /// let x = DeviceTensor::<u8, Shape![2]>::zeros(Device::cpu())?;
    /// assert_eq!(x.to_host()?, tensor![0, 0]);
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    pub fn zeros(device: Device) -> Result<Self, DeviceError>
    where
        S: StaticShape,
    {
        Self::zeros_shaped(S::default(), device)
    }

    /// Zeros of any shape.
    ///
    /// ```
    /// use tensor::{Device, DeviceTensor, prelude::*};
    ///
    /// let x = DeviceTensor::<u8, _>::zeros_shaped(shape![_ = 5, 2], Device::cpu())?;
    /// assert_eq!((x.sizes(), x.device()), ([5, 2], Device::cpu()));
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    pub fn zeros_shaped(shape: S, device: Device) -> Result<Self, DeviceError> {
        check_size::<T, S>(shape, device)?;
        Ok(Self(match device.0 {
            Kind::Cpu => Memory::Host(HostMemory::Owned(Tensor::zeros_shaped(shape))),
            Kind::Cuda(index) => Memory::Gpu(GpuMemory::zeros(index, shape)?),
        }))
    }

    /// Where it lives.
    pub fn device(&self) -> Device {
        match &self.0 {
            Memory::Host(_) => Device::cpu(),
            Memory::Gpu(memory) => memory.device(),
        }
    }

    /// Its shape.
    pub fn shape(&self) -> S {
        match &self.0 {
            Memory::Host(memory) => memory.view().shape(),
            Memory::Gpu(memory) => memory.shape(),
        }
    }

    /// The length of each axis.
    pub fn sizes(&self) -> S::Index {
        self.shape().sizes()
    }

    /// Copies the tensor to the host.
    pub fn to_host(&self) -> Result<Tensor<T, S>, DeviceError> {
        match &self.0 {
            Memory::Host(memory) => Ok(memory.view().to_dense()),
            Memory::Gpu(memory) => memory.to_host(),
        }
    }

    /// Copies the tensor to another device, or within its own.
    ///
    /// ```
    /// use tensor::{Device, tensor};
    ///
    /// let x = tensor![1, 2].to_device(Device::cpu())?;
    /// assert_eq!(x.to_device(x.device())?.to_host()?, tensor![1, 2]);
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    pub fn to_device(&self, device: Device) -> Result<Self, DeviceError> {
        match &self.0 {
            Memory::Host(memory) => memory.view().to_device(device),
            Memory::Gpu(memory) if memory.device() == device => {
                Ok(Self(Memory::Gpu(memory.duplicate()?)))
            }
            Memory::Gpu(memory) => memory.to_host()?.to_device(device),
        }
    }

    /// Overwrites the cells with those of a tensor on the host or on any device. Run-time lengths
    /// that differ are an error with both shapes.
    ///
    /// ```
    /// use tensor::{Device, tensor};
    ///
    /// let mut x = tensor![1, 2].to_device(Device::cpu())?;
    /// x.copy_from(&tensor![3, 4])?;
    /// assert_eq!(x.to_host()?, tensor![3, 4]);
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    ///
    /// Static lengths that differ do not compile:
    ///
    /// ```compile_fail,E0277
    /// use tensor::{Device, tensor};
    ///
    /// let mut x = tensor![1, 2].to_device(Device::cpu())?;
    /// x.copy_from(&tensor![3, 4, 5])?;
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    pub fn copy_from(&mut self, source: &impl CopySource<T, S>) -> Result<(), DeviceError> {
        source.copy_to(self)
    }

    /// Exports the tensor with no copy. No work is pending on it, so any stream may use it at once.
    /// `try_from` imports.
    ///
    /// ```
    /// use tensor::{Device, DeviceTensor, prelude::*};
    ///
    /// let managed = tensor![1, 2].to_device(Device::cpu())?.into_dlpack();
    /// let x = DeviceTensor::<i32, Shape![_]>::try_from(managed)?;
    /// assert_eq!(x.to_host()?.as_slice(), [1, 2]);
    /// # Ok::<(), tensor::DeviceError>(())
    /// ```
    #[must_use]
    pub fn into_dlpack(self) -> Managed {
        match self.0 {
            Memory::Host(memory) => memory.into_dlpack(),
            Memory::Gpu(memory) => memory.into_dlpack(),
        }
    }

    fn check_source(&self, shape: S) -> Result<(), DeviceError> {
        let (expected, found) = (self.sizes(), shape.sizes());
        if expected == found {
            return Ok(());
        }
        let expected = format!("a source of shape {expected:?}");
        Err(DeviceError::unexpected(expected, format!("{found:?}")))
    }
}

fn check_size<T: Scalar, S: Shape>(shape: S, device: Device) -> Result<(), DeviceError> {
    let sizes = shape.sizes();
    match shape::checked_count(sizes.as_ref()) {
        Some(count) if count <= Allocator::MAX_BYTES / size_of::<T>() => Ok(()),
        _ => Err(DeviceError::new(
            DeviceErrorKind::OutOfMemory,
            device,
            format!("a tensor of shape {sizes:?} is too large: its bytes must fit an isize"),
        )),
    }
}

/// Imports with no copy from the CPU or a CUDA GPU, where it first waits for the stream that
/// [`Device::dlpack_stream`] names. A strided tensor is copied on the CPU, and refused on a GPU.
impl<T: Scalar, S: Shape> TryFrom<Managed> for DeviceTensor<T, S> {
    type Error = DeviceError;

    fn try_from(managed: Managed) -> Result<Self, DeviceError> {
        match managed.device().device_type {
            _ if managed.device().is_host() => {
                let tensor = Tensor::<T, S, Shared, Strided>::try_from(managed);
                let tensor = tensor.map_err(DeviceError::mismatch)?;
                Ok(Self(Memory::Host(HostMemory::import(tensor))))
            }
            DLDevice::CUDA => Ok(Self(Memory::Gpu(GpuMemory::import(managed)?))),
            _ => Err(DeviceError::unknown_device(managed.device())),
        }
    }
}

/// Shows the type, shape and device, and reads no cell.
impl<T: Scalar, S: Shape> fmt::Debug for DeviceTensor<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sizes, device) = (self.sizes(), self.device());
        write!(f, "DeviceTensor({} {sizes:?} on {device})", T::TYPE)
    }
}

/// What [`DeviceTensor::copy_from`] reads: a [`Tensor`] or a [`DeviceTensor`]. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "cannot copy `{Self}` to a device tensor of `{T}` with the shape `{S}`",
    label = "the element types and the shapes must be equal"
)]
pub trait CopySource<T: Scalar, S: Shape>: CopyTo<T, S> {}

pub trait CopyTo<T: Scalar, S: Shape> {
    fn copy_to(&self, target: &mut DeviceTensor<T, S>) -> Result<(), DeviceError>;
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, S: Shape, B: Storage, L: Layout> CopySource<T, S> for Tensor<T, S, B, L> {}
#[diagnostic::do_not_recommend]
impl<T: Scalar, S: Shape> CopySource<T, S> for DeviceTensor<T, S> {}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> CopyTo<T, S> for Tensor<T, S, B, L> {
    fn copy_to(&self, target: &mut DeviceTensor<T, S>) -> Result<(), DeviceError> {
        target.check_source(self.shape())?;
        let source = self.view();
        match &mut target.0 {
            Memory::Host(memory) => memory.make_mut().assign(source),
            Memory::Gpu(memory) => memory.upload(source)?,
        }
        Ok(())
    }
}

impl<T: Scalar, S: Shape> CopyTo<T, S> for DeviceTensor<T, S> {
    fn copy_to(&self, target: &mut Self) -> Result<(), DeviceError> {
        target.check_source(self.shape())?;
        match (&self.0, &mut target.0) {
            (Memory::Host(from), _) => from.view().copy_to(target),
            (Memory::Gpu(from), Memory::Gpu(to)) if from.device() == to.device() => to.assign(from),
            (Memory::Gpu(from), _) => from.to_host()?.copy_to(target),
        }
    }
}

impl<T: Scalar, S: Shape> Lend for &DeviceTensor<T, S> {
    fn lend(&mut self) -> Result<Lease<'_>, Failure> {
        match &self.0 {
            Memory::Host(memory) => Ok(Lease::reading(memory.view())),
            Memory::Gpu(memory) => Ok(memory.lend()?),
        }
    }
}

impl<T: Scalar, S: Shape> Lend for &mut DeviceTensor<T, S> {
    fn lend(&mut self) -> Result<Lease<'_>, Failure> {
        match &mut self.0 {
            Memory::Host(memory) => Ok(Lease::writing(memory.make_mut())),
            Memory::Gpu(memory) => Ok(memory.lend_mut()?),
        }
    }
}
