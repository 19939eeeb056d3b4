//! A stand-in for a tvm-ffi with another binary interface.

#[unsafe(no_mangle)]
extern "C" fn TVMFFIGetVersion(version: &mut [u32; 3]) {
    *version = [0, 2, 5];
}
