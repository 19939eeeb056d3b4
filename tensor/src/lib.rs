//! Tensors whose shapes are types.

mod data;
mod device;
pub mod dlpack;
mod element;
pub mod futhark;
mod kernels;
pub mod math;
mod ops;
pub mod prelude;
#[cfg(feature = "python")]
pub mod python;
mod scalar;
pub mod shape;
mod storage;
mod tensor;
#[cfg(feature = "tvm")]
pub mod tvm;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use data::{AnyArray, AnyRecord, AnySum, AnyTensor, Value};
pub use data::{Data, DataError, DataErrorKind, FromData};
pub use device::{CopySource, Device, DeviceError, DeviceErrorKind, DeviceTensor};
pub use element::{Element, Leaves, Type};
pub use half::{bf16, f16};
pub use kernels::{Kernel, Lanes, Mask, SimdLevel};
pub use ops::{Enum, Operands, Zip, zip};
pub use scalar::{Bitwise, Float, Integer, Number, Scalar, ScalarType};
#[doc(inline)]
pub use shape::{Const, Dense, Dim, Dyn, Layout, One, Shape, ShapeError, StaticShape, Strided};
pub use storage::{Mut, Owned, Ref, Shared, Storage, Writable};
pub use tensor::{Array, AxisIter, Concat, Narrow, Stack, Take};
pub use tensor::{Iter, Operand, Record, Tensor, View, ViewMut};
pub use tensor_derive::{Data, Element};
