//! Copies between devices, of tensors whose type and shape are known only at run time.

use super::driver::Gpu;
use super::gpu_memory::gpu_of;
use super::{Device, DeviceError, Kind};
use crate::data::DataError;
use crate::dlpack::{Failure, Managed, sys::DLDevice};
use crate::storage::Buffer;

/// A writable dense copy of `source` on `device`.
pub(crate) fn transfer(source: &Managed, device: Device) -> Result<Managed, Failure> {
    let on_host = if source.device().is_host() {
        source.to_dense()?
    } else {
        let gpu = finished_gpu_of(source)?;
        if device == Device::cuda(gpu.index()) {
            let mut copy = gpu.allocate(source.scalar_type(), source.sizes())?;
            gpu.copy(&mut copy, source)?;
            return Ok(copy.marked_as_copy());
        }
        download(gpu, source)?
    };
    let Kind::Cuda(index) = device.0 else {
        return Ok(on_host);
    };
    let gpu = Gpu::open(index)?;
    let mut copy = gpu.allocate(source.scalar_type(), source.sizes())?;
    gpu.upload(&mut copy, on_host.into_cells()?.bytes())?;
    Ok(copy.marked_as_copy())
}

/// The GPU that holds `cells`, once the work on them is done. They must be dense.
fn finished_gpu_of(cells: &Managed) -> Result<Gpu, Failure> {
    if !cells.descriptor().is_dense() {
        let found = format!("the strides {:?}", cells.strides());
        return Err(DataError::unsupported("row-major cells", found).into());
    }
    if cells.device().device_type != DLDevice::CUDA {
        return Err(DeviceError::unknown_device(cells.device()).into());
    }
    let gpu = gpu_of(cells)?;
    gpu.wait()?;
    Ok(gpu)
}

fn download(gpu: Gpu, source: &Managed) -> Result<Managed, Failure> {
    let like = source.descriptor();
    let mut bytes = Buffer::zeroed(like.len() * like.scalar.size()).map_err(DataError::from)?;
    gpu.download(&mut bytes, source)?;
    Ok(Managed::from_bytes(like, bytes).map_err(DataError::from)?)
}
