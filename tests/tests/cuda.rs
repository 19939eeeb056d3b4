//! Device tensors on CUDA: on a stand-in driver, or on the real one if `TENSOR_REAL_GPU` is set.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

#[path = "device/peer.rs"]
mod cu;
#[path = "device/gpu.rs"]
mod gpu;
#[path = "device/suite.rs"]
mod suite;

use gpu::device;
use std::ptr;
use tensor::dlpack::{Managed, sys::*};
use tensor::{Device, DeviceErrorKind, DeviceTensor, prelude::*};
use tests::{build_library, run_in_child};

/// Uses the driver as another library would.
fn as_peer<R>(work: impl FnOnce() -> R) -> R {
    // This loads the driver, and starts it.
    tensor![0].to_device(device()).unwrap();
    let mut context = ptr::null_mut();
    // SAFETY: the context is retained before it is used.
    unsafe {
        cu::cuDevicePrimaryCtxRetain(&mut context, 0).unwrap();
        cu::cuCtxPushCurrent_v2(context).unwrap();
        let result = work();
        cu::cuCtxPopCurrent_v2(&mut context).unwrap();
        result
    }
}

/// Reads on a stream that does not wait for the default one.
fn read_on_another_stream(address: u64) -> [u8; 4] {
    let (mut stream, mut bytes) = (ptr::null_mut(), [0u8; 4]);
    const NON_BLOCKING: u32 = 1;
    // SAFETY: the driver checks the address, and `bytes` outlives the copy.
    as_peer(|| unsafe {
        cu::cuStreamCreate(&mut stream, NON_BLOCKING).unwrap();
        cu::cuMemcpyDtoHAsync_v2(bytes.as_mut_ptr(), address, 4, stream).unwrap();
        cu::cuStreamSynchronize(stream).unwrap();
    });
    bytes
}

/// A peer's four cells of type `T`, whose bytes are still being set to `byte`, and their address.
fn foreign<T: Scalar>(byte: u8, change: impl FnOnce(&mut DLTensor)) -> (Managed, u64) {
    let mut address = 0;
    // SAFETY: it fills the memory that it allocates.
    as_peer(|| unsafe {
        cu::cuMemAlloc_v2(&mut address, 256).unwrap();
        cu::cuMemsetD8_v2(address, byte, 256).unwrap();
    });
    let mut dl_tensor = DLTensor {
        data: ptr::without_provenance_mut(address as usize),
        device: DLDevice {
            device_type: DLDevice::CUDA,
            device_id: 0,
        },
        ndim: 1,
        dtype: T::TYPE.into(),
        shape: ptr::from_ref(&4i64).cast_mut(),
        strides: ptr::null_mut(),
        byte_offset: 0,
    };
    change(&mut dl_tensor);
    unsafe extern "C" fn deleter(raw: *mut DLManagedTensor) {
        // SAFETY: it is the box made below.
        drop(unsafe { Box::from_raw(raw) });
    }
    let raw = DLManagedTensor {
        dl_tensor,
        manager_ctx: ptr::null_mut(),
        deleter: Some(deleter),
    };
    let raw = Box::into_raw(Box::new(raw));
    // SAFETY: the memory is never freed, and nobody else writes it.
    (unsafe { Managed::from_raw_legacy(raw) }.unwrap(), address)
}

#[test]
fn an_export_is_ready_on_any_stream() {
    let export = |x: DeviceTensor<u8, Shape![4]>| {
        let managed = x.into_dlpack();
        assert_eq!(managed.device().to_string(), "CUDA device 0");
        read_on_another_stream(managed.data().addr() as u64)
    };
    assert_eq!(export(DeviceTensor::zeros(device()).unwrap()), [0; 4]);
    let x = tensor![1, 2, 3, 4].to_device(device()).unwrap();
    assert_eq!(export(x.to_device(device()).unwrap()), [1, 2, 3, 4]);
    assert_eq!(
        export(foreign::<u8>(7, |_| ()).0.try_into().unwrap()),
        [7; 4]
    );
}

#[test]
fn a_write_never_reaches_the_producer() {
    let (managed, address) = foreign::<u8>(7, |_| ());
    let mut x = DeviceTensor::<u8, Shape![4]>::try_from(managed).unwrap();
    x.copy_from(&tensor![1, 2, 3, 4]).unwrap();
    assert_eq!(x.to_host().unwrap(), tensor![1, 2, 3, 4]);
    assert_eq!(read_on_another_stream(address), [7; 4]);
}

#[test]
fn an_import_honours_its_offset() {
    let (managed, address) = foreign::<u8>(7, |tensor| tensor.byte_offset = 8);
    // SAFETY: it is within the allocation, and ordered before the import.
    as_peer(|| unsafe { cu::cuMemsetD8_v2(address + 10, 9, 1) }).unwrap();
    let x = DeviceTensor::<u8, Shape![4]>::try_from(managed).unwrap();
    assert_eq!(x.to_host().unwrap(), tensor![7, 7, 9, 7]);
}

#[test]
fn foreign_bools_are_decoded() {
    let x = DeviceTensor::<bool, Shape![4]>::try_from(foreign::<bool>(2, |_| ()).0).unwrap();
    assert_eq!(x.to_host().unwrap().astype::<u8>(), tensor![1, 1, 1, 1]);
}

#[test]
fn imports_that_cannot_be_used_are_refused() {
    let refuse = |change: fn(&mut DLTensor), expected: &str| {
        let import = DeviceTensor::<f32, Shape![4]>::try_from(foreign::<f32>(0, change).0);
        let message = import.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    };
    refuse(
        |x| x.strides = ptr::from_ref(&2i64).cast_mut(),
        "found [4]f32 with strides [2]",
    );
    refuse(|x| x.byte_offset = 2, "found the misaligned address");
    refuse(|x| x.device.device_id = -1, "found CUDA device -1");
    refuse(|x| x.device.device_id = 999, "cuda:999: no such GPU");
    refuse(
        |x| x.device.device_type = 8,
        "found memory on device 0 of type 8",
    );
}

#[test]
fn the_host_cannot_import_gpu_memory() {
    let managed = tensor![1u8].to_device(device()).unwrap().into_dlpack();
    let error = Tensor::<u8, Shape![1]>::try_from(managed).unwrap_err();
    assert_eq!(error.found(), Some("memory on CUDA device 0"));
}

#[test]
fn a_tensor_moves_to_the_last_gpu() {
    let x = tensor![1, 2].to_device(device()).unwrap();
    let mut count = 0;
    // SAFETY: it writes only `count`.
    unsafe { cu::cuDeviceGetCount(&mut count) }.unwrap();
    let last = Device::cuda(count as usize - 1);
    let mut y = x.to_device(last).unwrap();
    assert_eq!((y.device(), y.to_host().unwrap()), (last, tensor![1, 2]));
    y.copy_from(&tensor![3, 4].to_device(device()).unwrap())
        .unwrap();
    assert_eq!(y.to_host().unwrap(), tensor![3, 4]);
    let error = x.to_device(Device::cuda(count as usize)).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("cuda:{count}: no such GPU: the driver counts {count}")
    );
}

#[test]
fn a_full_gpu_is_an_error() {
    let error = DeviceTensor::<u8, _>::zeros_shaped(shape![_ = 1 << 50], device()).unwrap_err();
    assert_eq!(error.kind(), DeviceErrorKind::OutOfMemory);
    assert_eq!(
        error.to_string(),
        "cuda:0: cannot allocate 1125899906842624 bytes: CUDA_ERROR_OUT_OF_MEMORY (2)"
    );
}

#[test]
fn any_thread_frees_the_memory_and_keeps_its_context() {
    const BYTES: usize = 32 << 20;
    let (mut free, mut total) = (0, 0);
    // SAFETY: it writes only `free` and `total`.
    as_peer(|| unsafe { cu::cuMemGetInfo_v2(&mut free, &mut total) }).unwrap();
    // Together they are more than the GPU holds.
    for _ in 0..total / BYTES + 2 {
        let x = DeviceTensor::<u8, Shape![BYTES]>::zeros(device()).unwrap();
        let thread = std::thread::spawn(|| {
            drop(x.into_dlpack());
            let mut context = ptr::null_mut();
            // SAFETY: it writes only `context`.
            unsafe { cu::cuCtxGetCurrent(&mut context) }.unwrap();
            assert!(context.is_null());
        });
        thread.join().unwrap();
    }
}

/// A process loads one driver, so each case runs this test again in a child.
#[test]
fn no_driver_and_no_gpu_are_errors() {
    const NAME: &str = "no_driver_and_no_gpu_are_errors";
    let Ok(case) = std::env::var(NAME) else {
        for case in ["system", "hidden"] {
            run_in_child(NAME, case, |child| child.env("CUDA_VISIBLE_DEVICES", ""));
        }
        return;
    };
    let gpu = if case == "hidden" {
        device()
    } else {
        Device::cuda(0)
    };
    let error = tensor![1].to_device(gpu).unwrap_err();
    assert_eq!(error.kind(), DeviceErrorKind::Unavailable);
    // SAFETY: the system's driver is trusted.
    let expected = match unsafe { libloading::Library::new("libcuda.so.1") } {
        Ok(_) => "cuda:0: the NVIDIA driver found no GPU",
        Err(_) => "cuda:0: no NVIDIA driver was found: `libcuda.so.1` does not load",
    };
    assert_eq!(error.to_string(), expected);
}

/// The child has the stand-in on its library path, behind a folder like the toolkit's `stubs`.
#[test]
fn a_stub_is_passed_over_and_any_failure_is_reported() {
    const NAME: &str = "a_stub_is_passed_over_and_any_failure_is_reported";
    if std::env::var_os(NAME).is_some() {
        let zeros = |len| DeviceTensor::<u8, _>::zeros_shaped(shape![_ = len], Device::cuda(0));
        let error = zeros(1200).unwrap_err();
        assert_eq!(error.kind(), DeviceErrorKind::Driver);
        assert_eq!(
            error.to_string(),
            "cuda:0: cannot allocate 1200 bytes: CUDA error 1200"
        );
        return drop(zeros(700).unwrap());
    }
    if std::env::var_os("TENSOR_REAL_GPU").is_some() {
        return;
    }
    let [stubs, driver] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    // Any library that is no driver serves as the stub.
    build_library("tvm_ffi_version.rs", &stubs.path().join("libcuda.so"));
    build_library("cuda_driver.rs", &driver.path().join("libcuda.so.1"));
    let path = std::env::join_paths([stubs.path(), driver.path()]).unwrap();
    let output = run_in_child(NAME, "1", |child| child.env("LD_LIBRARY_PATH", path));
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "warning: cuda:0: cannot free 700 bytes: CUDA error 700\n"
    );
}
