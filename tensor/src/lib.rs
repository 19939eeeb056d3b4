//! Tensors whose shapes are types.
//!
//! # Shapes
//!
//! A [`Tensor`] has an element type and a [`Shape!`](macro@Shape). Each operation works out the
//! shape of its result, and a mistake is a compile error.
//!
//! ```
//! use tensor::prelude::*;
//!
//! let x: Tensor<f32, Shape![2, 3]> = tensor![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
//! let gram: Tensor<f32, Shape![2, 2]> = x.matmul(x.t());
//! assert_eq!(gram[[0, 1]], 32.0);
//! ```
//!
//! ```compile_fail,E0277
//! # use tensor::prelude::*;
//! # let x = Tensor::<f32, Shape![2, 3]>::zeros();
//! x.matmul(&x); // cannot multiply these matrices: the left has 3 columns, the right 2 rows
//! ```
//!
//! A length that is known only at run time is `_`, or has a name such as `dyn Batch`. Different
//! names never mix. Lengths are checked where data enters, which gives a `Result`. [`Dim`] stands
//! for any kind of length, so one function serves them all.
//!
//! ```
//! # use tensor::prelude::*;
//! struct Batch;
//!
//! fn totals<B: Dim>(x: View<i32, Shape![(B), 2]>) -> Tensor<i32, Shape![(B)]> {
//!     x.sum_axis::<1>()
//! }
//!
//! let x = Tensor::from_vec_shaped(shape![dyn Batch = 3, 2], vec![1, 2, 3, 4, 5, 6])?;
//! assert_eq!(totals(x.view()).as_slice(), [3, 7, 11]);
//! # Ok::<(), ShapeError>(())
//! ```
//!
//! # Views
//!
//! A [`View`] or [`ViewMut`] is a tensor that borrows its cells, with the same methods.
//! [`reshape!`], [`slice!`] and the other shape operations take `self` and copy nothing, so call
//! them on a view to keep the original. The type also says whether the cells lie in row-major
//! order, [`Dense`], or not, [`Strided`]. [`Array`] holds a small tensor inline.
//!
//! ```
//! # use tensor::prelude::*;
//! let mut x = reshape!(Tensor::<i32, Shape![6]>::arange(), [2, 3]);
//! slice!(x.view_mut(), [.., 0]).fill(9);
//!
//! let columns: View<i32, Shape![3, 2], Strided> = x.t();
//! assert_eq!(columns.to_dense(), tensor![[9, 9], [1, 4], [2, 5]]);
//! ```
//!
//! # Arithmetic
//!
//! Operators work cell by cell and broadcast, on SIMD kernels that are chosen at run time. An
//! operand passed by value gives its memory to the result. [`zip()`] fuses a whole expression into
//! one pass, with the functions of [`math`] or an explicit [`Kernel`].
//!
//! ```
//! # use tensor::prelude::*;
//! let x = tensor![[1.0f32, 2.0], [3.0, 6.0]];
//! let centred = &x - x.mean_axis::<0>();
//! assert_eq!(centred, tensor![[-1.0, -2.0], [1.0, 2.0]]);
//!
//! let fused = zip((&x, &centred)).map(|x, c| (x * c).max(0.0));
//! assert_eq!(fused, (x * centred).relu());
//! ```
//!
//! [`einsum!`] and [`reduce!`] work over named axes, and [`random`] draws tensors. The features `linalg`,
//! `complex` and `fft` add the modules `linalg` and `fft`, and complex elements. The feature `grad` adds the
//! module `grad`, which differentiates any of this code.
//!
//! # Your own elements
//!
//! [`derive@Element`] lets a struct or enum be a cell. Each of its scalars is stored as a column,
//! which is a tensor in its own right.
//!
//! ```
//! # use tensor::prelude::*;
//! #[derive(Element, Clone, Copy)]
//! struct Body {
//!     position: [f32; 3],
//!     mass: f32,
//! }
//!
//! let bodies = Tensor::<Body, Shape![4]>::full(Body { position: [1.0, 2.0, 3.0], mass: 0.5 });
//! let fields = bodies.fields(); // no copy
//! let moment: Tensor<f32, Shape![3]> = fields.mass.matmul(fields.position.unnest());
//! assert_eq!(moment / fields.mass.sum(), tensor![1.0, 2.0, 3.0]);
//! ```
//!
//! # Leaving Rust
//!
//! [`derive@Data`] lets a struct or enum of tensors be saved, loaded and sent. What comes in is
//! checked against its type.
//!
//! ```
//! use tensor::{futhark, prelude::*};
//!
//! #[derive(Data, Debug, PartialEq)]
//! struct Layer {
//!     weight: Tensor<f32, Shape![2, 3]>,
//!     bias: Tensor<f32, Shape![3]>,
//! }
//!
//! let layer = Layer { weight: Tensor::ones(), bias: Tensor::zeros() };
//! assert_eq!(futhark::from_slice::<Layer>(&futhark::to_binary(&layer)?)?, layer);
//! # Ok::<(), tensor::DataError>(())
//! ```
//!
//! | To | See | Feature |
//! |---|---|---|
//! | draw random numbers, or run a network's layers | [`random`], [`nn`] | |
//! | train a model | the module `grad` | `grad` |
//! | solve, factorise or take a spectrum | the modules `linalg` and `fft` | `linalg`, `fft` |
//! | use Futhark's files, or call its servers | [`futhark`] | |
//! | link a Futhark program into yours | [`futhark::linked`], and `docs/futhark-linking.md` | |
//! | share memory with any DLPack library | [`dlpack`] | |
//! | use NumPy's files | the module `npy` | `npy` |
//! | load a model's weights | the module `safetensors` | `safetensors` |
//! | pass tables to pandas, Polars or DuckDB | the modules `arrow` and `parquet` | `arrow`, `parquet` |
//! | write a Python extension | the module `python` | `python` |
//! | hold a tensor on a GPU | [`DeviceTensor`] | `cuda` |
//! | call compiled TVM kernels | the module `tvm` | `tvm` |
//! | serialise, or convert to ndarray | the traits of [`Tensor`] | `serde`, `ndarray` |
//! | split a tensor over processes | [`sharded`] | `mpi` |
//! | spread large work over threads | | `rayon` |
//!
//! No feature is on by default. The folder `docs` of the repository has the manual.

#[cfg(feature = "arrow")]
pub mod arrow;
mod data;
mod device;
pub mod dlpack;
mod element;
#[cfg(feature = "fft")]
pub mod fft;
pub mod futhark;
#[cfg(feature = "grad")]
pub mod grad;
mod interop;
mod kernels;
#[cfg(feature = "linalg")]
pub mod linalg;
pub mod math;
pub mod nn;
#[cfg(feature = "npy")]
pub mod npy;
mod ops;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod prelude;
#[cfg(feature = "python")]
pub mod python;
pub mod random;
#[cfg(feature = "safetensors")]
pub mod safetensors;
mod scalar;
pub mod shape;
pub mod sharded;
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
#[cfg(feature = "complex")]
#[doc(no_inline)]
pub use num_complex::Complex;
#[cfg(feature = "complex")]
pub use ops::ComplexMath;
pub use ops::{Enum, Numeric, Operands, Scatter, SortKey, Unique, VariantOf, Zip, zip};
pub use scalar::{Bitwise, Float, Integer, Number, Real, Scalar, ScalarType};
#[doc(inline)]
pub use shape::{Const, Dense, Dim, Dyn, Layout, One, Shape, ShapeError, StaticShape, Strided};
pub use storage::{Mut, Owned, Ref, Shared, Storage, Writable};
pub use tensor::{Array, AxisIter, Concat, Narrow, Stack, Take};
pub use tensor::{Iter, Operand, Record, Rows, Source, Tensor, View, ViewMut};
pub use tensor_derive::{Data, Element};
