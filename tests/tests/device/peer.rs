//! The driver, as another library in the process would call it.
#![allow(non_snake_case)]

use std::ffi::c_void;

type Handle = *mut c_void;

macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $type:ty),*);)*) => {$(
        /// # Safety
        /// As `cuda.h` says.
        pub unsafe fn $name($($parameter: $type),*) -> Result<(), u32> {
            type Function = unsafe extern "C" fn($($type),*) -> u32;
            // SAFETY: the driver is trusted, and the caller answers for the arguments.
            let status = unsafe {
                let library = libloading::Library::new("libcuda.so.1").unwrap();
                library.get::<Function>(stringify!($name)).unwrap()($($parameter),*)
            };
            if status == 0 { Ok(()) } else { Err(status) }
        }
    )*};
}

functions! {
    fn cuDeviceGetCount(count: &mut i32);
    fn cuDevicePrimaryCtxRetain(context: &mut Handle, device: i32);
    fn cuCtxGetCurrent(context: &mut Handle);
    fn cuCtxPushCurrent_v2(context: Handle);
    fn cuCtxPopCurrent_v2(context: &mut Handle);
    fn cuStreamCreate(stream: &mut Handle, flags: u32);
    fn cuStreamSynchronize(stream: Handle);
    fn cuMemGetInfo_v2(free: &mut usize, total: &mut usize);
    fn cuMemAlloc_v2(address: &mut u64, len: usize);
    fn cuMemsetD8_v2(to: u64, byte: u8, len: usize);
    fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: u64, len: usize, stream: Handle);
}
