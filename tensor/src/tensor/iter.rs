//! Visiting every cell, in row-major order.

use super::{Tensor, View, make::advance};
use crate::element::Element;
use crate::kernels::{Iter, uninit};
use crate::shape::{Layout, Shape};
use crate::storage::{Storage, Writable};

impl<'a, T: Element, S: Shape, L: Layout> IntoIterator for View<'a, T, S, L> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    #[inline]
    #[track_caller]
    fn into_iter(self) -> Iter<'a, T> {
        self.into_erased().values()
    }
}

impl<'a, T: Element, S: Shape, B: Storage, L: Layout> IntoIterator for &'a Tensor<T, S, B, L> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    #[inline]
    #[track_caller]
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The values, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert!(tensor![[1, 2], [3, 4]].t().iter().eq([1, 3, 2, 4]));
    /// ```
    #[inline]
    #[track_caller]
    pub fn iter(&self) -> Iter<'_, T> {
        self.view().into_iter()
    }

    /// Each index with its value, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[0, 7], [9, 0]];
    /// let nonzero = x.indexed_iter().filter(|&(_, value)| value != 0);
    /// assert!(nonzero.eq([([0, 1], 7), ([1, 0], 9)]));
    /// ```
    #[inline]
    #[track_caller]
    pub fn indexed_iter(&self) -> impl ExactSizeIterator<Item = (S::Index, T)> {
        let (sizes, mut next) = (self.sizes(), S::Index::default());
        self.iter().map(move |value| {
            let index = next;
            advance(next.as_mut(), sizes.as_ref());
            (index, value)
        })
    }

    /// Copies the values out, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].to_vec(), [1, 2, 3, 4]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn to_vec(&self) -> Vec<T> {
        uninit::collect(self.iter())
    }

    /// Lets `f` change each value, in row-major order.
    ///
    /// The loop is compiled for each [`SimdLevel`](crate::SimdLevel), and vectorises across cells
    /// if `f` is plain arithmetic and choices.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut pairs = tensor![(1, 10), (2, 20)];
    /// pairs.for_each_mut(|(a, b)| *a += *b);
    /// assert_eq!(pairs, tensor![(11, 10), (22, 20)]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn for_each_mut(&mut self, f: impl FnMut(&mut T))
    where
        B: Writable,
    {
        self.erased_mut().for_each(f);
    }

    /// Writes `value` to every cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![1, 2, 3];
    /// x.view_mut().slice::<0>(1..).fill(0);
    /// assert_eq!(x, tensor![1, 0, 0]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn fill(&mut self, value: T)
    where
        B: Writable,
    {
        self.for_each_mut(set_to(value));
    }
}

/// Written where no shape is in scope, so that its loop is compiled once for each element.
fn set_to<T: Copy>(value: T) -> impl Fn(&mut T) {
    move |cell| *cell = value
}
