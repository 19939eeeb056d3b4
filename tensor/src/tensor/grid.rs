//! Evenly spaced values, and grids of coordinates.

use super::{Operand, Tensor};
use crate::element::Element;
use crate::scalar::{Float, cast};
use crate::shape::{self, Dim, Layout, OneAxis, Shape, StaticShape};
use crate::storage::Storage;

impl<T: Float, D: Dim> Tensor<T, (D,)> {
    /// Evenly spaced values from `start` to `end`, both included. A single value is `start`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<f32, Shape![3]>::linspace(1.0, 2.0), tensor![1.0, 1.5, 2.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn linspace(start: T, end: T) -> Self
    where
        (D,): StaticShape,
    {
        Self::linspace_shaped(Default::default(), start, end)
    }

    /// [`linspace`](Self::linspace) for any length.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::linspace_shaped(shape![_ = 3], 1.0, 0.0).to_vec(), [1.0, 0.5, 0.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn linspace_shaped(shape: (D,), start: T, end: T) -> Self {
        Self::generate(shape, spaced(start, end, shape.0.size().saturating_sub(1)))
    }
}

fn spaced<T: Float>(start: T, end: T, steps: usize) -> impl Fn(usize) -> T {
    let (from, to): (f64, f64) = (cast(start), cast(end));
    // The distance between two finite numbers may not be finite.
    let unit = if (to - from).is_finite() { 1.0 } else { 2.0 };
    let step = (to / unit - from / unit) / steps as f64;
    move |at| match at {
        0 => start,
        _ if at == steps => end,
        _ => cast((from / unit + at as f64 * step) * unit),
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The x and the y of each point of a grid, whose columns follow `self` and whose rows follow `y`,
    /// as in NumPy.
    ///
    /// Broadcasting needs no grid, and serves any number of axes: `&x + y.unsqueeze::<1>()`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (x, y) = tensor![1, 2, 3].meshgrid(tensor![7, 8]);
    /// assert_eq!((x, y), (tensor![[1, 2, 3], [1, 2, 3]], tensor![[7, 7, 7], [8, 8, 8]]));
    /// ```
    #[must_use]
    #[track_caller]
    pub fn meshgrid<R: OneAxis>(
        &self,
        y: impl Operand<T, Shape = R>,
    ) -> (Tensor<T, (R::Dim, S::Dim)>, Tensor<T, (R::Dim, S::Dim)>)
    where
        S: OneAxis,
    {
        let y = y.as_view();
        let (rows, columns): (R::Dim, S::Dim) = shape::from_sizes(&[y.len(), self.len()]);
        let x = self.view().stretch((rows, columns)).to_dense();
        (x, y.stretch((columns, rows)).t().to_dense())
    }
}
