//! Compiled libraries and their functions.
#![allow(unsafe_code)]

use super::arguments::{Arguments, Passed};
use super::runtime::{self, Any, Object, Runtime};
use super::{Error, ErrorKind};
use std::ffi::{CString, OsStr};
use std::fmt;
use std::path::{Path, PathBuf};

/// Loads one of TVM's own libraries for the rest of the process.
///
/// [`Module::load`] looks for `libtvm_ffi.so` and `libtvm_runtime.so` on the system's library path.
/// Where they are elsewhere, preload both, in that order.
///
/// # Safety
///
/// Loading a library runs its code. It must be a sound build of TVM.
pub unsafe fn preload(library: impl AsRef<Path>) -> Result<(), Error> {
    // SAFETY: the caller trusts the library, and so the code that runs as it loads.
    unsafe { runtime::open(library.as_ref().as_os_str()) }.map(|_| ())
}

/// A library that TVM compiled, as `export_library` writes it.
///
/// ```no_run
/// use tensor::{prelude::*, tvm};
///
/// let a = Tensor::<f32, Shape![4, 16]>::ones();
/// let mut out = Tensor::<f32, Shape![4, 16]>::zeros();
/// // SAFETY: we compiled this library, and its `add` writes only its last argument.
/// unsafe { tvm::Module::load("add.so")?.function("add")?.call((&a, &a, &mut out))? };
/// assert_eq!(out.sum(), 128.0);
/// # Ok::<(), tvm::Error>(())
/// ```
pub struct Module {
    object: Object,
    path: PathBuf,
}

impl Module {
    /// Loads the library at `path`, and TVM's runtime if this is the first.
    ///
    /// # Safety
    ///
    /// Loading a library runs its code, and nothing can check what that does. The file must be one
    /// that TVM compiled, and must not change while it is loaded. TVM's own libraries, as
    /// [`preload`] or the library path gives them, must be sound and of the same version.
    ///
    /// ```
    /// use tensor::tvm::{ErrorKind, Module};
    ///
    /// // SAFETY: there is no such file, so nothing runs.
    /// let error = unsafe { Module::load("missing.so") }.unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Load);
    /// assert!(error.to_string().starts_with("missing.so: "));
    /// ```
    pub unsafe fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let in_file = |error: Error| error.within(path.display());
        // A bare name would be looked for on the library path, and could find another file.
        let absolute = std::fs::metadata(path).and_then(|_| std::path::absolute(path));
        let absolute = absolute.map_err(|error| in_file(Error::new(ErrorKind::Load, error)))?;
        let text = c_string(absolute.as_os_str(), ErrorKind::Load).map_err(in_file)?;
        // SAFETY: the caller trusts the libraries, and this function of TVM's takes one path.
        let object = unsafe {
            let runtime = Runtime::get()?;
            runtime.global("ffi.ModuleLoadFromFile").and_then(|load| {
                let module = load.call(&mut [Any::text(&text)], ErrorKind::Load)?;
                module.ok_or_else(|| Error::new(ErrorKind::Load, "TVM gave no module"))
            })
        };
        let (object, path) = (object.map_err(in_file)?, path.into());
        Ok(Self { object, path })
    }

    /// The function called `name`. It keeps the library loaded.
    pub fn function(&self, name: &str) -> Result<Function, Error> {
        let kind = ErrorKind::NoFunction;
        let find = || {
            let text = c_string(name.as_ref(), kind)?;
            let get = self.object.runtime().global("ffi.ModuleGetFunction")?;
            let mut arguments = [self.object.as_any(), Any::text(&text), Any::bool(true)];
            // SAFETY: this function of TVM's takes a module, a name, and whether to search the
            // module's imports.
            let function = unsafe { get.call(&mut arguments, kind) }?;
            function.ok_or_else(|| Error::new(kind, format!("no function is called `{name}`")))
        };
        Ok(Function {
            object: find().map_err(|error| error.within(self.path.display()))?,
            name: name.into(),
        })
    }
}

/// A function of a [`Module`]. Threads may share it.
pub struct Function {
    object: Object,
    name: String,
}

impl Function {
    /// Calls the function on a tuple of [`Argument`](super::Argument)s, and waits for it. Outputs
    /// are arguments passed by `&mut`; a returned value is dropped.
    ///
    /// A tensor that is strided, or does not start on 64 bytes, is copied for the call, and an
    /// output is copied back. So is any output of `bool` on the host. The function itself checks
    /// the count, types, shapes and devices.
    ///
    /// # Safety
    ///
    /// A compiled function does not say which arguments it writes, nor check its indices. On these
    /// arguments it must stay in bounds, write only those passed by `&mut` or as a
    /// [`ViewMut`](crate::ViewMut), and keep none. On a GPU it must use the default stream, as it
    /// does unless TVM is told otherwise.
    pub unsafe fn call(&self, mut arguments: impl Arguments) -> Result<(), Error> {
        // SAFETY: the caller has checked what the function does with these arguments, and `pass`
        // gives it the same scalars and cells, or copies of them.
        let result = arguments.pass().and_then(|all| unsafe { self.run(all) });
        result.map_err(|error| error.within(&self.name))
    }

    /// # Safety
    ///
    /// As for `call`.
    unsafe fn run(&self, passed: Vec<Passed<'_>>) -> Result<(), Error> {
        let mut tensors: Vec<_> = passed.iter().map(Passed::as_dl_tensor).collect();
        let values = passed.iter().zip(&mut tensors).map(|pair| match pair {
            (Passed::Scalar(value), _) => *value,
            (_, tensor) => tensor.as_mut().map_or(Any::NONE, Any::tensor),
        });
        let mut values: Vec<_> = values.collect();
        // SAFETY: the leases give the density and alignment that kernels assume, and last until the
        // loop below. The caller vouches for the rest.
        let mut result = unsafe { self.object.call(&mut values, ErrorKind::Raised) }.map(drop);
        // Every lease ends, since a function that failed may have written something.
        for argument in passed {
            if let Passed::Tensor(lease) = argument {
                let ended = lease.end();
                result = result.and(ended.map_err(|error| Error::new(ErrorKind::Raised, error)));
            }
        }
        result
    }
}

fn c_string(text: &OsStr, kind: ErrorKind) -> Result<CString, Error> {
    CString::new(text.as_encoded_bytes()).map_err(|error| Error::new(kind, error))
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.path).finish()
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Function").field(&self.name).finish()
    }
}
