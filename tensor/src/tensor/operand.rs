use super::{Seal, Tensor, View};
use crate::element::Element;
use crate::scalar::Scalar;
use crate::shape::{Dense, Layout, Shape};
use crate::storage::Storage;

/// The second argument of an operation: a tensor of `T`, a reference to one, or a scalar, which
/// counts as a tensor with no axes. The trait is sealed.
// `T` is a parameter so that the literal in `x * 2.0` takes the tensor's element type.
#[diagnostic::on_unimplemented(
    message = "expected a tensor or scalar of `{T}`, found `{Self}`",
    note = "element types never convert by themselves: `astype` converts a tensor"
)]
pub trait Operand<T: Element>: SealedFor<T> + Sized {
    /// Its shape.
    type Shape: Shape;

    #[doc(hidden)]
    type Layout: Layout;

    #[doc(hidden)]
    fn as_view(&self) -> View<'_, T, Self::Shape, Self::Layout>;

    /// Whether `__reuse` can succeed. If not, the path that reuses memory is not compiled.
    #[doc(hidden)]
    const __MAY_OWN: bool = false;

    /// Gives up the operand's memory for reuse, if it is owned and dense and no tape reads it. That drops
    /// its mark, so users cannot call it.
    #[doc(hidden)]
    #[inline(always)]
    fn __reuse(self, _: Seal) -> Result<Tensor<T, Self::Shape>, Self> {
        Err(self)
    }
}

pub trait Sealed {}

impl<T: Scalar> Sealed for T {}
impl<T: Element, S: Shape, B: Storage, L: Layout> Sealed for Tensor<T, S, B, L> {}
impl<T: Element, S: Shape, B: Storage, L: Layout> Sealed for &Tensor<T, S, B, L> {}

/// `Sealed` alone would let a user implement `Operand<Theirs>` for any of those types.
pub trait SealedFor<T>: Sealed {}

impl<T: Scalar> SealedFor<T> for T {}
impl<T: Element, S: Shape, B: Storage, L: Layout> SealedFor<T> for Tensor<T, S, B, L> {}
impl<T: Element, S: Shape, B: Storage, L: Layout> SealedFor<T> for &Tensor<T, S, B, L> {}

#[diagnostic::do_not_recommend]
impl<T: Scalar> Operand<T> for T {
    type Shape = ();
    type Layout = Dense;

    #[inline(always)]
    fn as_view(&self) -> View<'_, T, ()> {
        View::from_slice(std::slice::from_ref(self)).expect("no axes hold one value")
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Operand<T> for Tensor<T, S, B, L> {
    type Shape = S;
    type Layout = L;

    const __MAY_OWN: bool = B::MAY_OWN;

    #[inline(always)]
    fn as_view(&self) -> View<'_, T, S, L> {
        self.view()
    }

    #[inline(always)]
    fn __reuse(self, _: Seal) -> Result<Tensor<T, S>, Self> {
        self.try_into_unmarked()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Operand<T> for &Tensor<T, S, B, L> {
    type Shape = S;
    type Layout = L;

    #[inline(always)]
    fn as_view(&self) -> View<'_, T, S, L> {
        self.view()
    }
}
