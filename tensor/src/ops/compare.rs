//! Comparisons, cell by cell.

use super::adapt;
use super::apply::{binary_to, mapped};
use crate::scalar::{Float, Scalar, is_nan};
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

#[inline(always)]
fn is_finite<T: Float>(x: T) -> bool {
    T::magnitude(x) < T::from_f64(f64::INFINITY)
}

#[inline(always)]
fn is_infinite<T: Float>(x: T) -> bool {
    T::magnitude(x) == T::from_f64(f64::INFINITY)
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Where a cell is NaN.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1.0, f32::INFINITY, f32::NAN];
    /// assert_eq!(x.is_nan(), tensor![false, false, true]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn is_nan(&self) -> Tensor<bool, S>
    where
        T: Float,
    {
        mapped(self.shape(), (self.detached(),), adapt::one(is_nan))
    }

    /// Where a cell is infinite, of either sign.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1.0, f32::INFINITY, f32::NAN];
    /// assert_eq!(x.is_infinite(), tensor![false, true, false]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn is_infinite(&self) -> Tensor<bool, S>
    where
        T: Float,
    {
        mapped(self.shape(), (self.detached(),), adapt::one(is_infinite))
    }

    /// Where a cell is neither infinite nor NaN.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1.0, f32::INFINITY, f32::NAN];
    /// assert_eq!(x.is_finite(), tensor![true, false, false]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn is_finite(&self) -> Tensor<bool, S>
    where
        T: Float,
    {
        mapped(self.shape(), (self.detached(),), adapt::one(is_finite))
    }
}
