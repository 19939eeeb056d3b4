//! Kernels that the real TVM compiled, beside plain loops.
#![allow(unsafe_code)]

#[cfg(all(feature = "cuda", target_os = "linux"))]
#[path = "device/gpu.rs"]
mod gpu;

use std::path::PathBuf;
use std::sync::LazyLock;
use tensor::tvm::{self, Arguments, ErrorKind, Module};
use tensor::{Device, DeviceTensor, prelude::*};
use tests::run_in_child;

type Matrix = Tensor<f32, Shape![4, 16]>;

/// Python compiles the kernels in a process of its own.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = PathBuf::from(concat!(env!("CARGO_TARGET_TMPDIR"), "/tvm kernels.so"));
    let printed = tests::run_python(|python| python.arg("peers/tvm_kernels.py").arg(&library));
    for path in printed.lines() {
        // SAFETY: these are TVM's own libraries.
        unsafe { tvm::preload(path) }.unwrap();
    }
    library
});

fn module() -> Module {
    // SAFETY: TVM has just compiled it.
    unsafe { Module::load(&*LIBRARY) }.unwrap()
}

/// The module is dropped before the call, so the function has to keep it loaded.
fn call(name: &str, arguments: impl Arguments) -> Result<(), tvm::Error> {
    let function = module().function(name)?;
    // SAFETY: each kernel writes only its last argument, which every test passes as mutable.
    unsafe { function.call(arguments) }
}

fn matrix(scale: usize) -> Matrix {
    Tensor::from_fn(|[i, j]| (scale * (16 * i + j)) as f32)
}

#[test]
#[ignore = "needs TVM"]
fn a_plain_kernel_runs_with_no_python() {
    let mut out = Matrix::zeros();
    call("add", (&matrix(1), matrix(2).view(), &mut out)).unwrap();
    assert_eq!(out, matrix(3));
    if cfg!(target_os = "linux") {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        assert!(maps.contains("libtvm_runtime") && !maps.contains("libpython"));
    }
}

#[test]
#[ignore = "needs TVM"]
fn a_parallel_kernel_takes_scalars_and_any_length_from_many_threads() {
    let affine = &module().function("affine").unwrap();
    std::thread::scope(|scope| {
        for (len, negate) in [(0, false), (1, true), (100_003, false), (4097, true)] {
            scope.spawn(move || {
                let x = Tensor::from_fn_shaped(shape![_ = len], |[i]| i as f64);
                let mut out = Tensor::<f64, _>::zeros_shaped(x.shape());
                // SAFETY: it writes only `out`.
                unsafe { affine.call((&x, 0.5f32, -3i8, negate, &mut out)) }.unwrap();
                let sign = if negate { -1.0 } else { 1.0 };
                let expected: Vec<_> = (0..len).map(|i| sign * (i as f64 * 0.5 - 3.0)).collect();
                assert_eq!(out.to_vec(), expected);
            });
        }
    });
}

#[test]
#[ignore = "needs TVM"]
fn a_kernel_gets_its_scratch_buffer() {
    let x = Tensor::<i32, Shape![4096]>::arange();
    let mut out = Tensor::<i32, Shape![4096]>::zeros();
    call("reversed_squares", (&x, &mut out)).unwrap();
    assert!(out.to_vec().into_iter().eq((0..4096).rev().map(|i| i * i)));
}

#[test]
#[ignore = "needs TVM"]
fn strided_arguments_are_copied_both_ways() {
    let (a, one) = (matrix(1).t().to_dense(), Tensor::<f32, ()>::ones());
    let mut out = Tensor::<f32, Shape![16, 4]>::zeros();
    call(
        "add",
        (
            a.t(),
            one.broadcast_to(shape![4, 16]),
            out.view_mut().transpose(),
        ),
    )
    .unwrap();
    assert_eq!(
        out,
        Tensor::<f32, Shape![16, 4]>::from_fn(|[j, i]| (16 * i + j + 1) as f32)
    );
}

#[test]
#[ignore = "needs TVM"]
fn arguments_at_every_misalignment_are_copied_both_ways() {
    let input = Tensor::<f32, Shape![80]>::arange();
    for skip in 0..=16 {
        let (cells, mut output) = (skip..skip + 64, Tensor::<f32, Shape![80]>::full(-1.0));
        let a = View::<f32, Shape![4, 16]>::from_slice(&input.as_slice()[cells.clone()]).unwrap();
        let out = &mut output.as_mut_slice()[cells.clone()];
        call(
            "add",
            (
                a,
                a,
                ViewMut::<f32, Shape![4, 16]>::from_mut_slice(out).unwrap(),
            ),
        )
        .unwrap();
        let expected = |i| {
            if cells.contains(&i) {
                2.0 * i as f32
            } else {
                -1.0
            }
        };
        assert_eq!(output.to_vec(), (0..80).map(expected).collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs TVM"]
fn bools_can_be_written() {
    let mut out = tensor![true, false, true];
    call("positive", (&tensor![-1.0f32, 2.0, 3.0], &mut out)).unwrap();
    assert_eq!(out, tensor![false, true, true]);
}

#[test]
#[ignore = "needs TVM"]
fn device_tensors_are_arguments_and_shared_memory_is_not_written() {
    let a = matrix(1).to_device(Device::cpu()).unwrap();
    let shared = matrix(2).into_shared();
    let mut out =
        DeviceTensor::<f32, Shape![4, 16]>::try_from(shared.clone().into_dlpack()).unwrap();
    call("add", (&a, &shared, &mut out)).unwrap();
    assert_eq!(out.to_host().unwrap(), matrix(3));
    assert_eq!(shared, matrix(2));
}

#[test]
#[ignore = "needs TVM"]
fn what_a_kernel_refuses_is_an_error() {
    let (a, mut out) = (matrix(1), Matrix::zeros());
    let short = Tensor::<f32, Shape![3, 16]>::zeros();
    for (result, words) in [
        (call("add", ()), "Expected 3 arguments"),
        (
            call("add", (&a, a.astype::<f64>().view(), &mut out)),
            "float32",
        ),
        (call("add", (&a, &short, &mut out)), "shape[0]"),
        (call("add", (&a, &tensor![1.0f32], &mut out)), "ndim"),
        (call("add", (&a, 1.0, &mut out)), "#1"),
    ] {
        let error = result.unwrap_err();
        let text = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Raised);
        assert!(text.starts_with("add: ") && text.contains(words), "{text}");
    }
    let error = call("add", (&a, u64::MAX, &mut out)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "add: argument #1: expected an integer that fits an i64, found 18446744073709551615"
    );
    assert_eq!(out, Matrix::zeros());
}

#[test]
#[ignore = "needs TVM"]
fn a_missing_function_and_a_broken_file_are_errors() {
    let error = module().function("sub").unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("kernels.so: no function is called `sub`")
    );
    assert_eq!(
        module().function("add\0").unwrap_err().kind(),
        ErrorKind::NoFunction
    );
    let folder = tempfile::tempdir().unwrap();
    for name in ["text.so", "text"] {
        let path = folder.path().join(name);
        std::fs::write(&path, "not a library").unwrap();
        // SAFETY: it has no code to run.
        let error = unsafe { Module::load(&path) }.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Load);
        assert!(error.to_string().starts_with(path.to_str().unwrap()));
    }
}

#[test]
#[ignore = "needs TVM"]
#[cfg(all(feature = "cuda", target_os = "linux"))]
fn a_cpu_kernel_refuses_gpu_memory() {
    let a = matrix(1).to_device(gpu::device()).unwrap();
    let mut out = matrix(2).to_device(gpu::device()).unwrap();
    let text = call("add", (&a, &a, &mut out)).unwrap_err().to_string();
    assert!(text.contains("device_type"), "{text}");
    assert_eq!(out.to_host().unwrap(), matrix(2));
}

/// The other tests load TVM, so this one runs again in a child, with no library path.
#[test]
fn a_missing_runtime_is_an_error() {
    const NAME: &str = "a_missing_runtime_is_an_error";
    if std::env::var_os(NAME).is_none() {
        run_in_child(NAME, "1", |child| child.env_remove("LD_LIBRARY_PATH"));
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    // SAFETY: it has no code to run.
    let error = unsafe { Module::load(file.path()) }.unwrap_err();
    let text = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Runtime);
    assert!(
        text.contains("tvm_ffi") && text.contains("`tvm::preload`"),
        "{text}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn another_version_of_the_interface_is_refused() {
    const NAME: &str = "another_version_of_the_interface_is_refused";
    if std::env::var_os(NAME).is_none() {
        let folder = tempfile::tempdir().unwrap();
        tests::build_library("tvm_ffi_version.rs", &folder.path().join("libtvm_ffi.so"));
        run_in_child(NAME, "1", |child| {
            child.env("LD_LIBRARY_PATH", folder.path())
        });
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    // SAFETY: it has no code to run.
    let error = unsafe { Module::load(file.path()) }.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Runtime);
    assert!(
        error
            .to_string()
            .ends_with("expected tvm-ffi 0.1, found version 0.2.5"),
        "{error}"
    );
}
