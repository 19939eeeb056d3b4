//! The layers of networks.

pub(crate) mod attention;
pub(super) mod halves;
pub(crate) mod layers;
pub(crate) mod planes;
pub(crate) mod rows;
pub(crate) mod winograd;

/// How a window moves along one axis of an image.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The length of the image.
    pub(crate) len: usize,
    pub(crate) taps: usize,
    pub(crate) stride: usize,
    pub(crate) pad: usize,
    pub(crate) dilation: usize,
}

impl Slide {
    pub(crate) fn padded(self) -> usize {
        self.len.saturating_add(self.pad.saturating_mul(2))
    }

    /// The number of windows, which is zero if none fits.
    pub(crate) fn count(self) -> usize {
        let reach = self.taps.saturating_sub(1).saturating_mul(self.dilation);
        self.padded().saturating_sub(reach).div_ceil(self.stride)
    }

    /// The windows in which `tap` is no padding.
    #[cfg(feature = "grad")]
    pub(super) fn landing(self, tap: usize) -> std::ops::Range<usize> {
        let from = |cell: usize| {
            cell.saturating_sub(tap * self.dilation)
                .div_ceil(self.stride)
                .min(self.count())
        };
        from(self.pad)..from(self.pad + self.len)
    }

    /// Where `tap` lands in one of those windows.
    #[cfg(feature = "grad")]
    #[inline(always)]
    pub(super) fn cell(self, window: usize, tap: usize) -> usize {
        window * self.stride + tap * self.dilation - self.pad
    }
}

/// A `$function` that is generic over native floats, as a pointer of the `$Type` for the real type `$T`.
macro_rules! for_native {
    ($T:ty, $Type:ident$(<$W:ty>)?, $function:ident) => {
        if const { <$T>::TYPE.has($crate::scalar::Precision::Single) } {
            $crate::scalar::same_type::<$Type<f32 $(, $W)?>, $Type<$T $(, $W)?>>($function::<f32 $(, $W)?>)
        } else {
            $crate::scalar::same_type::<$Type<f64 $(, $W)?>, $Type<$T $(, $W)?>>($function::<f64 $(, $W)?>)
        }
    };
}
use for_native;
