//! Copies of the cells that a tensor of indices names.

use super::trace::{Op, step};
use super::{Operand, Tensor, View, operand::Sealed};
use crate::element::Element;
use crate::kernels::DynView;
use crate::kernels::indexed::Positions;
use crate::scalar::Integer;
use crate::shape::{self, Layout, SameOtherAxes, Shape, Splice, Spliced};
use crate::storage::Storage;

/// [`Integer`], with advice for the caller of `take`. rustc takes whatever is not a tensor for a
/// scalar, so a slice of indices arrives here as the type of one index.
#[diagnostic::on_unimplemented(
    message = "the indices must be a tensor, not `{Self}`",
    label = "this needs a tensor of fixed-width integers, such as `i64`",
    note = "write constants as `tensor![0, 2]`, and a slice as `Tensor::from_iter(indices.iter().map(|&i| i as i64))`"
)]
pub trait IndexCell: Integer {}

#[diagnostic::do_not_recommend]
impl<I: Integer> IndexCell for I {}

/// No type implements it.
pub trait Never: IndexCell {}

// These never apply. Where a second impl fails beside the one above, rustc reports `IndexCell`
// itself, and not the `Integer` behind it.
macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> IndexCell for $list where Self: Never {}
    )*};
}
lists! {
    [I] &[I];
    [I] Vec<I>;
    [I] &Vec<I>;
    [I, const N: usize] [I; N];
    [I, const N: usize] &[I; N];
}

/// Gives tensors [`take`](Self::take) and [`take_along_axis`](Self::take_along_axis). It is
/// sealed, and in the prelude.
///
/// Indices are of any integer type, and negative ones count from the end.
// See `Narrow` for why this is a trait.
pub trait Take<T: Element, S: Shape, I: Element, R: Operand<I>>: Sealed {
    /// Copies the positions of axis `A` that `indices` names. Its axes replace that one.
    ///
    /// # Panics
    ///
    /// If an index is out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let table = tensor![[0, 1], [10, 11], [20, 21]];
    /// assert_eq!(table.take::<0>(tensor![-1, 0]), tensor![[20, 21], [0, 1]]);
    /// ```
    #[must_use]
    fn take<const A: isize>(&self, indices: R) -> Tensor<T, Spliced<S, A, R::Shape>>
    where
        I: Integer + IndexCell,
        S: Splice<A, R::Shape>;

    /// For each cell of `indices`, copies the cell that has that position along axis `A`, and the
    /// same one along the others.
    ///
    /// # Panics
    ///
    /// If an index is out of bounds, or the run-time lengths of the other axes differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let scores = tensor![[1, 9], [8, 2]];
    /// assert_eq!(scores.take_along_axis::<1>(tensor![[1], [0]]), tensor![[9], [8]]);
    /// ```
    #[must_use]
    fn take_along_axis<const A: isize>(&self, indices: R) -> Tensor<T, R::Shape>
    where
        I: Integer + IndexCell,
        S: SameOtherAxes<A, R::Shape>;
}

impl<T: Element, S: Shape, B: Storage, L: Layout, I: Element, R: Operand<I>> Take<T, S, I, R>
    for Tensor<T, S, B, L>
{
    #[track_caller]
    fn take<const A: isize>(&self, indices: R) -> Tensor<T, Spliced<S, A, R::Shape>>
    where
        I: Integer + IndexCell,
        S: Splice<A, R::Shape>,
    {
        let (indices, axis) = (indices.as_view(), S::POSITION);
        let sizes = self.sizes();
        let sizes = sizes.as_ref();
        let mut taken = <Spliced<S, A, R::Shape> as Shape>::Index::default();
        let after = axis + R::Shape::RANK;
        taken.as_mut()[..axis].copy_from_slice(&sizes[..axis]);
        taken.as_mut()[axis..after].copy_from_slice(indices.sizes().as_ref());
        taken.as_mut()[after..].copy_from_slice(&sizes[axis + 1..]);
        self.taken(shape::from_sizes(taken.as_ref()), axis, indices.erased())
    }

    #[track_caller]
    fn take_along_axis<const A: isize>(&self, indices: R) -> Tensor<T, R::Shape>
    where
        I: Integer + IndexCell,
        S: SameOtherAxes<A, R::Shape>,
    {
        self.taken_along(S::POSITION, indices.as_view())
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// `take`, for a caller that knows the result's shape.
    #[track_caller]
    pub(crate) fn taken<O: Shape>(
        &self,
        shape: O,
        axis: usize,
        indices: DynView<'_, impl Integer>,
    ) -> Tensor<T, O> {
        let positions = Positions::new(indices, &self.detached(), axis);
        step!(Op::Take(axis), self, indices).finish(self.taken_at(shape, axis, &positions))
    }

    #[track_caller]
    pub(crate) fn taken_at<O: Shape>(
        &self,
        shape: O,
        axis: usize,
        positions: &Positions,
    ) -> Tensor<T, O> {
        Tensor::build(shape, |output| {
            output.take(&self.detached(), axis, positions)
        })
    }

    /// `take_along_axis`, with no bound on the shapes.
    #[track_caller]
    pub(crate) fn taken_along<O: Shape>(
        &self,
        axis: usize,
        indices: View<'_, impl Integer, O, impl Layout>,
    ) -> Tensor<T, O> {
        let positions = self.positions_along("take", axis, indices);
        step!(Op::TakeAlong(axis), self, indices).finish(Tensor::build(indices.shape(), |output| {
            output.take_along_axis(&self.detached(), axis, &positions)
        }))
    }

    /// Checks `indices`, which must agree with `self` on the other axes.
    #[track_caller]
    pub(crate) fn positions_along(
        &self,
        verb: &str,
        axis: usize,
        indices: View<'_, impl Integer, impl Shape, impl Layout>,
    ) -> Positions {
        let (source, indices) = (self.detached(), indices.into_erased());
        let (sizes, wanted) = (source.sizes(), indices.sizes());
        assert!(
            sizes[..axis] == wanted[..axis] && sizes[axis + 1..] == wanted[axis + 1..],
            "cannot {verb} along axis {axis} of the shape {sizes:?} with indices of shape {wanted:?}",
        );
        Positions::new(indices, &source, axis)
    }
}
