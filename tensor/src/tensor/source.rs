//! What can be written into a tensor.

use super::{Operand, Tensor};
use crate::element::Element;
use crate::shape::{Layout, Shape};
use crate::storage::Storage;

/// Cells to write: a tensor of `T`, a reference to one, or one element, which counts as a tensor with
/// no axes. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "expected a tensor or a value of `{T}`, found `{Self}`",
    note = "element types never convert by themselves: `astype` converts a tensor"
)]
pub trait Source<T: Element>: Sealed<T> {
    /// Its shape.
    type Shape: Shape;

    #[doc(hidden)]
    fn __cells(&self) -> impl Operand<T, Shape = Self::Shape>;

    /// The value, if this is one element. That spares it the columns of a tensor.
    #[doc(hidden)]
    #[inline(always)]
    fn __element(&self) -> Option<T> {
        None
    }
}

pub trait Sealed<T> {}

impl<T: Element> Sealed<T> for T {}
impl<T: Element, S: Shape, B: Storage, L: Layout> Sealed<T> for Tensor<T, S, B, L> {}
impl<T: Element, S: Shape, B: Storage, L: Layout> Sealed<T> for &Tensor<T, S, B, L> {}

#[diagnostic::do_not_recommend]
impl<T: Element> Source<T> for T {
    type Shape = ();

    fn __cells(&self) -> impl Operand<T, Shape = ()> {
        Tensor::<T, ()>::full(*self)
    }

    #[inline(always)]
    fn __element(&self) -> Option<T> {
        Some(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Source<T> for Tensor<T, S, B, L> {
    type Shape = S;

    fn __cells(&self) -> impl Operand<T, Shape = S> {
        self.view()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Source<T> for &Tensor<T, S, B, L> {
    type Shape = S;

    fn __cells(&self) -> impl Operand<T, Shape = S> {
        self.view()
    }
}
