//! Conversion between scalar types.

use super::{adapt, apply::mapped};
use crate::kernels::convert::{convert, has_instruction, is_f16_and_f32};
use crate::scalar::{Scalar, cast};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{Op, Step, step};

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Converts each cell as Rust's `as` does, into a new tensor.
    ///
    /// Integers wrap. A float becomes an integer by rounding towards zero and saturating, and NaN
    /// becomes zero. Anything becomes a float by rounding once, to the nearest. A number becomes
    /// `true` unless it is zero.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1.0, 2.9, 300.0].astype::<u8>(), tensor![0, 2, 255]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn astype<U: Scalar>(&self) -> Tensor<U, S> {
        let step = if const { U::TYPE.is_float() } {
            step!(Op::Copy, self)
        } else {
            Step::NONE
        };
        if const { is_f16_and_f32::<T, U>() }
            && has_instruction::<T, U>()
            && let Some(values) = self.detach().dense_slice()
        {
            return step.finish(Tensor::from_kernel(self.shape(), |output| {
                convert(output, values)
            }));
        }
        step.finish(mapped(self.shape(), (self.detached(),), adapt::one(cast)))
    }
}
