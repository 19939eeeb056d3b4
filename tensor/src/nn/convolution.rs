//! Convolution as networks use it, which does not flip its filters.

use super::filters::{Filters, Images};
use super::linear::checked_bias;
use super::precision::{computing, into_type, with_type};
use super::window::AnyWindow;
use super::{Activation, Conv1d, Conv2d, Window};
use crate::kernels::DynView;
use crate::kernels::nn::Slide;
use crate::scalar::{Float, Real, Scalar};
use crate::shape::{self, Dim, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Sealed, Tensor, View};
use std::fmt;
use std::marker::PhantomData;

type Square<const STRIDE: usize, const PAD: usize> = Window<STRIDE, STRIDE, PAD, PAD>;

/// The convolutions that take a stride and a padding. The prelude brings them into scope. The trait is
/// sealed.
///
/// Both operands may have any layout, and the memory that a call adds is that of a padded copy of a few
/// images. A window that is larger than a run-time axis gives no positions. They panic if run-time
/// numbers of channels differ.
// See `Narrow` for why this is a trait.
pub trait Convolve<T: Scalar, S: Shape, F: Operand<T>>: Sealed {
    /// Slides `filters` of `[O, C, KH, KW]` over images of `[N, C, H, W]`, which gives `[N, O, H', W']`.
    /// [`conv2d_with`](Tensor::conv2d_with) has dilation, groups and unequal sides.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let image = Tensor::<f32, Shape![1, 1, 4, 5]>::arange();
    /// assert_eq!(image.conv2d::<2, 0>(Tensor::<f32, Shape![1, 1, 3, 3]>::arange() + 1.0), tensor![[[[366.0, 456.0]]]]);
    /// ```
    #[must_use]
    fn conv2d<const STRIDE: usize, const PAD: usize>(&self, filters: F) -> Tensor<T, S::Convolved>
    where
        T: Float,
        S: Conv2d<F::Shape, Window<STRIDE, STRIDE, PAD, PAD>>;

    /// Slides `filters` of `[O, C, K]` along signals of `[N, C, L]`, which gives `[N, O, L']`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[[1.0, 4.0, 9.0]]].conv1d::<1, 1>(tensor![[[-1.0, 1.0]]]), tensor![[[1.0, 3.0, 5.0, -9.0]]]);
    /// ```
    #[must_use]
    fn conv1d<const STRIDE: usize, const PAD: usize>(&self, filters: F) -> Tensor<T, S::Convolved>
    where
        T: Float,
        S: Conv1d<F::Shape, Window<STRIDE, STRIDE, PAD, PAD>>;
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout, F: Operand<T>> Convolve<T, S, F>
    for Tensor<T, S, B, L>
{
    #[track_caller]
    fn conv2d<const STRIDE: usize, const PAD: usize>(&self, filters: F) -> Tensor<T, S::Convolved>
    where
        T: Float,
        S: Conv2d<F::Shape, Square<STRIDE, PAD>>,
    {
        self.conv2d_with(filters, Square::<STRIDE, PAD>::default())
    }

    #[track_caller]
    fn conv1d<const STRIDE: usize, const PAD: usize>(&self, filters: F) -> Tensor<T, S::Convolved>
    where
        T: Float,
        S: Conv1d<F::Shape, Square<STRIDE, PAD>>,
    {
        self.conv1d_with(filters, Square::<STRIDE, PAD>::default())
    }
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`conv2d`](Convolve::conv2d) with any [`Window`].
    ///
    /// # Panics
    ///
    /// If the filters do not split evenly into the groups, or run-time numbers of channels differ.
    ///
    /// ```
    /// # use tensor::{nn::Window, prelude::*};
    /// let depthwise = tensor![[[[1.0]], [[2.0]]]].conv2d_with(tensor![[[[10.0]]], [[[100.0]]]], Window::new().groups::<2>());
    /// assert_eq!(depthwise, tensor![[[[10.0]], [[200.0]]]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn conv2d_with<F: Operand<T>, W: AnyWindow>(
        &self,
        filters: F,
        _window: W,
    ) -> Tensor<T, S::Convolved>
    where
        T: Float,
        S: Conv2d<F::Shape, W>,
    {
        self.convolved::<W, _>(filters.as_view())
    }

    /// [`conv1d`](Convolve::conv1d) with any [`Window`], of whose pairs it uses the second. It panics as
    /// [`conv2d_with`](Self::conv2d_with) does.
    ///
    /// ```
    /// # use tensor::{nn::Window, prelude::*};
    /// let apart = Window::new().dilation::<1, 2>();
    /// assert_eq!(tensor![[[1.0, 4.0, 9.0]]].conv1d_with(tensor![[[-1.0, 1.0]]], apart), tensor![[[8.0]]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn conv1d_with<F: Operand<T>, W: AnyWindow>(
        &self,
        filters: F,
        _window: W,
    ) -> Tensor<T, S::Convolved>
    where
        T: Float,
        S: Conv1d<F::Shape, W>,
    {
        self.convolved::<W, _>(filters.as_view())
    }

    #[track_caller]
    fn convolved<W: AnyWindow, O: Shape>(
        &self,
        filters: View<'_, T, impl Shape, impl Layout>,
    ) -> Tensor<T, O> {
        let sides = |sizes: &[usize]| [if S::RANK == 4 { sizes[2] } else { 1 }, sizes[S::RANK - 1]];
        let (mut slides, groups) = (
            W::slides(
                sides(self.sizes().as_ref()),
                sides(filters.sizes().as_ref()),
            ),
            W::Groups::default().size(),
        );
        if S::RANK == 3 {
            slides[0].pad = 0;
        }
        let images = computing!(T, R => into_type(convolve::<R>(with_type(self.detach()).erased(), with_type(filters.detach()).erased(), slides, groups)));
        step!(Op::Convolve { slides, groups }, self, filters).finish(relabelled(images))
    }
}

/// The images under their shape's type, which has no rows if it has three axes.
fn relabelled<T: Scalar, O: Shape>(images: Tensor<T, Images>) -> Tensor<T, O> {
    let mut sizes = images.sizes();
    sizes[O::RANK - 1] = sizes[3];
    images
        .with_shape(shape::from_sizes(&sizes[..O::RANK]))
        .expect("the lengths are the same")
}

#[track_caller]
fn convolve<T: Real>(
    mut images: DynView<'_, T>,
    mut filters: DynView<'_, T>,
    slides: [Slide; 2],
    groups: usize,
) -> Tensor<T, Images> {
    if images.sizes().len() == 3 {
        (images, filters) = (images.unsqueeze(2), filters.unsqueeze(2));
    }
    Filters::new(View::from_erased(&filters), groups, false).apply(
        View::from_erased(&images),
        slides,
        Activation::Identity,
    )
}

/// A convolution with filters of the shape `F` that move as `W` says, for inference.
///
/// Its filters are packed once, and the bias and the activation are applied in the same pass. Wide 3×3
/// filters with a stride of 1 use Winograd's method, with less than half the multiplications. Its error
/// is relative to the pixels of a 4×4 tile, and a value that is not finite spreads over its tiles.
///
/// ```
/// use tensor::nn::{Activation, PackedConv2d, Window};
/// use tensor::prelude::*;
///
/// let filters = Tensor::<f32, Shape![2, 3, 3, 3]>::ones();
/// let layer = PackedConv2d::new(filters, Window::new().stride::<2, 2>()).bias(tensor![1.0, -30.0]);
/// let y = layer.activation(Activation::Relu).forward(Tensor::<f32, Shape![1, 3, 3, 5]>::ones());
/// assert_eq!(y, tensor![[[[28.0, 28.0]], [[0.0, 0.0]]]]);
/// ```
#[derive(Clone)]
pub struct PackedConv2d<T: Real, F: Shape, W = Window> {
    filters: Filters<T>,
    activation: Activation,
    shape: F,
    window: PhantomData<W>,
}

/// The [type's example](PackedConv2d) has each of these.
impl<T: Real, O: Dim, C: Dim, KH: Dim, KW: Dim, W: AnyWindow> PackedConv2d<T, (O, C, KH, KW), W> {
    /// Packs filters of `[O, C / groups, KH, KW]`.
    ///
    /// # Panics
    ///
    /// If they do not split evenly into the groups.
    #[must_use]
    #[track_caller]
    pub fn new(filters: impl Operand<T, Shape = (O, C, KH, KW)>, _window: W) -> Self {
        let (filters, groups) = (filters.as_view(), W::Groups::default().size());
        let is_plain = W::slides([1; 2], [1; 2])
            .iter()
            .all(|slide| (slide.stride, slide.dilation) == (1, 1));
        let packed = Filters::new(View::from_erased(&filters.erased()), groups, is_plain);
        Self {
            filters: packed,
            activation: Activation::Identity,
            shape: filters.shape(),
            window: PhantomData,
        }
    }

    /// Sets the bias, which is zero at first.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    #[must_use]
    #[track_caller]
    pub fn bias(mut self, bias: impl Operand<T, Shape = (O,)>) -> Self {
        self.filters
            .set_bias(checked_bias(&bias.as_view().erased(), self.shape.0.size()));
        self
    }

    /// Sets the activation, which is none at first.
    #[must_use]
    pub fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// Convolves images of `[N, C, H, W]`.
    ///
    /// # Panics
    ///
    /// If run-time numbers of channels differ.
    #[must_use]
    #[track_caller]
    pub fn forward<S: Conv2d<(O, C, KH, KW), W>>(
        &self,
        images: impl Operand<T, Shape = S>,
    ) -> Tensor<T, S::Convolved> {
        let images = images.as_view();
        let images = View::<T, Images, _>::from_erased(&images.erased());
        let slides = W::slides([images.sizes()[2], images.sizes()[3]], self.filters.taps());
        relabelled(self.filters.apply(images, slides, self.activation))
    }
}

impl<T: Real, F: Shape, W> fmt::Debug for PackedConv2d<T, F, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PackedConv2d");
        fields
            .field("filters", &self.shape)
            .field("activation", &self.activation)
            .finish_non_exhaustive()
    }
}
