//! How a filter moves over an image, as a type.

use crate::kernels::nn::Slide;
use crate::shape::{Const, Dim, One};
use std::marker::PhantomData;

/// The strides, the padding, the dilation and the groups of a convolution or a pooling. They are part of
/// the type, so the result's lengths follow from them.
///
/// Each pair of parameters is for the rows and then the columns. A convolution along one axis uses
/// the second.
///
/// ```
/// use tensor::{nn::Window, prelude::*};
///
/// let (x, filters) = (Tensor::<f32, Shape![1, 6, 9, 9]>::ones(), Tensor::<f32, Shape![4, 3, 3, 1]>::ones());
/// let window = Window::new().stride::<2, 1>().pad::<2, 0>().dilation::<2, 1>().groups::<2>();
/// assert_eq!(x.conv2d_with(filters, window).sizes(), [1, 4, 5, 9]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window<
    const SY: usize = 1,
    const SX: usize = 1,
    const PY: usize = 0,
    const PX: usize = 0,
    const DY: usize = 1,
    const DX: usize = 1,
    Groups = One,
>(PhantomData<Groups>);

impl Window {
    /// A stride of 1, with no padding, dilation or groups.
    ///
    /// ```
    /// use tensor::{nn::Window, prelude::*};
    ///
    /// assert_eq!(tensor![[1, 5], [7, 2]].max_pool2d_with(shape![1, 2], Window::new()), tensor![[5], [7]]);
    /// ```
    #[must_use]
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<
    const SY: usize,
    const SX: usize,
    const PY: usize,
    const PX: usize,
    const DY: usize,
    const DX: usize,
    G,
> Default for Window<SY, SX, PY, PX, DY, DX, G>
{
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The [type's example](Window) has each of these.
impl<
    const SY: usize,
    const SX: usize,
    const PY: usize,
    const PX: usize,
    const DY: usize,
    const DX: usize,
    G,
> Window<SY, SX, PY, PX, DY, DX, G>
{
    /// How far the window moves at each step.
    #[must_use]
    pub const fn stride<const Y: usize, const X: usize>(self) -> Window<Y, X, PY, PX, DY, DX, G> {
        Window(PhantomData)
    }

    /// The cells that are added on each side. They are zero, except that they never win a maximum.
    #[must_use]
    pub const fn pad<const Y: usize, const X: usize>(self) -> Window<SY, SX, Y, X, DY, DX, G> {
        Window(PhantomData)
    }

    /// How far apart the window's taps lie.
    #[must_use]
    pub const fn dilation<const Y: usize, const X: usize>(self) -> Window<SY, SX, PY, PX, Y, X, G> {
        Window(PhantomData)
    }

    /// Splits the channels and the filters into `N` groups, in which they meet only each other.
    #[must_use]
    pub const fn groups<const N: usize>(self) -> Window<SY, SX, PY, PX, DY, DX, Const<N>> {
        Window(PhantomData)
    }
}

/// Any [`Window`].
pub trait AnyWindow: Default {
    type Groups: Dim + Default;

    /// The motion along the rows and the columns of an image, for so many taps.
    fn slides(image: [usize; 2], taps: [usize; 2]) -> [Slide; 2];
}

impl<
    const SY: usize,
    const SX: usize,
    const PY: usize,
    const PX: usize,
    const DY: usize,
    const DX: usize,
    G: Dim + Default,
> AnyWindow for Window<SY, SX, PY, PX, DY, DX, G>
{
    type Groups = G;

    #[track_caller]
    fn slides(image: [usize; 2], taps: [usize; 2]) -> [Slide; 2] {
        const {
            assert!(
                SY > 0 && SX > 0 && DY > 0 && DX > 0,
                "a stride or a dilation must be at least 1"
            )
        };
        assert!(
            !taps.contains(&0),
            "a window needs at least one tap on each axis, but has {taps:?}"
        );
        [
            Slide {
                len: image[0],
                taps: taps[0],
                stride: SY,
                pad: PY,
                dilation: DY,
            },
            Slide {
                len: image[1],
                taps: taps[1],
                stride: SX,
                pad: PX,
                dilation: DX,
            },
        ]
    }
}
