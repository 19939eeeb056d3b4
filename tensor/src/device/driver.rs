//! The calls into the CUDA driver.
//!
//! All work goes on the legacy default stream of the GPU's primary context, which PyTorch, JAX and
//! TVM share, and is finished when its function returns. So no consumer's stream has to wait for us.
#![allow(unsafe_code)]

use super::{Device, DeviceError, DeviceErrorKind};
use cudarc::driver::sys::{self, CUresult};
use std::ptr;
use std::sync::{Mutex, PoisonError};

/// Every function used here. cudarc panics at one that is missing, so they are looked up first.
const FUNCTIONS: [&str; 14] = [
    "cuInit",
    "cuDeviceGetCount",
    "cuDeviceGet",
    "cuDevicePrimaryCtxRetain",
    "cuCtxPushCurrent_v2",
    "cuCtxPopCurrent_v2",
    "cuCtxSynchronize",
    "cuStreamSynchronize",
    "cuMemAlloc_v2",
    "cuMemFree_v2",
    "cuMemsetD8_v2",
    "cuMemcpyHtoD_v2",
    "cuMemcpyDtoH_v2",
    "cuMemcpyDtoD_v2",
];

/// An open GPU. Its context is never released.
#[derive(Clone, Copy)]
pub(super) struct Gpu {
    index: usize,
    context: sys::CUcontext,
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
        let context = primary_context(index).map_err(|problem| {
            DeviceError::new(DeviceErrorKind::Unavailable, Device::cuda(index), problem)
        })?;
        let gpu = Self { index, context };
        open.push(gpu);
        Ok(gpu)
    }

    pub(super) fn index(self) -> usize {
        self.index
    }

    /// Runs `work` in this GPU's context, and leaves the thread in the context that it had.
    fn enter(self, work: impl FnOnce() -> CUresult) -> CUresult {
        // SAFETY: the context is alive.
        let pushed = unsafe { sys::cuCtxPushCurrent_v2(self.context) };
        then(pushed, || {
            let result = work();
            // SAFETY: it undoes the push above.
            let popped = unsafe { sys::cuCtxPopCurrent_v2(&mut ptr::null_mut()) };
            then(result, || popped)
        })
    }

    fn check(self, result: CUresult, action: &str, bytes: usize) -> Result<(), DeviceError> {
        let kind = match result {
            CUresult::CUDA_SUCCESS => return Ok(()),
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => DeviceErrorKind::OutOfMemory,
            _ => DeviceErrorKind::Driver,
        };
        let problem = match bytes {
            0 => format!("cannot {action}: {result:?}"),
            _ => format!("cannot {action} {bytes} bytes: {result:?}"),
        };
        Err(DeviceError::new(kind, Device::cuda(self.index), problem))
    }

    /// Starts `work` on some bytes, and waits for it.
    fn run(
        self,
        action: &str,
        bytes: usize,
        work: impl FnOnce() -> CUresult,
    ) -> Result<(), DeviceError> {
        if bytes == 0 {
            return Ok(());
        }
        self.check(self.enter(|| then(work(), finish_stream)), action, bytes)
    }

    /// Waits for all that is on the legacy default stream.
    pub(super) fn wait(self) -> Result<(), DeviceError> {
        self.check(self.enter(finish_stream), "finish the pending work", 0)
    }

    /// The address of new memory, which is null for no bytes, and its owner.
    pub(super) fn allocate(self, bytes: usize) -> Result<(u64, Allocation), DeviceError> {
        let mut address = 0;
        if bytes > 0 {
            // SAFETY: it writes only `address`.
            let result = self.enter(|| unsafe { sys::cuMemAlloc_v2(&mut address, bytes) });
            self.check(result, "allocate", bytes)?;
        }
        Ok((address, Allocation { gpu: self, address }))
    }

    /// # Safety
    ///
    /// The caller may write `bytes` bytes of this GPU at `to`.
    pub(super) unsafe fn zero(self, to: u64, bytes: usize) -> Result<(), DeviceError> {
        // SAFETY: the caller's promise.
        self.run("zero", bytes, || unsafe {
            sys::cuMemsetD8_v2(to, 0, bytes)
        })
    }

    /// # Safety
    ///
    /// The caller may write as many values of this GPU at `to`, and `T` has no padding.
    pub(super) unsafe fn upload<T>(self, to: u64, from: &[T]) -> Result<(), DeviceError> {
        let (from, bytes) = (from.as_ptr().cast(), size_of_val(from));
        // SAFETY: the caller's promise.
        let work = || unsafe { sys::cuMemcpyHtoD_v2(to, from, bytes) };
        self.run("upload", bytes, work)
    }

    /// # Safety
    ///
    /// This GPU has as many values at `from`, and any bytes make a valid `T`.
    pub(super) unsafe fn download<T>(self, to: &mut [T], from: u64) -> Result<(), DeviceError> {
        let (bytes, to) = (size_of_val(to), to.as_mut_ptr().cast());
        // SAFETY: the caller's promise.
        let work = || unsafe { sys::cuMemcpyDtoH_v2(to, from, bytes) };
        self.run("download", bytes, work)
    }

    /// # Safety
    ///
    /// Both ranges are on this GPU and do not overlap, and the caller may write the first.
    pub(super) unsafe fn copy(self, to: u64, from: u64, bytes: usize) -> Result<(), DeviceError> {
        // SAFETY: the caller's promise.
        let work = || unsafe { sys::cuMemcpyDtoD_v2(to, from, bytes) };
        self.run("copy", bytes, work)
    }
}

/// Frees GPU memory when it is dropped, on any thread.
pub(super) struct Allocation {
    gpu: Gpu,
    address: u64,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if self.address != 0 {
            // A DLPack consumer may let go while a stream of its own still reads the memory. After
            // a failure here nothing can be done but to leak.
            // SAFETY: the memory is ours, and its last user is gone.
            let free =
                || unsafe { then(sys::cuCtxSynchronize(), || sys::cuMemFree_v2(self.address)) };
            let _ = self.gpu.enter(free);
        }
    }
}

fn then(first: CUresult, next: impl FnOnce() -> CUresult) -> CUresult {
    match first {
        CUresult::CUDA_SUCCESS => next(),
        failure => failure,
    }
}

fn finish_stream() -> CUresult {
    // SAFETY: null names the legacy default stream.
    unsafe { sys::cuStreamSynchronize(ptr::null_mut()) }
}

fn primary_context(index: usize) -> Result<sys::CUcontext, String> {
    // SAFETY: the system's driver is trusted, as its C library is.
    let library = unsafe { sys::is_culib_present().then(|| sys::culib()) };
    let library = library.ok_or("no NVIDIA driver was found: the library `cuda` does not load")?;
    for name in FUNCTIONS {
        // SAFETY: the symbol is not used.
        unsafe { library.get::<*const ()>(name.as_bytes()) }
            .map_err(|_| format!("the NVIDIA driver has no function `{name}`"))?;
    }
    let check = |result| match result {
        CUresult::CUDA_SUCCESS => Ok(()),
        CUresult::CUDA_ERROR_NO_DEVICE => Err("the NVIDIA driver found no GPU".to_owned()),
        failure => Err(format!("the NVIDIA driver cannot start: {failure:?}")),
    };
    let (mut count, mut device, mut context) = (0, 0, ptr::null_mut());
    // SAFETY: each call writes only the variable that it is given.
    unsafe {
        check(sys::cuInit(0))?;
        check(sys::cuDeviceGetCount(&mut count))?;
        let ordinal = i32::try_from(index).ok().filter(|&ordinal| ordinal < count);
        let ordinal = ordinal.ok_or_else(|| format!("no such GPU: the driver counts {count}"))?;
        check(sys::cuDeviceGet(&mut device, ordinal))?;
        check(sys::cuDevicePrimaryCtxRetain(&mut context, device))?;
    }
    Ok(context)
}
