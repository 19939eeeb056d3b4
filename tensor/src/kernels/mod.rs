//! Loops over borrowed views and slices. They are safe to call, and this folder alone names pulp.

#[cfg(feature = "grad")]
pub(crate) mod backward;
pub(crate) mod convert;
pub(crate) mod copy;
mod dispatch;
pub(crate) mod elementwise;
#[cfg(feature = "fft")]
pub(crate) mod fft;
pub(crate) mod folds;
pub(crate) mod geometry;
pub(crate) mod indexed;
mod lanes;
pub(crate) mod layer_norm;
mod level;
#[cfg(feature = "linalg")]
pub(crate) mod linalg;
pub(crate) mod matmul;
mod matrix;
pub(crate) mod nn;
pub(crate) mod parallel;
pub(crate) mod random;
pub(crate) mod reduce;
pub(crate) mod search;
pub(crate) mod softmax;
pub(crate) mod sort;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
pub(crate) mod uninit;
mod vector;
mod view;
pub(crate) mod walk;

pub use elementwise::Kernel;
pub use lanes::{Lanes, Mask};
pub use level::SimdLevel;
pub use view::Iter;
pub(crate) use view::{DynView, DynViewMut};
