//! A running program and its arrays, over the C functions.
#![allow(unsafe_code)]

use super::config::{Config, Setting};
use super::error::{Error, ErrorKind, Result};
use super::library::{Api, ArrayType, Library, Pointer};
use crate::futhark::leaf::{Bytes, byte_len};
use crate::scalar::ScalarType;
use crate::storage::{Buffer, Foreign, OutOfMemory, Owned, Owners};
use crate::tensor::Column;
use std::ffi::{CStr, CString, c_int};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A smaller result is quicker to copy than to adopt.
const SMALLEST_ADOPTED: usize = 1024;

pub(super) struct Context {
    api: &'static Api,
    pub(super) library: &'static Library,
    config: Pointer,
    raw: Pointer,
    /// Futhark keeps pointers to the texts of its settings.
    texts: Vec<CString>,
    /// It stands in for Futhark's own lock, which `tensor-futhark` takes out. It also covers the one
    /// slot for an error, since an error that waits there fails other work.
    turn: Mutex<()>,
}

// SAFETY: `turn` is held over each C function that uses the context or a count of references.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: both were made by this table, and each array keeps the context alive.
        unsafe { (self.api.close)(self.raw, self.config) }
    }
}

impl Context {
    /// # Safety
    /// `api` must be a table that `tensor-futhark` generated, and `library` its description.
    pub(super) unsafe fn new(
        api: &'static Api,
        library: &'static Library,
        config: &Config,
    ) -> Result<Self> {
        let refuse = |message: String| Error::new(ErrorKind::Start, message);
        // SAFETY: it takes nothing.
        let raw_config = unsafe { (api.new_config)() };
        if raw_config.is_null() {
            return Err(refuse("out of memory".into()));
        }
        let mut context = Self {
            api,
            library,
            config: raw_config,
            raw: null_mut(),
            texts: Vec::new(),
            turn: Mutex::new(()),
        };
        for (setting, text, number) in &config.settings {
            let c_text = CString::new(text.as_str()).map_err(|_| {
                refuse(format!(
                    "expected a setting without a zero byte, found {text:?}"
                ))
            })?;
            context.texts.push(c_text);
            let c_text = context.texts[context.texts.len() - 1].as_ptr();
            // SAFETY: the text outlives the configuration, which no context uses yet.
            if unsafe { (api.configure)(raw_config, *setting as c_int, c_text, *number) } != 0 {
                return Err(refuse(match setting {
                    Setting::Threads => format!("expected at most 4096 threads, found {number}"),
                    _ => format!("expected a tuning parameter of the program, found {text:?}"),
                }));
            }
        }
        // An OpenCL driver may find no device if two threads first ask it at once.
        static STARTING: Mutex<()> = Mutex::new(());
        let _guard = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the configuration serves this context alone, and outlives it.
        context.raw = unsafe { (api.new_context)(raw_config) };
        if context.raw.is_null() {
            return Err(refuse("out of memory".into()));
        }
        match context.take_error() {
            Some(message) => {
                // Futhark cannot free a GPU's context that it has only half set up.
                if !library.shares_memory {
                    std::mem::forget(context);
                }
                Err(refuse(message))
            }
            None => Ok(context),
        }
    }

    #[inline(always)]
    fn take_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a C function that gives a status, and takes its error before another thread can.
    #[inline(always)]
    fn checked(&self, call: impl FnOnce(&Api, Pointer) -> c_int) -> Result<()> {
        let _turn = self.take_turn();
        match call(self.api, self.raw) {
            0 => Ok(()),
            status => Err(self.failure(status)),
        }
    }

    #[cold]
    fn failure(&self, status: c_int) -> Error {
        let message = self
            .take_error()
            .unwrap_or_else(|| format!("Futhark failed with status {status}"));
        Error::new(ErrorKind::Failed, message)
    }

    /// The caller holds `turn`, or has the context to itself.
    fn take_error(&self) -> Option<String> {
        // SAFETY: the message is null, or a C string that is now ours to free.
        unsafe {
            let message = (self.api.take_error)(self.raw);
            let text = (!message.is_null()).then(|| {
                CStr::from_ptr(message)
                    .to_string_lossy()
                    .trim_end()
                    .to_owned()
            });
            (self.api.free_error)(message);
            text
        }
    }

    /// # Safety
    /// There must be a word for each leaf of the entry. An input array must be of this context and of
    /// its leaf's type. If it may be overwritten, nothing else may reach its cells.
    #[inline(always)]
    pub(super) unsafe fn call(
        &self,
        entry: usize,
        outputs: &mut [u64],
        inputs: &[u64],
    ) -> Result<()> {
        // SAFETY: the C function reads and writes just those words, and only reads the other arrays.
        self.checked(|api, raw| unsafe {
            (api.call)(raw, entry, outputs.as_mut_ptr(), inputs.as_ptr())
        })
    }

    /// The position of an array type. Those that differ only in their sign have the same C layout.
    fn find(&self, ty: ArrayType) -> Result<usize> {
        let position = self
            .library
            .arrays
            .iter()
            .position(|known| known.is_like(ty));
        position.ok_or_else(|| Error::mismatch("an array that some entry point uses", ty))
    }
}

/// One reference to an array in Futhark.
pub(super) struct Array {
    context: Arc<Context>,
    /// The position of its type in the library.
    position: usize,
    raw: Pointer,
}

// SAFETY: it is used only in the context's turn, but for its shape and address, which never change.
unsafe impl Send for Array {}
// SAFETY: as for `Send`. Only a call that is given the array itself may write its cells.
unsafe impl Sync for Array {}

impl Drop for Array {
    fn drop(&mut self) {
        let _turn = self.context.take_turn();
        // SAFETY: the array is of this context and type, and this reference is not used again.
        unsafe { (self.context.api.free_array)(self.context.raw, self.position, self.raw) }
    }
}

impl Array {
    /// An array with a copy of `bytes`.
    pub(super) fn copy_of(
        context: &Arc<Context>,
        ty: ArrayType,
        sizes: &[usize],
        bytes: &[u8],
    ) -> Result<Self> {
        // SAFETY: the bytes are readable, and are copied before this returns.
        unsafe { Self::new(context, ty, sizes, (bytes.as_ptr(), bytes.len()), false) }
    }

    /// It panics unless there are as many bytes as `sizes` needs.
    ///
    /// # Safety
    /// The bytes must be readable, and valid as `ty`. To `lend` them, the library must share memory,
    /// and they must be aligned and outlive the array and each result that may be the same memory.
    pub(super) unsafe fn new(
        context: &Arc<Context>,
        ty: ArrayType,
        sizes: &[usize],
        (start, len): (*const u8, usize),
        lend: bool,
    ) -> Result<Self> {
        let needed = ty.0.map_or(Some(0), |scalar| byte_len(scalar, sizes));
        assert!(sizes.len() == ty.1 && needed == Some(len));
        let shape: Vec<_> = sizes
            .iter()
            .map(|&size| i64::try_from(size).expect("a length fits an isize"))
            .collect();
        let (position, mut raw) = (context.find(ty)?, null_mut());
        context.checked(|api, context| {
            // SAFETY: the shape has the type's rank, and the bytes are its cells.
            raw = unsafe { (api.new_array)(context, position, start, shape.as_ptr(), lend) };
            raw.is_null().into()
        })?;
        Ok(Self {
            context: context.clone(),
            position,
            raw,
        })
    }

    /// # Safety
    /// `word` must be an output of type `ty` from a call on `context`, which nothing else frees.
    pub(super) unsafe fn from_word(context: &Arc<Context>, ty: ArrayType, word: u64) -> Self {
        let position = context
            .find(ty)
            .expect("the library lists the type of each leaf");
        let address = usize::from_ne_bytes(
            *word
                .to_ne_bytes()
                .first_chunk()
                .expect("an address fits a word"),
        );
        Self {
            context: context.clone(),
            position,
            raw: std::ptr::with_exposed_provenance_mut(address),
        }
    }

    pub(super) fn word(&self) -> u64 {
        super::leaves::word(&self.raw.expose_provenance().to_ne_bytes())
    }

    pub(super) fn ty(&self) -> ArrayType {
        self.context.library.arrays[self.position]
    }

    pub(super) fn is_of(&self, context: &Arc<Context>) -> bool {
        Arc::ptr_eq(&self.context, context)
    }

    /// A negative length, which Futhark should never give, becomes one that nothing accepts.
    pub(super) fn sizes(&self) -> Vec<usize> {
        // SAFETY: the array has a length for each axis, which lives as long as it does.
        let shape = unsafe {
            let shape = (self.context.api.shape)(self.context.raw, self.position, self.raw);
            std::slice::from_raw_parts(shape, self.ty().1)
        };
        shape
            .iter()
            .map(|&size| usize::try_from(size).unwrap_or(usize::MAX))
            .collect()
    }

    /// Whether nothing else reaches the cells. If so, that lasts until a call is given the array.
    pub(super) fn is_sole(&self) -> bool {
        let _turn = self.context.take_turn();
        // SAFETY: the array is of this context.
        unsafe { (self.context.api.is_sole)(self.context.raw, self.raw) }
    }

    /// Where the cells lie, if that is in this process's memory.
    pub(super) fn start(&self) -> Option<*mut u8> {
        // SAFETY: the array is of this context and type, on a CPU back end.
        let start =
            || unsafe { (self.context.api.cells)(self.context.raw, self.position, self.raw) };
        self.context.library.shares_memory.then(start)
    }

    /// The bytes of the cells. Those of `()` count as one each, as in Futhark's files.
    pub(super) fn byte_len(&self) -> Result<usize> {
        let len = byte_len(self.ty().0.unwrap_or(ScalarType::Bool), &self.sizes());
        len.ok_or_else(|| Error::out_of_memory(OutOfMemory { bytes: usize::MAX }))
    }

    /// A copy of the cells.
    pub(super) fn read(&self) -> Result<Buffer<u8>> {
        let mut bytes = Buffer::zeroed(self.byte_len()?).map_err(Error::out_of_memory)?;
        if self.ty().size() > 0 && !bytes.is_empty() {
            // SAFETY: the buffer has space for each cell.
            self.context.checked(|api, raw| unsafe {
                (api.read_array)(raw, self.position, self.raw, bytes.as_mut_ptr())
            })?;
        }
        Ok(bytes)
    }

    /// The cells themselves if nothing else reaches them, and otherwise a copy.
    pub(super) fn into_bytes(self) -> Result<Bytes> {
        let (len, size) = (self.byte_len()?, self.ty().size());
        let is_usable = |start: &*mut u8| {
            len >= SMALLEST_ADOPTED && size > 0 && start.addr().is_multiple_of(size)
        };
        let (Some(scalar), Some(start)) = (self.ty().0, self.start().filter(is_usable)) else {
            return self.read().map(Bytes::Read);
        };
        if !self.is_sole() {
            return self.read().map(Bytes::Read);
        }
        // SAFETY: the cells are aligned, Futhark has written them, and the owner keeps them alive. It
        // is the only reference, and nothing can make another, so the cells are the column's alone.
        // They are bytes until `Bytes::into_cells` has checked each `bool`.
        Ok(Bytes::Adopted(unsafe {
            let scalar = if scalar == ScalarType::Bool {
                ScalarType::U8
            } else {
                scalar
            };
            Column::from_parts(
                scalar,
                start,
                len / size,
                Owned(Owners::foreign(Foreign::exclusive(self))),
            )
        }))
    }
}
