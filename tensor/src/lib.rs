//! Tensors whose shapes are types.
//!
//! A [`Tensor`] has an element type and a [`Shape!`](macro@Shape). Lengths are constants, or are
//! known at run time and may have a name. A shape mistake is a compile error.
//!
//! ```
//! use tensor::prelude::*;
//!
//! #[derive(Element, Clone, Copy)]
//! struct Body {
//!     position: [f32; 3],
//!     mass: f32,
//! }
//!
//! let bodies = Tensor::<Body, Shape![4]>::full(Body { position: [1.0, 2.0, 3.0], mass: 0.5 });
//! let fields = bodies.fields(); // one contiguous column each, with no copy
//! let moment: Tensor<f32, Shape![3]> = fields.mass.matmul(fields.position.unnest());
//! assert_eq!(moment / fields.mass.sum(), tensor![1.0, 2.0, 3.0]);
//! ```
//!
//! | To | See |
//! |---|---|
//! | make, reshape, cut and compute | [`Tensor`], [`reshape!`], [`slice!`], [`rearrange!`], [`Array`] |
//! | write code that is generic over shapes | [`Dim`], [`mod@shape`] |
//! | use your own types | [`derive@Element`], [`derive@Data`] |
//! | fuse arithmetic | [`zip()`], [`math`], [`Kernel`] |
//! | save and load, or call a Futhark program | [`futhark`] |
//! | read and write the files of NumPy and Hugging Face | the modules `npy` and `safetensors` |
//! | share memory with other libraries | [`dlpack`], [`DeviceTensor`] |
//!
//! The features `rayon`, `npy`, `safetensors`, `serde`, `ndarray`, `python`, `cuda` and `tvm` are
//! all off by default.

mod data;
mod device;
pub mod dlpack;
mod element;
pub mod futhark;
mod interop;
mod kernels;
pub mod math;
#[cfg(feature = "npy")]
pub mod npy;
mod ops;
pub mod prelude;
#[cfg(feature = "python")]
pub mod python;
#[cfg(feature = "safetensors")]
pub mod safetensors;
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
pub use data::{Data, DataError, DataErrorKind, Entry, FromData};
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
