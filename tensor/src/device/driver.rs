//! Safe calls into the CUDA driver. Each copy checks its operands, and panics if they do not fit.
//!
//! All work goes on the legacy default stream of the GPU's primary context, which PyTorch, JAX and
//! TVM share, and is finished when its function returns. So no consumer's stream has to wait for us.
#![allow(unsafe_code)]

use super::libcuda::{Context, Driver, Status};
use super::{Device, DeviceError, DeviceErrorKind};
use crate::dlpack::{Descriptor, Managed, sys::DLDevice};
use crate::scalar::{Scalar, ScalarType};
use crate::shape;
use crate::storage::{Foreign, Owners};
use std::io::{Write, stderr};
use std::ptr;
use std::sync::{Mutex, PoisonError};

/// An open GPU. Its context is never released.
#[derive(Clone, Copy)]
pub(super) struct Gpu {
    index: usize,
    driver: &'static Driver,
    context: Context,
}

// SAFETY: the driver lets any number of threads use a context.
unsafe impl Send for Gpu {}
// SAFETY: as for `Send`.
unsafe impl Sync for Gpu {}

impl Gpu {
    pub(super) fn open(index: usize) -> Result<Self, DeviceError> {
        static OPEN: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(gpu) = open.iter().find(|gpu| gpu.index == index) {
            return Ok(*gpu);
        }
        let (driver, context) = primary_context(index).map_err(|problem| {
            DeviceError::new(DeviceErrorKind::Unavailable, Device::cuda(index), problem)
        })?;
        let gpu = Self {
            index,
            driver,
            context,
        };
        open.push(gpu);
        Ok(gpu)
    }

    pub(super) fn index(self) -> usize {
        self.index
    }

    /// Runs `work` in this GPU's context, and leaves the thread in the context that it had.
    fn enter(self, work: impl FnOnce() -> Status) -> Status {
        // SAFETY: the context is never released.
        let pushed = unsafe { (self.driver.push_context)(self.context) };
        pushed.and_then(|| {
            let result = work();
            // SAFETY: the push above left our context on top of the stack.
            let popped = unsafe { (self.driver.pop_context)(&mut ptr::null_mut()) };
            result.and_then(|| popped)
        })
    }

    fn check(self, result: Status, action: &str, bytes: usize) -> Result<(), DeviceError> {
        let kind = match result {
            Status::SUCCESS => return Ok(()),
            Status::OUT_OF_MEMORY => DeviceErrorKind::OutOfMemory,
            _ => DeviceErrorKind::Driver,
        };
        let result = self.driver.describe(result);
        let problem = match bytes {
            0 => format!("cannot {action}: {result}"),
            _ => format!("cannot {action} {bytes} bytes: {result}"),
        };
        Err(DeviceError::new(kind, Device::cuda(self.index), problem))
    }

    /// Starts `work` on some bytes, and waits until the GPU has finished.
    fn run(
        self,
        action: &str,
        bytes: usize,
        work: impl FnOnce() -> Status,
    ) -> Result<(), DeviceError> {
        if bytes == 0 {
            return Ok(());
        }
        self.check(
            self.enter(|| work().and_then(|| self.finish_stream())),
            action,
            bytes,
        )
    }

    fn finish_stream(self) -> Status {
        // SAFETY: null names the legacy default stream.
        unsafe { (self.driver.synchronize_stream)(ptr::null_mut()) }
    }

    /// Waits for all that is on the legacy default stream.
    pub(super) fn wait(self) -> Result<(), DeviceError> {
        self.check(
            self.enter(|| self.finish_stream()),
            "finish the pending work",
            0,
        )
    }

    fn device(self) -> DLDevice {
        DLDevice {
            device_type: DLDevice::CUDA,
            device_id: self.index as i32,
        }
    }

    /// New dense cells, with any contents. Their bytes must fit an `isize`.
    pub(super) fn allocate(
        self,
        scalar: ScalarType,
        sizes: &[usize],
    ) -> Result<Managed, DeviceError> {
        let bytes = shape::count(sizes).saturating_mul(scalar.size());
        assert!(
            bytes == 0 || shape::checked_count(sizes).is_some() && isize::try_from(bytes).is_ok()
        );
        let mut address = 0;
        if bytes > 0 {
            // SAFETY: the driver writes only `address`.
            let result = self.enter(|| unsafe { (self.driver.allocate)(&mut address, bytes) });
            self.check(result, "allocate", bytes)?;
        }
        let owner = Allocation {
            gpu: self,
            address,
            bytes,
        };
        let data = ptr::without_provenance_mut(address as usize);
        let descriptor = Descriptor {
            device: self.device(),
            ..Descriptor::dense(data, scalar, sizes.into())
        };
        // SAFETY: the descriptor is that of new memory, which `owner` alone reaches and frees.
        Ok(unsafe {
            Managed::from_parts(
                descriptor,
                Owners::foreign(Foreign::exclusive(owner)),
                false,
            )
        })
    }

    /// The address and the number of the bytes of `cells`, which must be dense and on this GPU.
    fn readable(self, cells: &Managed) -> (u64, usize) {
        let cells = cells.descriptor();
        assert!(cells.device == self.device() && cells.is_dense());
        (cells.address(), cells.len() * cells.scalar.size())
    }

    /// As [`readable`](Self::readable), for cells that nothing else may reach.
    fn writable(self, cells: &mut Managed) -> (u64, usize) {
        assert!(cells.is_writable());
        self.readable(cells)
    }

    pub(super) fn zero(self, cells: &mut Managed) -> Result<(), DeviceError> {
        let (to, bytes) = self.writable(cells);
        // SAFETY: these are writable bytes of this GPU, which stay borrowed until the work is done.
        let work = || unsafe { (self.driver.set_bytes)(to, 0, bytes) };
        self.run("zero", bytes, work)
    }

    pub(super) fn upload<T: Scalar>(self, to: &mut Managed, from: &[T]) -> Result<(), DeviceError> {
        let (to, bytes) = self.writable(to);
        assert_eq!(bytes, size_of_val(from));
        // SAFETY: the target is writable and as long as the source, whose scalars have no padding.
        let work = || unsafe { (self.driver.upload)(to, from.as_ptr().cast(), bytes) };
        self.run("upload", bytes, work)
    }

    /// `T` must not be `bool`, since foreign code may have written any byte for `true`.
    pub(super) fn download<T: Scalar>(
        self,
        to: &mut [T],
        from: &Managed,
    ) -> Result<(), DeviceError> {
        let (from, bytes) = self.readable(from);
        assert!(bytes == size_of_val(to) && T::TYPE != ScalarType::Bool);
        // SAFETY: the source is as long as the target, and any bytes make a scalar that is no `bool`.
        let work = || unsafe { (self.driver.download)(to.as_mut_ptr().cast(), from, bytes) };
        self.run("download", bytes, work)
    }

    pub(super) fn copy(self, to: &mut Managed, from: &Managed) -> Result<(), DeviceError> {
        let ((to, bytes), (from, available)) = (self.writable(to), self.readable(from));
        assert_eq!(bytes, available);
        // SAFETY: both ranges are on this GPU and equally long. They do not overlap, since nothing
        // else reaches writable cells.
        let work = || unsafe { (self.driver.copy)(to, from, bytes) };
        self.run("copy", bytes, work)
    }
}

/// Frees GPU memory when it is dropped, on any thread.
struct Allocation {
    gpu: Gpu,
    address: u64,
    bytes: usize,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (gpu @ Gpu { driver, .. }, address) = (self.gpu, self.address);
        if address == 0 {
            return;
        }
        // A DLPack consumer may let go while a stream of its own still reads the memory.
        // SAFETY: the memory is ours, and its last user is gone.
        let free = || unsafe { (driver.synchronize_context)().and_then(|| (driver.free)(address)) };
        let status = gpu.enter(free);
        if status != Status::DEINITIALIZED
            && let Err(error) = gpu.check(status, "free", self.bytes)
        {
            // A closed standard error is no reason to panic in a drop.
            let _ = writeln!(stderr(), "warning: {error}");
        }
    }
}

fn primary_context(index: usize) -> Result<(&'static Driver, Context), String> {
    let driver = Driver::get()?;
    let check = |status| match status {
        Status::SUCCESS => Ok(()),
        Status::NO_DEVICE => Err("the NVIDIA driver found no GPU".to_owned()),
        failure => Err(format!(
            "the NVIDIA driver cannot start: {}",
            driver.describe(failure)
        )),
    };
    let (mut count, mut device, mut context) = (0, 0, ptr::null_mut());
    // SAFETY: each call writes only the variable that it is given.
    unsafe {
        check((driver.init)(0))?;
        check((driver.device_count)(&mut count))?;
        let ordinal = i32::try_from(index).ok().filter(|&ordinal| ordinal < count);
        let ordinal = ordinal.ok_or_else(|| format!("no such GPU: the driver counts {count}"))?;
        check((driver.device)(&mut device, ordinal))?;
        check((driver.retain_primary_context)(&mut context, device))?;
    }
    Ok((driver, context))
}
