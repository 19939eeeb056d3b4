//! Loops over slices and numbers. This folder alone names pulp.

pub(crate) mod copy;
pub(crate) mod walk;

#[cfg(target_arch = "x86_64")]
pub(crate) mod convert;
mod dispatch;
pub(crate) mod elementwise;
pub(crate) mod explicit;
pub(crate) mod folds;
mod lanes;
pub(crate) mod layer_norm;
mod level;
pub(crate) mod matmul;
pub(crate) mod parallel;
pub(crate) mod reduce;
pub(crate) mod softmax;
mod staging;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use dispatch::{Loop, dispatch_loop};
pub use explicit::Kernel;
pub use level::SimdLevel;
pub use vector::{Lanes, Mask};
