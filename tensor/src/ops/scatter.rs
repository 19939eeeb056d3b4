//! Writing to the cells that a tensor of indices names.

use crate::element::Element;
use crate::kernels::indexed::Positions;
use crate::scalar::{Integer, Number};
use crate::shape::{self, Absorb, Axis, DimAt, Layout, OneAxis, SameOtherAxes, Shape, With};
use crate::storage::{Storage, Writable};
use crate::tensor::{IndexCell, Operand, Source, Tensor};

/// Gives tensors [`index_add`](Self::index_add) and [`put_along_axis`](Self::put_along_axis). It is
/// sealed, and in the prelude.
///
/// Indices are of any integer type, and negative ones count from the end. All are checked before a
/// cell is written.
// See `Narrow` for why this is a trait.
pub trait Scatter<T: Element, S: Shape, I: Element, R: Operand<I>, V: Source<T>>:
    crate::tensor::Sealed
{
    /// Adds position `k` along axis `A` of `values` to position `indices[k]`, for each `k` in turn.
    /// `values` broadcasts, and an index may repeat.
    ///
    /// # Panics
    ///
    /// If an index is out of bounds, or run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut totals = Tensor::<i32, Shape![4]>::zeros();
    /// totals.index_add::<0>(tensor![3, 0, 3], tensor![5, 6, 7]);
    /// assert_eq!(totals, tensor![6, 0, 0, 12]);
    /// ```
    #[doc(alias = "scatter_add")]
    fn index_add<const A: isize>(&mut self, indices: R, values: V)
    where
        T: Number,
        I: Integer + IndexCell,
        R::Shape: OneAxis,
        S: Axis<A>,
        With<S, A, DimAt<R::Shape, 0>>: Absorb<V::Shape>;

    /// For each cell of `indices`, writes the same cell of `values` to that position along axis `A`.
    /// `values` broadcasts, and where an index repeats, the last one wins.
    ///
    /// # Panics
    ///
    /// If an index is out of bounds, or run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut one_hot = Tensor::<f32, Shape![2, 3]>::zeros();
    /// one_hot.put_along_axis::<1>(tensor![[2], [0]], 1.0);
    /// assert_eq!(one_hot, tensor![[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
    /// ```
    fn put_along_axis<const A: isize>(&mut self, indices: R, values: V)
    where
        I: Integer + IndexCell,
        S: SameOtherAxes<A, R::Shape>,
        R::Shape: Absorb<V::Shape>;
}

impl<
    T: Element,
    S: Shape,
    B: Storage + Writable,
    L: Layout,
    I: Element,
    R: Operand<I>,
    V: Source<T>,
> Scatter<T, S, I, R, V> for Tensor<T, S, B, L>
{
    #[track_caller]
    fn index_add<const A: isize>(&mut self, indices: R, values: V)
    where
        T: Number,
        I: Integer + IndexCell,
        R::Shape: OneAxis,
        S: Axis<A>,
        With<S, A, DimAt<R::Shape, 0>>: Absorb<V::Shape>,
    {
        let (axis, values) = (S::POSITION, values.__cells());
        let positions = Positions::new(indices.as_view().erased(), &self.erased(), axis);
        let added: With<S, A, DimAt<R::Shape, 0>> =
            shape::resized(self.shape(), axis, positions.len());
        let values = values.as_view().stretch_to_fit(added);
        self.erased_mut()
            .index_add(axis, &positions, &values.erased());
    }

    #[track_caller]
    fn put_along_axis<const A: isize>(&mut self, indices: R, values: V)
    where
        I: Integer + IndexCell,
        S: SameOtherAxes<A, R::Shape>,
        R::Shape: Absorb<V::Shape>,
    {
        let (axis, indices, values) = (S::POSITION, indices.as_view(), values.__cells());
        let positions = self.positions_along("put", axis, indices);
        let values = values.as_view().stretch_to_fit(indices.shape());
        self.erased_mut()
            .put_along_axis(axis, &positions, &values.erased());
    }
}
