//! The kernels compute in `f32` or `f64`. These take the 16-bit floats there and back, and copy no others.

use crate::kernels::DynView;
use crate::scalar::{Scalar, same_type};
use crate::shape::{Layout, Shape};
use crate::tensor::{Tensor, View};

/// The cells of a view, or their copy.
pub(crate) enum Cells<'a, T: Scalar, S: Shape> {
    Borrowed(DynView<'a, T>),
    Copied(Tensor<T, S>),
}

impl<T: Scalar, S: Shape> Cells<'_, T, S> {
    #[inline]
    pub(crate) fn erased(&self) -> DynView<'_, T> {
        match self {
            Self::Borrowed(cells) => *cells,
            Self::Copied(cells) => cells.erased(),
        }
    }

    /// The values of what [`dense`] gave.
    #[inline]
    pub(crate) fn values(&self) -> &[T] {
        self.erased().as_slice().unwrap_or_default()
    }
}

/// The cells as ones of `U`.
#[inline]
#[track_caller]
pub(crate) fn with_type<T: Scalar, U: Scalar, S: Shape>(
    x: View<'_, T, S, impl Layout>,
) -> Cells<'_, U, S> {
    type Same<T, U> = for<'a> fn(DynView<'a, T>) -> DynView<'a, U>;
    if const { T::TYPE as u8 == U::TYPE as u8 } {
        Cells::Borrowed(same_type::<Same<T, T>, Same<T, U>>(|x| x)(x.into_erased()))
    } else {
        Cells::Copied(x.astype())
    }
}

/// The cells as dense ones of `U`.
#[inline]
#[track_caller]
pub(crate) fn dense<T: Scalar, U: Scalar, S: Shape>(
    x: View<'_, T, S, impl Layout>,
) -> Cells<'_, U, S> {
    if x.is_dense() {
        with_type(x)
    } else {
        Cells::Copied(into_type(x.to_dense()))
    }
}

/// The tensor as one of `U`.
#[inline]
#[track_caller]
pub(crate) fn into_type<T: Scalar, U: Scalar, S: Shape>(x: Tensor<T, S>) -> Tensor<U, S> {
    type Same<T, U, S> = fn(Tensor<T, S>) -> Tensor<U, S>;
    if const { T::TYPE as u8 == U::TYPE as u8 } {
        same_type::<Same<T, T, S>, Same<T, U, S>>(|x| x)(x)
    } else {
        x.astype()
    }
}

/// Evaluates `$body` with `$R` as the type that the float `$T` computes in.
macro_rules! computing {
    ($T:ty, $R:ident => $body:expr) => {
        if const { size_of::<$T>() == size_of::<f64>() } {
            type $R = f64;
            $body
        } else {
            type $R = f32;
            $body
        }
    };
}
pub(crate) use computing;
