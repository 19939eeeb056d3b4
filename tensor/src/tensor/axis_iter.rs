//! The pieces of a tensor along one axis.

use super::{Tensor, remap::Pieces};
use crate::element::Element;
use crate::shape::{Layout, Shape};
use crate::storage::{Ref, Storage};
use std::fmt;
use std::iter::FusedIterator;

/// The pieces of a tensor along one axis, each of shape `S`. [`Tensor::iter_axis`] and
/// [`Tensor::chunks_exact`] make it.
#[must_use = "iterators are lazy"]
pub struct AxisIter<T: Element, S: Shape, B: Storage, L: Layout> {
    pub(super) pieces: Pieces<T, S, B, L>,
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Iterator for AxisIter<T, S, B, L> {
    type Item = Tensor<T, S, B, L>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.pieces.nth(0)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.pieces.nth(n)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.pieces.left().size_hint()
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> DoubleEndedIterator for AxisIter<T, S, B, L> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.pieces.next_back()
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> ExactSizeIterator for AxisIter<T, S, B, L> {}

impl<T: Element, S: Shape, B: Storage, L: Layout> FusedIterator for AxisIter<T, S, B, L> {}

impl<T: Element, S: Shape, L: Layout> Clone for AxisIter<T, S, Ref<'_>, L> {
    fn clone(&self) -> Self {
        Self {
            pieces: self.pieces.clone(),
        }
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> fmt::Debug for AxisIter<T, S, B, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AxisIter")
            .field("left", &self.pieces.left())
            .finish_non_exhaustive()
    }
}
