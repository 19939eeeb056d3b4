//! The functions of the CUDA driver, found at run time.
//!
//! cudarc is passed over: its build script refuses some toolkits, it reads a status as an enum that
//! newer drivers outgrow, and it prefers the toolkit's stub to the real driver.
#![allow(unsafe_code)]

use libloading::Library;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;
use std::sync::OnceLock;

/// The name that the driver installs. `libcuda.so` may be the toolkit's stub, which only links.
const LIBRARY: &str = if cfg!(windows) {
    "nvcuda.dll"
} else {
    "libcuda.so.1"
};

/// A `CUresult`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
#[repr(transparent)]
pub(super) struct Status(c_uint);

impl Status {
    pub(super) const SUCCESS: Self = Self(0);
    pub(super) const OUT_OF_MEMORY: Self = Self(2);
    /// The process is ending, and the driver has let go of everything.
    pub(super) const DEINITIALIZED: Self = Self(4);
    pub(super) const NO_DEVICE: Self = Self(100);

    /// `next`, if this is a success.
    pub(super) fn and_then(self, next: impl FnOnce() -> Self) -> Self {
        if self == Self::SUCCESS { next() } else { self }
    }
}

pub(super) type Context = *mut c_void;

macro_rules! functions {
    ($($field:ident = $symbol:literal($($parameter:ty),*);)*) => {
        pub(super) struct Driver {
            $(pub(super) $field: unsafe extern "system" fn($($parameter),*) -> Status,)*
            _library: Library,
        }

        impl Driver {
            fn find_functions(library: Library) -> Result<Self, &'static str> {
                Ok(Self {
                    // SAFETY: the types are those of `cuda.h`, and the library stays loaded.
                    $($field: *unsafe { library.get($symbol) }.map_err(|_| $symbol)?,)*
                    _library: library,
                })
            }
        }
    };
}

functions! {
    init = "cuInit"(c_uint);
    error_name = "cuGetErrorName"(Status, *mut *const c_char);
    device_count = "cuDeviceGetCount"(*mut c_int);
    device = "cuDeviceGet"(*mut c_int, c_int);
    retain_primary_context = "cuDevicePrimaryCtxRetain"(*mut Context, c_int);
    push_context = "cuCtxPushCurrent_v2"(Context);
    pop_context = "cuCtxPopCurrent_v2"(*mut Context);
    synchronize_context = "cuCtxSynchronize"();
    synchronize_stream = "cuStreamSynchronize"(*mut c_void);
    allocate = "cuMemAlloc_v2"(*mut u64, usize);
    free = "cuMemFree_v2"(u64);
    set_bytes = "cuMemsetD8_v2"(u64, u8, usize);
    upload = "cuMemcpyHtoD_v2"(u64, *const c_void, usize);
    download = "cuMemcpyDtoH_v2"(*mut c_void, u64, usize);
    copy = "cuMemcpyDtoD_v2"(u64, u64, usize);
}

impl Driver {
    /// Loads the driver once. A failure is not kept.
    pub(super) fn get() -> Result<&'static Self, String> {
        static DRIVER: OnceLock<Driver> = OnceLock::new();
        if let Some(driver) = DRIVER.get() {
            return Ok(driver);
        }
        // SAFETY: the system's driver is trusted, as its C library is.
        let library = unsafe { Library::new(LIBRARY) }
            .map_err(|_| format!("no NVIDIA driver was found: `{LIBRARY}` does not load"))?;
        let driver = Self::find_functions(library)
            .map_err(|name| format!("the NVIDIA driver has no function `{name}`"))?;
        Ok(DRIVER.get_or_init(|| driver))
    }

    /// The driver's name for `status`, if it has one, and the number.
    pub(super) fn describe(&self, status: Status) -> String {
        let mut name = ptr::null();
        // SAFETY: the driver writes only `name`, which is then null or a static string.
        unsafe {
            if (self.error_name)(status, &mut name) != Status::SUCCESS || name.is_null() {
                return format!("CUDA error {}", status.0);
            }
            format!("{} ({})", CStr::from_ptr(name).to_string_lossy(), status.0)
        }
    }
}
