//! Appending to the first axis.

use super::copy::copying;
use super::{Operand, Source, Tensor};
use crate::element::Element;
use crate::shape::{self, Grow, Layout, Same, SameOtherAxes, Shape};
use crate::storage::Storage;

/// What [`extend`](Tensor::extend) appends to a tensor of shape `S`: a tensor with the same later axes,
/// a reference to one, or an iterator of what [`push`](Tensor::push) takes. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "cannot extend a tensor of `{T}` and shape `{S}` by `{Self}`",
    label = "this must be a tensor with the same axes after the first, or an iterator of rows"
)]
pub trait Rows<T: Element, S: Shape> {
    #[doc(hidden)]
    #[track_caller]
    fn __append_to(self, tensor: &mut Tensor<T, S>, _: Seal);
}

/// Only this crate can name it.
pub struct Seal;

#[diagnostic::do_not_recommend]
impl<T: Element, S: SameOtherAxes<0, R>, R: Shape, B: Storage, L: Layout> Rows<T, S>
    for &Tensor<T, R, B, L>
{
    fn __append_to(self, tensor: &mut Tensor<T, S>, _: Seal) {
        let sizes = self.sizes();
        let shape = tensor.lengthened(sizes.as_ref()[0], &sizes.as_ref()[1..]);
        tensor.grow(shape, copying(&self.erased()));
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: SameOtherAxes<0, R>, R: Shape, B: Storage, L: Layout> Rows<T, S>
    for Tensor<T, R, B, L>
{
    fn __append_to(self, tensor: &mut Tensor<T, S>, seal: Seal) {
        (&self).__append_to(tensor, seal);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Grow, I: Iterator<Item: Source<T, Shape: RowOf<S>>>> Rows<T, S> for I {
    fn __append_to(self, tensor: &mut Tensor<T, S>, _: Seal) {
        for row in self {
            tensor.push(row);
        }
    }
}

/// The shape is `S` without its first axis.
#[diagnostic::on_unimplemented(
    message = "cannot push a row of shape `{Self}` onto a tensor of shape `{S}`",
    label = "a row has the tensor's axes after the first",
    note = "`extend` appends several rows"
)]
pub trait RowOf<S>: Shape {}

#[diagnostic::do_not_recommend]
impl<S: shape::Axis<0>, R: Shape + Same<S::Without>> RowOf<S> for R {}

/// These take constant time for each cell on average, since the tensor keeps room to spare: at most as
/// much again. [`to_dense`](Self::to_dense) makes a copy without it.
///
/// The axis keeps its name, though other tensors with that name keep their length.
impl<T: Element, S: Shape> Tensor<T, S> {
    /// Appends a row, which is one element if there is only one axis.
    ///
    /// # Panics
    ///
    /// If the run-time lengths of the later axes differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut points = Tensor::<f32, _>::zeros_shaped(shape![_ = 0, 2]);
    /// points.push(tensor![1.0, 2.0]);
    /// assert_eq!(points.to_nested(), [[1.0, 2.0]]);
    ///
    /// let mut log = Tensor::from_iter([(1, true)]);
    /// log.push((2, false));
    /// assert_eq!(log.to_vec(), [(1, true), (2, false)]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn push(&mut self, row: impl Source<T, Shape: RowOf<S>>)
    where
        S: Grow,
    {
        if let Some(value) = row.__element() {
            return self.grow(self.lengthened(1, &[]), |cell| cell.generate(|_| value));
        }
        let row = row.__cells();
        let row = row.as_view();
        self.grow(
            self.lengthened(1, row.sizes().as_ref()),
            copying(&row.erased()),
        );
    }

    /// Appends the rows of a tensor, or those that an iterator gives.
    ///
    /// # Panics
    ///
    /// If the run-time lengths of the later axes differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = Tensor::from_iter([1]);
    /// x.extend(tensor![2, 3]);
    /// x.extend(4..6);
    /// assert_eq!(x.as_slice(), [1, 2, 3, 4, 5]);
    /// ```
    #[track_caller]
    #[doc(alias = "append")]
    pub fn extend(&mut self, rows: impl Rows<T, S>)
    where
        S: Grow,
    {
        rows.__append_to(self, Seal);
    }

    /// The shape with `count` more rows, whose lengths are `row`.
    #[inline]
    #[track_caller]
    fn lengthened(&self, count: usize, row: &[usize]) -> S {
        let sizes = self.sizes();
        assert!(
            sizes.as_ref()[1..] == *row,
            "cannot append rows of shape {row:?} to the shape {sizes:?}"
        );
        shape::resized(self.shape(), 0, sizes.as_ref()[0].saturating_add(count))
    }
}
