//! The GPU under test.

use std::process::Command;
use std::sync::Once;
use tensor::Device;

/// Once the stand-in is loaded under the driver's name, a search for that name finds it.
pub fn device() -> Device {
    static STAND_IN: Once = Once::new();
    if std::env::var_os("TENSOR_REAL_GPU").is_none() {
        STAND_IN.call_once(|| {
            let folder = tempfile::tempdir().unwrap();
            let library = folder.path().join("libcuda.so");
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/cuda_driver.rs");
            let mut rustc = Command::new("rustc");
            rustc.args([
                "--edition=2024",
                "--crate-type=cdylib",
                "-Dwarnings",
                source,
            ]);
            rustc.args(["-Clink-arg=-Wl,-soname,libcuda.so", "-o"]);
            assert!(rustc.arg(&library).status().unwrap().success());
            // SAFETY: it runs nothing as it loads.
            std::mem::forget(unsafe { libloading::Library::new(library) }.unwrap());
        });
    }
    Device::cuda(0)
}
