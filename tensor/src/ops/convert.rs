//! Conversion between scalar types.
#![allow(unsafe_code)]

use super::apply::{adapt, map};
use crate::scalar::{Scalar, cast};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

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
        #[cfg(target_arch = "x86_64")]
        {
            use {
                super::apply::room,
                crate::kernels::convert::{convert, is_native},
            };
            if is_native::<T, U>()
                && let Ok(dense) = self.view().try_into_dense()
            {
                let shape = self.shape();
                // SAFETY: the room is used within the call, and the kernel fills it.
                return unsafe {
                    Tensor::allocate(shape, false, |first| {
                        convert(room(first, shape), dense.as_slice())
                    })
                };
            }
        }
        map(self.shape(), (self.view(),), adapt::one(cast))
    }
}
