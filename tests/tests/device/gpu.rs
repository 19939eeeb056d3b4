//! The GPU under test.

use std::sync::Once;
use tensor::Device;

/// Once the stand-in is loaded under the driver's name, a search for that name finds it.
pub fn device() -> Device {
    static STAND_IN: Once = Once::new();
    if std::env::var_os("TENSOR_REAL_GPU").is_none() {
        STAND_IN.call_once(|| {
            let folder = tempfile::tempdir().unwrap();
            let library = folder.path().join("libcuda.so.1");
            tests::build_library("cuda_driver.rs", &library);
            // SAFETY: it runs nothing as it loads.
            std::mem::forget(unsafe { libloading::Library::new(library) }.unwrap());
        });
    }
    Device::cuda(0)
}
