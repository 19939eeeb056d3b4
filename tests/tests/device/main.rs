//! Device tensors on the CPU.

mod suite;

use tensor::{Device, DeviceErrorKind, DeviceTensor, prelude::*};

fn device() -> Device {
    Device::cpu()
}

#[test]
fn a_write_never_reaches_memory_that_is_shared() {
    let shared = tensor![1, 2].into_shared();
    let mut x = DeviceTensor::<i32, Shape![2]>::try_from(shared.clone().into_dlpack()).unwrap();
    x.copy_from(&tensor![3, 4]).unwrap();
    assert_eq!(x.to_host().unwrap(), tensor![3, 4]);
    assert_eq!(shared.as_slice(), [1, 2]);
}

#[test]
fn a_strided_import_is_made_dense() {
    let managed = tensor![[1, 2], [3, 4]].transpose().into_dlpack();
    let x = DeviceTensor::<i32, Shape![2, 2]>::try_from(managed).unwrap();
    assert_eq!(x.to_host().unwrap(), tensor![[1, 3], [2, 4]]);
}

#[test]
fn a_missing_gpu_is_an_error() {
    let error = tensor![1].to_device(Device::cuda(999)).unwrap_err();
    assert_eq!(error.kind(), DeviceErrorKind::Unavailable);
    if cfg!(not(feature = "cuda")) {
        assert!(error.to_string().ends_with("without its feature `cuda`"));
    }
}
