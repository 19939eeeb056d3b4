//! Copies in which the cells have moved along an axis.

use super::trace::{Op, step};
use super::{Tensor, join::concat};
use crate::element::Element;
use crate::shape::{self, Axis, Dense, Dyn, Layout, Pad, Shape};
use crate::storage::Storage;

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// A copy with each cell `shift` positions further along axis `A`. Those that leave one end
    /// come in at the other.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3, 4].roll::<0>(1), tensor![4, 1, 2, 3]);
    /// assert_eq!(tensor![1, 2, 3, 4].roll::<0>(-1), tensor![2, 3, 4, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn roll<const A: isize>(&self, shift: isize) -> Tensor<T, S>
    where
        S: Axis<A>,
    {
        let len = self.sizes().as_ref()[S::POSITION];
        let wrapped = shift.checked_rem_euclid(len as isize).unwrap_or(0);
        let (front, back) = self.view().split_at::<A>(len - wrapped as usize);
        concat(back, front, S::POSITION)
    }

    /// A copy with `before` and `after` more positions along axis `A`, which hold `value`. Its
    /// length becomes a run-time one.
    ///
    /// # Panics
    ///
    /// If the result would have more than `isize::MAX` cells or bytes.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].pad::<0>(1, 2, 0).as_slice(), [0, 1, 2, 0, 0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn pad<const A: isize>(
        &self,
        before: usize,
        after: usize,
        value: T,
    ) -> Tensor<T, S::With<Dyn>>
    where
        S: Axis<A>,
    {
        let mut sizes = self.sizes();
        let end = sizes.as_ref()[S::POSITION].saturating_add(before);
        sizes.as_mut()[S::POSITION] = end.saturating_add(after);
        let mut padded = Tensor::full_shaped(shape::from_sizes(sizes.as_ref()), value);
        let middle = padded.view_mut().remap().narrow(S::POSITION, before..end);
        middle.finish::<S, S::Cut<Dense>>().assign(self.detach());
        step!(
            Op::Pad {
                axis: S::POSITION,
                before
            },
            self
        )
        .finish(padded)
    }

    /// [`pad`](Self::pad) by constants, so that a static length stays static.
    ///
    /// # Panics
    ///
    /// If the result would have more than `isize::MAX` cells or bytes.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let padded: Tensor<i32, Shape![5]> = tensor![1, 2].pad_const::<0, 1, 2>(0);
    /// assert_eq!(padded, tensor![0, 1, 2, 0, 0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn pad_const<const A: isize, const BEFORE: usize, const AFTER: usize>(
        &self,
        value: T,
    ) -> Tensor<T, S::Padded>
    where
        S: Pad<A, BEFORE, AFTER>,
    {
        self.pad::<A>(BEFORE, AFTER, value).remap().finish()
    }
}
