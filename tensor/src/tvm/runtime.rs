//! TVM's C interface, found at run time.
//!
//! A kernel's symbol is never called directly: only TVM's own loader fills in the hooks through
//! which it gets scratch memory and threads.
#![allow(unsafe_code)]

use super::{Error, ErrorKind};
use crate::dlpack::sys::DLTensor;
use libloading::{Library, library_filename};
use std::error::Error as _;
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::ptr;
use std::sync::OnceLock;

/// The values of `TVMFFITypeIndex` that are used here.
mod tag {
    pub(super) const NONE: i32 = 0;
    pub(super) const INT: i32 = 1;
    pub(super) const BOOL: i32 = 2;
    pub(super) const FLOAT: i32 = 3;
    pub(super) const DL_TENSOR_PTR: i32 = 7;
    /// A C string.
    pub(super) const RAW_STR: i32 = 8;
    /// Values from this tag up are reference-counted objects.
    pub(super) const FIRST_OBJECT: i32 = 64;
    pub(super) const FUNCTION: i32 = 68;
}

/// `TVMFFIAny`: a tagged value that owns nothing.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Any {
    tag: i32,
    padding: u32,
    payload: u64,
}

impl Any {
    pub(super) const NONE: Self = Self::new(tag::NONE, 0);

    const fn new(tag: i32, payload: u64) -> Self {
        Self {
            tag,
            padding: 0,
            payload,
        }
    }

    fn pointer<T>(tag: i32, pointer: *const T) -> Self {
        Self::new(tag, pointer.expose_provenance() as u64)
    }

    pub(super) fn integer(value: i64) -> Self {
        Self::new(tag::INT, value as u64)
    }

    pub(super) fn bool(value: bool) -> Self {
        Self::new(tag::BOOL, value.into())
    }

    pub(super) fn float(value: f64) -> Self {
        Self::new(tag::FLOAT, value.to_bits())
    }

    pub(super) fn tensor(tensor: &mut DLTensor) -> Self {
        Self::pointer(tag::DL_TENSOR_PTR, ptr::from_mut(tensor))
    }

    pub(super) fn text(text: &CStr) -> Self {
        Self::pointer(tag::RAW_STR, text.as_ptr())
    }

    fn handle(self) -> Handle {
        ptr::with_exposed_provenance_mut(self.payload as usize)
    }
}

type Handle = *mut c_void;

/// `TVMFFIByteArray`.
#[repr(C)]
struct Bytes {
    data: *const u8,
    len: usize,
}

impl Bytes {
    /// # Safety
    ///
    /// The bytes are alive.
    unsafe fn to_text(&self) -> String {
        if self.len == 0 {
            return String::new();
        }
        // SAFETY: the bytes are alive, and `data` is not null, since there are some.
        String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(self.data, self.len) }).into()
    }
}

/// The start of an error object.
#[repr(C)]
struct Raised {
    header: [u64; 3],
    kind: Bytes,
    message: Bytes,
}

pub(super) struct Runtime {
    get_global: unsafe extern "C" fn(*const Bytes, *mut Handle) -> c_int,
    call: unsafe extern "C" fn(Handle, *mut Any, i32, *mut Any) -> c_int,
    take_error: unsafe extern "C" fn(*mut Handle),
    release: unsafe extern "C" fn(Handle) -> c_int,
}

impl Runtime {
    /// Loads TVM once. A failure is not kept, so that a caller can preload and try again.
    ///
    /// # Safety
    ///
    /// The libraries that have TVM's names are sound builds of it.
    pub(super) unsafe fn get() -> Result<&'static Self, Error> {
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        if let Some(runtime) = RUNTIME.get() {
            return Ok(runtime);
        }
        let advise = |error: Error| {
            let advice = "put TVM's libraries on the library path, or give them to `tvm::preload`";
            Error::new(ErrorKind::Runtime, format!("{error}; {advice}"))
        };
        // SAFETY: the caller trusts the libraries, and the types are those of TVM's `c_api.h`.
        let runtime = unsafe {
            let ffi = open(&library_filename("tvm_ffi")).map_err(advise)?;
            check_version(*ffi.get("TVMFFIGetVersion").map_err(unloadable)?)?;
            open(&library_filename("tvm_runtime")).map_err(advise)?;
            Self {
                get_global: *ffi.get("TVMFFIFunctionGetGlobal").map_err(unloadable)?,
                call: *ffi.get("TVMFFIFunctionCall").map_err(unloadable)?,
                take_error: *ffi.get("TVMFFIErrorMoveFromRaised").map_err(unloadable)?,
                release: *ffi.get("TVMFFIObjectDecRef").map_err(unloadable)?,
            }
        };
        Ok(RUNTIME.get_or_init(|| runtime))
    }

    /// One of the functions that TVM registers by name.
    pub(super) fn global(&'static self, name: &str) -> Result<Object, Error> {
        let (data, len, mut handle) = (name.as_ptr(), name.len(), ptr::null_mut());
        // SAFETY: TVM reads the name, and writes null or a new reference to a function.
        if unsafe { (self.get_global)(&Bytes { data, len }, &mut handle) } != 0 {
            return Err(self.raised(ErrorKind::Runtime));
        }
        if handle.is_null() {
            let problem = format!("this TVM has no function `{name}`");
            return Err(Error::new(ErrorKind::Runtime, problem));
        }
        Ok(Object(self, Any::pointer(tag::FUNCTION, handle)))
    }

    /// Takes the error that the last call on this thread raised.
    fn raised(&self, kind: ErrorKind) -> Error {
        let mut handle = ptr::null_mut();
        // SAFETY: TVM gives null or a reference to an error, which is read and then released.
        unsafe {
            (self.take_error)(&mut handle);
            let Some(raised) = handle.cast::<Raised>().as_ref() else {
                return Error::new(kind, "TVM failed and gave no reason");
            };
            let (class, message) = (raised.kind.to_text(), raised.message.to_text());
            (self.release)(handle);
            Error::new(kind, format!("{class}: {}", message.trim_end()))
        }
    }
}

/// Refuses a tvm-ffi whose values and objects may be laid out otherwise than here.
///
/// # Safety
///
/// `get_version` is `TVMFFIGetVersion`, which is the same in every version.
unsafe fn check_version(get_version: unsafe extern "C" fn(*mut [u32; 3])) -> Result<(), Error> {
    /// The major and the minor version. Patches keep the binary interface.
    const KNOWN: [u32; 2] = [0, 1];
    let mut version = [0; 3];
    // SAFETY: the function writes three integers.
    unsafe { get_version(&mut version) };
    let [major, minor, patch] = version;
    if [major, minor] == KNOWN {
        return Ok(());
    }
    let expected = format!("{}.{}", KNOWN[0], KNOWN[1]);
    let problem = format!("expected tvm-ffi {expected}, found version {major}.{minor}.{patch}");
    Err(Error::new(ErrorKind::Runtime, problem))
}

/// A reference to an object of TVM's. Reference counts are atomic, so it may cross threads.
pub(super) struct Object(&'static Runtime, Any);

impl Object {
    pub(super) fn runtime(&self) -> &'static Runtime {
        self.0
    }

    pub(super) fn as_any(&self) -> Any {
        self.1
    }

    /// The result, if that is an object. What the function raises becomes an error of `kind`.
    ///
    /// # Safety
    ///
    /// `self` is a function, which is sound on these arguments, and what they point to is alive.
    pub(super) unsafe fn call(
        &self,
        arguments: &mut [Any],
        kind: ErrorKind,
    ) -> Result<Option<Self>, Error> {
        let Self(runtime, function) = *self;
        let (count, mut result) = (arguments.len() as i32, Any::NONE);
        // SAFETY: `self` keeps the function alive, `count` is the length of `arguments`, and TVM
        // writes one value to `result`. The caller answers for what the function does.
        match unsafe {
            (runtime.call)(
                function.handle(),
                arguments.as_mut_ptr(),
                count,
                &mut result,
            )
        } {
            0 => Ok((result.tag >= tag::FIRST_OBJECT).then(|| Self(runtime, result))),
            _ => Err(runtime.raised(kind)),
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: `self` holds a reference, and ends here.
        unsafe { (self.0.release)(self.1.handle()) };
    }
}

/// Loads a library for good, with its symbols open to the kernels, which name no dependency.
///
/// # Safety
///
/// The code that it runs as it loads is sound.
pub(super) unsafe fn open(name: &OsStr) -> Result<&'static Library, Error> {
    #[cfg(unix)]
    // SAFETY: the caller trusts the library's initialisers, and it is never unloaded.
    let library = unsafe {
        use libloading::os::unix::{self, RTLD_GLOBAL, RTLD_NOW};
        unix::Library::open(Some(name), RTLD_NOW | RTLD_GLOBAL).map(Library::from)
    };
    #[cfg(not(unix))]
    // SAFETY: the caller trusts the library's initialisers, and it is never unloaded.
    let library = unsafe { Library::new(name) };
    Ok(Box::leak(Box::new(library.map_err(unloadable)?)))
}

/// The system's own words are in the source.
fn unloadable(error: libloading::Error) -> Error {
    Error::new(ErrorKind::Runtime, error.source().unwrap_or(&error))
}
