//! The structs and constants of `dlpack.h`, whose layout is the same throughout version 1.
//!
//! Device types and type codes are integers, since DLPack keeps adding to them.

use crate::scalar::ScalarType;
use std::ffi::c_void;
use std::fmt;

/// A version of DLPack.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLPackVersion {
    /// It changes when the layout does.
    pub major: u32,
    /// It changes when codes are added.
    pub minor: u32,
}

impl DLPackVersion {
    /// The version that exports state. Imports may have any minor version.
    pub const CURRENT: Self = Self { major: 1, minor: 2 };
}

/// Where memory is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLDevice {
    /// The kind of device, such as [`CUDA`](Self::CUDA).
    pub device_type: i32,
    /// Which one of its kind.
    pub device_id: i32,
}

impl DLDevice {
    /// The type of ordinary memory.
    pub const CPU: i32 = 1;
    /// The type of a CUDA GPU's memory.
    pub const CUDA: i32 = 2;
    /// The type of host memory that CUDA has pinned.
    pub const CUDA_HOST: i32 = 3;
    /// The type of host memory that ROCm has pinned.
    pub const ROCM_HOST: i32 = 11;
    /// The type of memory that CUDA moves between host and GPU.
    pub const CUDA_MANAGED: i32 = 13;

    /// Ordinary memory.
    pub const HOST: Self = Self {
        device_type: Self::CPU,
        device_id: 0,
    };

    /// Whether the host can read the memory.
    pub(crate) fn is_host(self) -> bool {
        matches!(
            self.device_type,
            Self::CPU | Self::CUDA_HOST | Self::ROCM_HOST | Self::CUDA_MANAGED
        )
    }
}

impl fmt::Display for DLDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.device_type, self.device_id) {
            (Self::CPU, _) => f.write_str("the CPU"),
            (Self::CUDA, id) => write!(f, "CUDA device {id}"),
            (other, id) => write!(f, "device {id} of type {other}"),
        }
    }
}

/// The type of a cell.
///
/// ```
/// use tensor::{ScalarType, dlpack::sys::DLDataType};
///
/// assert_eq!(DLDataType::from(ScalarType::F16), DLDataType { code: 2, bits: 16, lanes: 1 });
/// ```
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLDataType {
    /// 0 is signed, 1 unsigned, 2 IEEE float, 4 bfloat and 6 bool.
    pub code: u8,
    /// The bits in one lane.
    pub bits: u8,
    /// The values in one cell.
    pub lanes: u16,
}

impl From<ScalarType> for DLDataType {
    fn from(scalar: ScalarType) -> Self {
        use ScalarType::*;
        let code = match scalar {
            I8 | I16 | I32 | I64 => 0,
            U8 | U16 | U32 | U64 => 1,
            F16 | F32 | F64 => 2,
            Bf16 => 4,
            Bool => 6,
        };
        Self {
            code,
            bits: 8 * scalar.size() as u8,
            lanes: 1,
        }
    }
}

/// A tensor on loan: it owns nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DLTensor {
    /// With `byte_offset`, the cell whose indices are all zero.
    pub data: *mut c_void,
    /// Where `data` points.
    pub device: DLDevice,
    /// The number of axes.
    pub ndim: i32,
    /// The type of a cell.
    pub dtype: DLDataType,
    /// The length of each axis.
    pub shape: *mut i64,
    /// The cells between neighbours along each axis. Null means row-major.
    pub strides: *mut i64,
    /// The bytes to add to `data`.
    pub byte_offset: u64,
}

/// A tensor with an owner, in the legacy form that has no version and no flags.
#[repr(C)]
#[derive(Debug)]
pub struct DLManagedTensor {
    /// The tensor.
    pub dl_tensor: DLTensor,
    /// The producer's own.
    pub manager_ctx: *mut c_void,
    /// What the consumer calls once, when it is done. It frees this struct too.
    pub deleter: Option<unsafe extern "C" fn(*mut Self)>,
}

/// A tensor with an owner.
#[repr(C)]
#[derive(Debug)]
pub struct DLManagedTensorVersioned {
    /// The version that the producer follows.
    pub version: DLPackVersion,
    /// The producer's own.
    pub manager_ctx: *mut c_void,
    /// What the consumer calls once, when it is done. It frees this struct too.
    pub deleter: Option<unsafe extern "C" fn(*mut Self)>,
    /// Any of [`READ_ONLY`](Self::READ_ONLY) and [`IS_COPIED`](Self::IS_COPIED).
    pub flags: u64,
    /// The tensor.
    pub dl_tensor: DLTensor,
}

impl DLManagedTensorVersioned {
    /// The flag that asks the consumer not to write.
    pub const READ_ONLY: u64 = 1;
    /// The flag that says that only the consumer holds the memory.
    pub const IS_COPIED: u64 = 2;
}
