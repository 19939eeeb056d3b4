//! The pieces of a tensor along one axis.
#![allow(unsafe_code)]

use super::Tensor;
use crate::element::{Element, Tree};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

/// The pieces of a tensor along one axis, each of shape `S`. [`Tensor::iter_axis`] and
/// [`Tensor::chunks_exact`] make it.
#[must_use = "iterators are lazy"]
pub struct AxisIter<T: Element, S: Shape, B: Storage, L: Layout> {
    /// Piece 0, if there is one. It is only a pattern: its cells are never touched through it.
    first: Option<Tensor<T, S, B, L>>,
    /// Piece `k` is `k * step` cells further on. No two have the same position along the axis.
    step: isize,
    /// The pieces that have not been given out.
    left: Range<usize>,
}

impl<T: Element, S: Shape, B: Storage, L: Layout> AxisIter<T, S, B, L> {
    #[inline]
    pub(super) fn positions<W: Shape, M: Layout>(whole: Tensor<T, W, B, M>, axis: usize) -> Self {
        let (count, step) = (whole.sizes().as_ref()[axis], whole.strides().as_ref()[axis]);
        let first = (count > 0).then(|| whole.remap().pick(axis, 0).finish());
        Self {
            first,
            step,
            left: 0..count,
        }
    }

    #[inline]
    pub(super) fn chunks<W: Shape, M: Layout>(
        whole: Tensor<T, W, B, M>,
        axis: usize,
        len: usize,
    ) -> Self {
        let count = whole.sizes().as_ref()[axis] / len;
        let step = whole.strides().as_ref()[axis].wrapping_mul(len as isize);
        let first = (count > 0).then(|| whole.remap().narrow(axis, 0..len).finish());
        Self {
            first,
            step,
            left: 0..count,
        }
    }

    /// Gives out the piece that `take` removes from those that are left.
    #[inline]
    fn piece(
        &mut self,
        take: impl FnOnce(&mut Range<usize>) -> Option<usize>,
    ) -> Option<Tensor<T, S, B, L>> {
        let (index, first) = (take(&mut self.left)?, self.first.as_ref()?);
        let pointers = T::Leaves::offset(first.pointers(), self.step.wrapping_mul(index as isize));
        let storage = first.storage().select(0..T::Leaves::COLUMNS);
        // SAFETY: these are cells of the whole tensor, and each index is given out only once.
        Some(unsafe { Tensor::from_parts(pointers, first.shape(), first.strides(), storage) })
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Iterator for AxisIter<T, S, B, L> {
    type Item = Tensor<T, S, B, L>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.piece(Range::next)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.piece(|left| left.nth(n))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> DoubleEndedIterator for AxisIter<T, S, B, L> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.piece(Range::next_back)
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> ExactSizeIterator for AxisIter<T, S, B, L> {}

impl<T: Element, S: Shape, B: Storage, L: Layout> FusedIterator for AxisIter<T, S, B, L> {}

// Only for views: a clone of any other would give out the same cells twice, or copy one piece.
impl<T: Element, S: Shape, L: Layout> Clone for AxisIter<T, S, crate::storage::Ref<'_>, L> {
    fn clone(&self) -> Self {
        Self {
            left: self.left.clone(),
            ..*self
        }
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> fmt::Debug for AxisIter<T, S, B, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AxisIter")
            .field("left", &self.left)
            .finish_non_exhaustive()
    }
}
