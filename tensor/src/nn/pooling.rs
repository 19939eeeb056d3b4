//! The greatest or the mean of each window over the last two axes.

use super::precision::dense;
use super::window::AnyWindow;
use super::{Pool2d, Window};
use crate::kernels::nn::planes::pool;
use crate::scalar::{Float, Number, Scalar};
use crate::shape::{self, Const, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{Op, step};

/// # Pooling
///
/// These work on the last two axes. A window that is larger than a run-time axis gives no positions.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The greatest cell of each `K`×`K` window, or NaN if it has one.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 5, 2, 0], [3, 4, 9, 1]].max_pool2d::<2, 2>(), tensor![[5, 9]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn max_pool2d<const K: usize, const STRIDE: usize>(&self) -> Tensor<T, S::Pooled>
    where
        T: Number,
        S: Pool2d<(Const<K>, Const<K>), Window<STRIDE, STRIDE>>,
    {
        self.pooled::<true, Window<STRIDE, STRIDE>, _>(&[K, K])
    }

    /// [`max_pool2d`](Self::max_pool2d) with any [`Window`], of any `size`. Padding never wins.
    ///
    /// ```
    /// # use tensor::{nn::Window, prelude::*};
    /// let x = tensor![[-4.0, -3.0], [-2.0, -1.0]];
    /// assert_eq!(x.max_pool2d_with(shape![2, 2], Window::new().stride::<2, 2>().pad::<1, 1>()), x);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn max_pool2d_with<K: Shape, W: AnyWindow>(
        &self,
        size: K,
        _window: W,
    ) -> Tensor<T, S::Pooled>
    where
        T: Number,
        S: Pool2d<K, W>,
    {
        self.pooled::<true, W, _>(size.sizes().as_ref())
    }

    /// The mean of each `K`×`K` window.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 5.0, 2.0], [3.0, 3.0, 6.0]].avg_pool2d::<2, 1>(), tensor![[3.0, 4.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn avg_pool2d<const K: usize, const STRIDE: usize>(&self) -> Tensor<T, S::Pooled>
    where
        T: Float,
        S: Pool2d<(Const<K>, Const<K>), Window<STRIDE, STRIDE>>,
    {
        self.pooled::<false, Window<STRIDE, STRIDE>, _>(&[K, K])
    }

    /// [`avg_pool2d`](Self::avg_pool2d) with any [`Window`], of any `size`. Padding counts as zeros, as it
    /// does in PyTorch.
    ///
    /// ```
    /// # use tensor::{nn::Window, prelude::*};
    /// assert_eq!(tensor![[2.0, 6.0]].avg_pool2d_with(shape![1, 2], Window::new().pad::<0, 1>()), tensor![[1.0, 4.0, 3.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn avg_pool2d_with<K: Shape, W: AnyWindow>(
        &self,
        size: K,
        _window: W,
    ) -> Tensor<T, S::Pooled>
    where
        T: Float,
        S: Pool2d<K, W>,
    {
        self.pooled::<false, W, _>(size.sizes().as_ref())
    }

    #[track_caller]
    fn pooled<const MAX: bool, W: AnyWindow, O: Shape>(&self, taps: &[usize]) -> Tensor<T, O>
    where
        T: Number,
    {
        let mut sizes = self.sizes();
        let sides = sizes
            .as_mut()
            .last_chunk_mut()
            .expect("an image has two axes");
        let slides = W::slides(*sides, [taps[0], taps[1]]);
        *sides = slides.map(|slide| slide.count());
        let planes = dense(self.detach());
        let step = step!(
            if MAX {
                Op::MaxPool(slides)
            } else {
                Op::AveragePool(slides)
            },
            self
        );
        step.finish(Tensor::from_kernel(
            shape::from_sizes(sizes.as_ref()),
            |output| pool::<T, MAX>(output, planes.values(), slides),
        ))
    }
}
