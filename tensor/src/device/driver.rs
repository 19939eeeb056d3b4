//! The calls into the CUDA driver.
//!
//! All work goes on the legacy default stream of the GPU's primary context, which PyTorch, JAX and
//! TVM share, and is finished when its function returns. So no consumer's stream has to wait for us.
#![allow(unsafe_code)]

use super::libcuda::{Context, Driver, Status};
use super::{Device, DeviceError, DeviceErrorKind};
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
        // SAFETY: the context is alive.
        let pushed = unsafe { (self.driver.push_context)(self.context) };
        pushed.and_then(|| {
            let result = work();
            // SAFETY: it undoes the push above.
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

    /// Starts `work` on some bytes, and waits for it.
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

    /// The address of new memory, which is null for no bytes, and its owner.
    pub(super) fn allocate(self, bytes: usize) -> Result<(u64, Allocation), DeviceError> {
        let mut address = 0;
        if bytes > 0 {
            // SAFETY: it writes only `address`.
            let result = self.enter(|| unsafe { (self.driver.allocate)(&mut address, bytes) });
            self.check(result, "allocate", bytes)?;
        }
        Ok((
            address,
            Allocation {
                gpu: self,
                address,
                bytes,
            },
        ))
    }

    /// # Safety
    ///
    /// The caller may write `bytes` bytes of this GPU at `to`.
    pub(super) unsafe fn zero(self, to: u64, bytes: usize) -> Result<(), DeviceError> {
        // SAFETY: the caller's promise.
        self.run("zero", bytes, || unsafe {
            (self.driver.set_bytes)(to, 0, bytes)
        })
    }

    /// # Safety
    ///
    /// The caller may write as many values of this GPU at `to`, and `T` has no padding.
    pub(super) unsafe fn upload<T>(self, to: u64, from: &[T]) -> Result<(), DeviceError> {
        let (from, bytes) = (from.as_ptr().cast(), size_of_val(from));
        // SAFETY: the caller's promise.
        let work = || unsafe { (self.driver.upload)(to, from, bytes) };
        self.run("upload", bytes, work)
    }

    /// # Safety
    ///
    /// This GPU has as many values at `from`, and any bytes make a valid `T`.
    pub(super) unsafe fn download<T>(self, to: &mut [T], from: u64) -> Result<(), DeviceError> {
        let (bytes, to) = (size_of_val(to), to.as_mut_ptr().cast());
        // SAFETY: the caller's promise.
        let work = || unsafe { (self.driver.download)(to, from, bytes) };
        self.run("download", bytes, work)
    }

    /// # Safety
    ///
    /// Both ranges are on this GPU and do not overlap, and the caller may write the first.
    pub(super) unsafe fn copy(self, to: u64, from: u64, bytes: usize) -> Result<(), DeviceError> {
        // SAFETY: the caller's promise.
        let work = || unsafe { (self.driver.copy)(to, from, bytes) };
        self.run("copy", bytes, work)
    }
}

/// Frees GPU memory when it is dropped, on any thread.
pub(super) struct Allocation {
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
