//! Normalisations with learnt parameters, along the last axis.

use super::precision::{computing, dense, into_type};
use crate::kernels::nn::rows;
use crate::scalar::{Float, Scalar};
use crate::shape::{Along, Axis, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Tensor};

#[track_caller]
fn check_lengths(sizes: &[usize], parameters: &[usize]) {
    if let Some(found) = parameters.iter().find(|&len| Some(len) != sizes.last()) {
        panic!("a parameter of length {found} does not fit the last axis of the shape {sizes:?}");
    }
}

/// These panic if run-time lengths differ.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`layer_norm`](Self::layer_norm) along the last axis, times `scale` and plus `shift`, in one pass.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.0, 5.0].layer_norm_affine(tensor![2.0, 3.0], tensor![10.0, 20.0], 0.0), tensor![8.0, 23.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn layer_norm_affine(
        &self,
        scale: impl Operand<T, Shape: Along<-1, S>>,
        shift: impl Operand<T, Shape: Along<-1, S>>,
        epsilon: f64,
    ) -> Tensor<T, S>
    where
        T: Float,
        S: Axis<-1>,
    {
        let (scale, shift) = (scale.as_view(), shift.as_view());
        check_lengths(self.sizes().as_ref(), &[scale.len(), shift.len()]);
        let step = step!(
            Op::Norm {
                axis: S::POSITION,
                epsilon,
                is_centred: true
            },
            self,
            scale,
            shift
        );
        computing!(T, R => {
            let (x, scale, shift) = (dense(self.detach()), dense(scale.detach()), dense(shift.detach()));
            step.finish(into_type(Tensor::from_kernel(self.shape(), |output| rows::layer_norm::<R>(output, x.values(), [scale.values(), shift.values()], epsilon))))
        })
    }

    /// `x / √(mean(x²) + epsilon) * scale` along the last axis. No step overflows, and zeros stay zeros.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![4.0, -4.0].rms_norm(tensor![2.0, 3.0], 0.0), tensor![2.0, -3.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn rms_norm(
        &self,
        scale: impl Operand<T, Shape: Along<-1, S>>,
        epsilon: f64,
    ) -> Tensor<T, S>
    where
        T: Float,
        S: Axis<-1>,
    {
        let scale = scale.as_view();
        check_lengths(self.sizes().as_ref(), &[scale.len()]);
        let step = step!(
            Op::Norm {
                axis: S::POSITION,
                epsilon,
                is_centred: false
            },
            self,
            scale
        );
        computing!(T, R => {
            let (x, scale) = (dense(self.detach()), dense(scale.detach()));
            step.finish(into_type(Tensor::from_kernel(self.shape(), |output| rows::rms_norm::<R>(output, x.values(), scale.values(), epsilon))))
        })
    }
}
