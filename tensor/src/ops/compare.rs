//! Comparisons, cell by cell.

use super::apply::binary_to;
use crate::scalar::Scalar;
use crate::shape::{Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::{Operand, Tensor};

macro_rules! comparisons {
    ($($name:ident $operator:tt, $nan:literal, $example:literal;)*) => {
        $(#[inline(always)]
        fn $name<T: Scalar>(x: T, y: T) -> bool {
            x $operator y
        })*

        impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {$(
            #[doc = concat!("Where `self ", stringify!($operator), " other`, with broadcasting.")]
            #[doc = concat!("A NaN on either side gives `", $nan, "`.")]
            ///
            /// # Panics
            ///
            /// If run-time lengths differ.
            ///
            /// ```
            /// # use tensor::prelude::*;
            #[doc = concat!("assert_eq!(tensor![1, 2, 3].", stringify!($name), "(2), tensor!", $example, ");")]
            /// ```
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn $name<R: Operand<T>>(&self, other: R) -> Tensor<bool, Broadcasted<S, R::Shape>>
            where
                S: Broadcast<R::Shape>,
            {
                binary_to(self.view(), other, $name)
            }
        )*}
    };
}

comparisons! {
    equal ==, false, "[false, true, false]";
    not_equal !=, true, "[true, false, true]";
    less <, false, "[true, false, false]";
    less_equal <=, false, "[true, true, false]";
    greater >, false, "[false, false, true]";
    greater_equal >=, false, "[false, true, true]";
}
