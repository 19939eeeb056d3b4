//! Operations that choose one of several values for each cell.

use super::apply::{binary, mapped, unary};
use crate::element::Element;
use crate::scalar::{Scalar, cast, is_nan};
use crate::shape::{self, Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Binary, Op, Unary, step};
use crate::tensor::{Operand, Tensor};

#[inline(always)]
fn maximum<T: Scalar>(a: T, b: T) -> T {
    if (a > b) | is_nan(a) { a } else { b }
}

#[inline(always)]
fn minimum<T: Scalar>(a: T, b: T) -> T {
    if (a < b) | is_nan(a) { a } else { b }
}

fn between<T: Scalar>(low: T, high: T) -> impl Fn(T) -> T {
    #[inline(always)]
    move |x| minimum(maximum(x, low), high)
}

#[inline(always)]
fn choose<T>((mask, yes, no): (bool, T, T)) -> T {
    if mask { yes } else { no }
}

/// These take `self`, and reuse its memory if it is owned and dense. Call them on a
/// [`view`](Self::view) to keep the original.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The greater of each pair of cells, with broadcasting. A NaN on either side gives NaN.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 5].maximum(3), tensor![3, 5]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn maximum<R: Operand<T>>(self, other: R) -> Tensor<T, Broadcasted<S, R::Shape>>
    where
        S: Broadcast<R::Shape>,
    {
        binary(&Op::Binary(Binary::Maximum), self, other, maximum)
    }

    /// The lesser of each pair of cells, with broadcasting. A NaN on either side gives NaN.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 5].minimum(3), tensor![1, 3]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn minimum<R: Operand<T>>(self, other: R) -> Tensor<T, Broadcasted<S, R::Shape>>
    where
        S: Broadcast<R::Shape>,
    {
        binary(&Op::Binary(Binary::Minimum), self, other, minimum)
    }

    /// `self.maximum(low).minimum(high)` in one pass. NaN stays NaN, and `high` wins if it is
    /// below `low`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-5, 5, 15].clamp(0, 10), tensor![0, 5, 10]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn clamp(self, low: T, high: T) -> Tensor<T, S> {
        unary(
            &Op::Unary(Unary::Clamp(cast(low), cast(high))),
            self,
            between(low, high),
        )
    }
}

impl<S: Shape, B: Storage, L: Layout> Tensor<bool, S, B, L> {
    /// A new tensor of `yes` where `self` is true, and `no` elsewhere. All three broadcast.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![-2.0f32, 3.0];
    /// assert_eq!(x.greater(0.0).select(&x, 0.5), tensor![0.5, 3.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn select<T: Element, X: Operand<T>, Y: Operand<T>>(
        &self,
        yes: X,
        no: Y,
    ) -> Tensor<T, Broadcasted<Broadcasted<S, X::Shape>, Y::Shape>>
    where
        S: Broadcast<X::Shape, Output: Broadcast<Y::Shape>>,
    {
        let (yes, no) = (yes.as_view(), no.as_view());
        let shape: Broadcasted<S, X::Shape> = shape::broadcast_shapes(self.shape(), yes.shape());
        let shape = shape::broadcast_shapes(shape, no.shape());
        step!(Op::Select, self, yes, no).finish(mapped(
            shape,
            (self.erased(), yes.detached(), no.detached()),
            choose,
        ))
    }
}
