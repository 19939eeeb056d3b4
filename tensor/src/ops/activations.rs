//! The functions that networks are made of.
//!
//! Class bounds sit on each method, where a failure is reported in the trait's words.

use super::apply::{binary, unary};
use super::functions::evaluate;
use crate::kernels::layer_norm::layer_norm;
use crate::kernels::softmax::{softmax, softmax_into};
use crate::scalar::function::{Gelu, Sigmoid};
use crate::scalar::{Float, Number, Scalar};
use crate::shape::{self, Axis, Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Binary, Op, Unary, step};
use crate::tensor::{Operand, Tensor};

#[inline(always)]
fn relu<T: Number>(x: T) -> T {
    if x >= T::ZERO { x } else { T::ZERO }
}

#[inline(always)]
fn relu_derivative<T: Number>(x: T) -> T {
    if x <= T::ZERO { T::ZERO } else { T::ONE }
}

#[inline(always)]
fn cost_derivative<T: Number>(a: T, y: T) -> T {
    if (a >= y) & (y >= T::ONE) {
        T::ZERO
    } else {
        T::minus(a, y)
    }
}

/// These take `self`, and reuse its memory if it is owned and dense. Call them on a
/// [`view`](Self::view) to keep the original.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// `x` where `x >= 0`, and zero elsewhere, NaN included. `maximum(0.0)` keeps NaN.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1.0, 0.0, 2.0].relu(), tensor![0.0, 0.0, 2.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn relu(self) -> Tensor<T, S>
    where
        T: Number,
    {
        unary(&Op::Unary(Unary::Relu), self, relu)
    }

    /// Zero where `x <= 0`, and one elsewhere, NaN included.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1.0, 0.0, 2.0].relu_derivative(), tensor![0.0, 0.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn relu_derivative(self) -> Tensor<T, S>
    where
        T: Number,
    {
        unary(&Op::Flat, self, relu_derivative)
    }

    /// `self - target`, but zero where an output reaches a target of one or more. It broadcasts.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let error = tensor![1.5, 0.25, 0.25].cost_derivative(tensor![1.0, 1.0, 0.0]);
    /// assert_eq!(error, tensor![0.0, -0.75, 0.25]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn cost_derivative<R: Operand<T>>(self, target: R) -> Tensor<T, Broadcasted<S, R::Shape>>
    where
        T: Number,
        S: Broadcast<R::Shape>,
    {
        binary(
            &Op::Binary(Binary::CostDerivative),
            self,
            target,
            cost_derivative,
        )
    }

    /// `1 / (1 + exp(-x))`, within 3 [ulp](crate::math#accuracy).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1e9, 0.0, 1e9].sigmoid(), tensor![0.0, 0.5, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn sigmoid(self) -> Tensor<T, S>
    where
        T: Float,
    {
        evaluate::<Sigmoid, _, _>(&Op::Unary(Unary::Sigmoid), self)
    }

    /// `x (1 + erf(x / √2)) / 2`: the exact GELU, not its approximation by `tanh`. It is within
    /// 8 [ulp](crate::math#accuracy), far into the negative tail too.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-50.0, 0.0, 50.0].gelu(), tensor![0.0, 0.0, 50.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn gelu(self) -> Tensor<T, S>
    where
        T: Float,
    {
        evaluate::<Gelu, _, _>(&Op::Unary(Unary::Gelu), self)
    }

    /// `exp(x)` divided by its sum along axis `A`. Large values do not overflow.
    ///
    /// A score of -∞ gives zero. A lane that has NaN or +∞, or only -∞, is all NaN, as in PyTorch.
    /// The error is within 12 + d [ulp](crate::math#accuracy), where d is how far the score lies
    /// below its lane's greatest.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let scores = tensor![[900.0, 900.0], [0.0, f32::NEG_INFINITY]];
    /// assert_eq!(scores.softmax::<1>(), tensor![[0.5, 0.5], [1.0, 0.0]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn softmax<const A: isize>(self) -> Tensor<T, S>
    where
        T: Float,
        S: Axis<A>,
    {
        let sizes = self.sizes();
        let (len, after) = (
            sizes.as_ref()[S::POSITION],
            &sizes.as_ref()[S::POSITION + 1..],
        );
        let (shape, inner) = (self.shape(), shape::count(after));
        let step = step!(Op::Softmax(S::POSITION), self);
        let mut result = match self.try_into_unmarked() {
            Ok(owned) => owned,
            Err(other) => match other.detach().dense_slice() {
                Some(values) => {
                    return step.finish(Tensor::from_kernel(shape, |output| {
                        softmax_into(output, values, len, inner)
                    }));
                }
                None => other.detach().to_dense(),
            },
        };
        softmax(result.as_mut_slice(), len, inner);
        step.finish(result)
    }

    /// `(x - mean) / √(var + epsilon)`, with the mean and the variance of each lane along axis `A`.
    ///
    /// A lane of equal values gives zeros, and no magnitude of finite values overflows.
    /// PyTorch's `LayerNorm` is `x.layer_norm::<-1>(epsilon) * &weight + &bias`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1.0, 3.0], [-8.0, 8.0]];
    /// assert_eq!(x.layer_norm::<-1>(0.0), tensor![[-1.0, 1.0], [-1.0, 1.0]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn layer_norm<const A: isize>(self, epsilon: f64) -> Tensor<T, S>
    where
        T: Float,
        S: Axis<A>,
    {
        let sizes = self.sizes();
        let sizes = &sizes.as_ref()[S::POSITION..];
        let (len, inner) = (sizes[0], shape::count(&sizes[1..]));
        let step = step!(
            Op::Norm {
                axis: S::POSITION,
                epsilon,
                is_centred: true
            },
            self
        );
        // A variance soon overflows `f16`, and a usual `epsilon` vanishes in it.
        if const { size_of::<T>() < size_of::<f32>() } {
            let mut wide = self.detach().astype::<f32>();
            layer_norm(wide.as_mut_slice(), len, inner, epsilon);
            step.finish(wide.astype())
        } else {
            let mut result = self.into_unmarked();
            layer_norm(result.as_mut_slice(), len, inner, epsilon);
            step.finish(result)
        }
    }
}
