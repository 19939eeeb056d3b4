//! What the generated code says of a compiled program.
//!
//! Its C has a function for each entry point that takes and gives leaves, as `layout` describes
//! them. Each leaf is one word: a scalar in its first bytes, or the address of an array.

use crate::scalar::ScalarType;
use std::ffi::{c_char, c_int, c_void};

pub(super) type Pointer = *mut c_void;

/// The table that the C exports. Functions that can fail wait for the GPU, and give a status or null.
#[repr(C)]
pub struct Api {
    pub(super) new_config: unsafe extern "C" fn() -> Pointer,
    pub(super) configure:
        unsafe extern "C" fn(config: Pointer, setting: c_int, *const c_char, usize) -> c_int,
    pub(super) new_context: unsafe extern "C" fn(config: Pointer) -> Pointer,
    /// The context may be null.
    pub(super) close: unsafe extern "C" fn(context: Pointer, config: Pointer),
    pub(super) take_error: unsafe extern "C" fn(context: Pointer) -> *mut c_char,
    pub(super) free_error: unsafe extern "C" fn(*mut c_char),
    pub(super) new_array: unsafe extern "C" fn(
        context: Pointer,
        ty: usize,
        *const u8,
        *const i64,
        lend: bool,
    ) -> Pointer,
    pub(super) read_array:
        unsafe extern "C" fn(context: Pointer, ty: usize, Pointer, *mut u8) -> c_int,
    pub(super) free_array: unsafe extern "C" fn(context: Pointer, ty: usize, Pointer),
    pub(super) shape: unsafe extern "C" fn(context: Pointer, ty: usize, Pointer) -> *const i64,
    /// The cells of an array on a CPU back end.
    pub(super) cells: unsafe extern "C" fn(context: Pointer, ty: usize, Pointer) -> *mut u8,
    /// Whether Futhark allocated the array's memory, and nothing else refers to it.
    pub(super) is_sole: unsafe extern "C" fn(context: Pointer, Pointer) -> bool,
    /// After a failure there are no outputs.
    pub(super) call: unsafe extern "C" fn(
        context: Pointer,
        entry: usize,
        outputs: *mut u64,
        inputs: *const u64,
    ) -> c_int,
}

pub struct Library {
    /// Whether arrays lie in this process's memory, and may be lent and adopted.
    pub shares_memory: bool,
    /// Whether a sum of one constructor has a tag.
    pub lone_tags: bool,
    /// The C functions take a position in this list.
    pub arrays: &'static [ArrayType],
    pub entries: &'static [Entry],
}

/// The scalar type, which is `None` for `()`, and the rank.
#[derive(Clone, Copy)]
pub struct ArrayType(pub Option<ScalarType>, pub usize);

pub struct Entry {
    pub name: &'static str,
    pub inputs: &'static [Leaf],
    pub outputs: &'static [Leaf],
}

pub struct Leaf {
    /// `None` is `()`.
    pub scalar: Option<ScalarType>,
    pub axes: &'static [Size],
    /// The size that this scalar gives a value to.
    pub defines: Option<usize>,
    /// Whether Futhark may overwrite an input, or an output stays in Futhark.
    pub is_taken: bool,
}

/// Nothing unsafe relies on these: Futhark checks the arguments, and the results are checked here.
#[derive(Clone, Copy)]
pub enum Size {
    Const(usize),
    Variable(usize),
    Unknown,
}

impl ArrayType {
    /// The bytes in one cell.
    pub(super) fn size(self) -> usize {
        self.0.map_or(0, ScalarType::size)
    }

    /// Whether the same bytes are valid as both. Inside a sum, Futhark calls every integer signed.
    pub(super) fn is_like(self, other: Self) -> bool {
        let class = |ty: Self| {
            (
                ty.1,
                ty.size(),
                ty.0.map(ScalarType::is_float),
                ty.0 == Some(ScalarType::Bool),
            )
        };
        class(self) == class(other)
    }
}

impl Leaf {
    pub(super) fn ty(&self) -> ArrayType {
        ArrayType(self.scalar, self.axes.len())
    }
}

impl std::fmt::Display for ArrayType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}{}",
            "[]".repeat(self.1),
            self.0.map_or("()", ScalarType::name)
        )
    }
}
