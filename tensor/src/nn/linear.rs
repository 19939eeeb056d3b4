//! A linear layer whose weight is laid out once for the product's kernel.

use super::Activation;
use super::precision::dense;
use crate::kernels::DynView;
use crate::kernels::matmul::{Panels, Rows, panel_width};
use crate::kernels::nn::layers::layer;
use crate::scalar::{Float, Real};
use crate::shape::{self, Dim, Dyn, Matmul, Shape, Strided};
use crate::tensor::{Operand, Tensor, View};
use half::{bf16, f16};
use std::fmt;

/// A float that weights can be stored as.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a floating-point type",
    note = "`astype::<f32>()` converts a tensor"
)]
pub trait Weight: Float {
    /// What they multiply: `f32` for the 16-bit floats, and otherwise the type itself.
    type Input: Real;
}

macro_rules! weights {
    ($($W:ty: $T:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Weight for $W {
            type Input = $T;
        }
    )*};
}
weights!(f16: f32, bf16: f32, f32: f32, f64: f64);

/// The weights of so many outputs in panels, and their biases, both padded with zeros.
#[derive(Clone)]
pub(super) struct Packed<W: Float, T: Real> {
    weights: Tensor<W, (Dyn, Dyn, Dyn)>,
    bias: Tensor<T, (Dyn,)>,
    outputs: usize,
}

impl<W: Float, T: Real> Packed<W, T> {
    /// From a row of weights for each output.
    #[track_caller]
    pub(super) fn new(rows: View<'_, W, (Dyn, Dyn), Strided>) -> Self {
        let ([outputs, depth], width) = (rows.sizes(), panel_width::<T>(rows.sizes()[0]));
        let mut weights = Tensor::zeros_shaped(shape::from_sizes::<(Dyn, Dyn, Dyn)>(&[
            outputs.div_ceil(width),
            depth,
            width,
        ]));
        for (number, panel) in weights.view_mut().iter_axis::<0>().enumerate() {
            let (first, count) = (number * width, width.min(outputs - number * width));
            panel
                .slice::<1>(..count)
                .assign(rows.slice::<0>(first..first + count).t());
        }
        Self {
            weights,
            bias: Tensor::zeros_shaped((Dyn::new(outputs.next_multiple_of(width)),)),
            outputs,
        }
    }

    pub(super) fn bias_mut(&mut self) -> &mut [T] {
        &mut self.bias.as_mut_slice()[..self.outputs]
    }

    pub(super) fn panels(&self) -> Panels<'_, W, T> {
        Panels {
            weights: self.weights.as_slice(),
            bias: self.bias.as_slice(),
            columns: self.outputs,
            depth: self.weights.sizes()[1],
            width: self.weights.sizes()[2],
        }
    }

    #[track_caller]
    pub(super) fn multiply(
        &self,
        rows: Rows<'_, T>,
        activation: Activation,
    ) -> Tensor<T, (Dyn, Dyn)> {
        let shape = (Dyn::new(rows.starts.len()), Dyn::new(self.outputs));
        Tensor::from_kernel(shape, |output| {
            layer(output, rows, self.panels(), activation)
        })
    }

    #[track_caller]
    fn multiply_dense(
        &self,
        values: &[T],
        sizes: &[usize],
        activation: Activation,
    ) -> Tensor<T, (Dyn, Dyn)> {
        let (len, leading) = (self.weights.sizes()[1], &sizes[..sizes.len() - 1]);
        assert!(
            sizes.last() == Some(&len),
            "a layer of {len} inputs cannot take the shape {sizes:?}"
        );
        let count = shape::checked_count(leading)
            .filter(|_| self.outputs > 0)
            .unwrap_or(0);
        let starts = &Vec::from_iter((0..count).map(|row| row * len));
        self.multiply(
            Rows {
                values,
                starts,
                runs: &[0],
                len,
            },
            activation,
        )
    }
}

/// The values of a bias. It panics unless it has so many.
#[track_caller]
pub(super) fn checked_bias<'a, T: Real>(
    bias: &DynView<'a, T>,
    outputs: usize,
) -> impl Iterator<Item = T> + use<'a, T> {
    assert!(
        bias.len() == outputs,
        "expected a bias for each of {outputs} outputs, found {}",
        bias.len()
    );
    bias.values()
}

/// A linear layer from `I` inputs to `O` outputs, for inference: `activation(x.matmul(weight.t()) + bias)`.
///
/// Its weight is packed once, in the order in which the product reads it, and the bias and the
/// activation are applied in the same pass. A weight of `f16` or `bf16` stays that small, and multiplies
/// `f32`. The packed form depends on the processor, so save the weight that it was made from.
///
/// ```
/// use tensor::nn::{Activation, PackedLinear};
/// use tensor::prelude::*;
///
/// let weight = tensor![[1.0, 2.0, 3.0], [-1.0, 0.0, 0.0]].astype::<bf16>();
/// let layer = PackedLinear::new(weight).bias(tensor![0.5, 0.5]).activation(Activation::Relu);
/// assert_eq!(layer.forward(tensor![[1.0f32, 1.0, 1.0]]), tensor![[6.5, 0.0]]);
/// ```
#[derive(Clone)]
pub struct PackedLinear<W: Weight, I: Dim, O: Dim> {
    packed: Packed<W, W::Input>,
    activation: Activation,
    shape: (I, O),
}

/// The [type's example](PackedLinear) has each of these.
impl<W: Weight, I: Dim, O: Dim> PackedLinear<W, I, O> {
    /// Packs a weight of `[outputs, inputs]`, as PyTorch stores it. For the other order, pass its `t()`.
    #[must_use]
    #[track_caller]
    pub fn new(weight: impl Operand<W, Shape = (O, I)>) -> Self {
        let weight = weight.as_view();
        let (outputs, inputs) = weight.shape();
        Self {
            packed: Packed::new(View::from_erased(&weight.erased())),
            activation: Activation::Identity,
            shape: (inputs, outputs),
        }
    }

    /// Sets the bias, which is zero at first.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    #[must_use]
    #[track_caller]
    pub fn bias(mut self, bias: impl Operand<W::Input, Shape = (O,)>) -> Self {
        let bias = bias.as_view();
        let values = checked_bias(&bias.erased(), self.shape.1.size());
        self.packed
            .bias_mut()
            .iter_mut()
            .zip(values)
            .for_each(|(cell, value)| *cell = value);
        self
    }

    /// Sets the activation, which is none at first.
    #[must_use]
    pub fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// Turns each vector along the last axis of `x` into its outputs.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    #[must_use]
    #[track_caller]
    pub fn forward<S: Matmul<(I, O), Output = R>, R: Shape>(
        &self,
        x: impl Operand<W::Input, Shape = S>,
    ) -> Tensor<W::Input, R> {
        let x = x.as_view();
        let rows =
            self.packed
                .multiply_dense(dense(x).values(), x.sizes().as_ref(), self.activation);
        let shape = shape::resized(x.shape(), S::RANK - 1, self.shape.1.size());
        rows.with_shape(shape).expect("the rows are only split")
    }
}

impl<W: Weight, I: Dim, O: Dim> fmt::Debug for PackedLinear<W, I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PackedLinear");
        fields
            .field("inputs", &self.shape.0)
            .field("outputs", &self.shape.1)
            .field("activation", &self.activation)
            .finish_non_exhaustive()
    }
}
