use super::Shape;
use std::fmt::Debug;

/// How a tensor's cells lie in memory: [`Dense`] or [`Strided`].
pub trait Layout: Arrangement + Copy + Debug + Send + Sync + 'static {}

/// The working half of [`Layout`].
pub trait Arrangement {
    const DENSE: bool;

    /// What a tensor has to remember of its strides.
    type Stored<S: Shape>: Copy + Send + Sync;

    fn store<S: Shape>(strides: S::Strides) -> Self::Stored<S>;
    fn load<S: Shape>(shape: S, stored: Self::Stored<S>) -> S::Strides;
}

/// The cells lie in row-major order, with no gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dense;

/// The cells lie a fixed distance apart along each axis. It may be negative, or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Strided;

/// The layout is [`Dense`].
// A bound, since a method for `Dense` alone would only say that there is no such method.
#[diagnostic::on_unimplemented(
    message = "this needs a dense tensor, but the layout is `{Self}`",
    label = "its cells may be reordered or have gaps",
    note = "call `into_dense()` first, which copies if it must"
)]
pub trait IsDense: Layout {}

impl Layout for Dense {}
impl Layout for Strided {}
#[diagnostic::do_not_recommend]
impl IsDense for Dense {}

impl Arrangement for Dense {
    const DENSE: bool = true;
    type Stored<S: Shape> = ();

    #[inline(always)]
    fn store<S: Shape>(_: S::Strides) {}

    #[inline(always)]
    fn load<S: Shape>(shape: S, (): ()) -> S::Strides {
        let mut strides = S::Strides::default();
        dense_strides(shape.sizes().as_ref(), strides.as_mut());
        strides
    }
}

impl Arrangement for Strided {
    const DENSE: bool = false;
    type Stored<S: Shape> = S::Strides;

    #[inline(always)]
    fn store<S: Shape>(strides: S::Strides) -> S::Strides {
        strides
    }

    #[inline(always)]
    fn load<S: Shape>(_: S, strides: S::Strides) -> S::Strides {
        strides
    }
}

/// Fills in row-major strides. Those of an empty shape may wrap, and are never followed.
#[inline]
pub(crate) fn dense_strides(sizes: &[usize], strides: &mut [isize]) {
    let mut span = 1isize;
    for axis in (0..sizes.len()).rev() {
        strides[axis] = span;
        span = span.wrapping_mul(sizes[axis] as isize);
    }
}

/// Whether the strides visit consecutive cells. Those of axes of length 1 do not matter.
#[inline]
pub(crate) fn is_dense(sizes: &[usize], strides: &[isize]) -> bool {
    let (mut span, mut dense) = (1isize, true);
    for axis in (0..sizes.len()).rev() {
        dense &= sizes[axis] == 1 || strides[axis] == span;
        span = span.wrapping_mul(sizes[axis] as isize);
    }
    dense || span == 0
}
