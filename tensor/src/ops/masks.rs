//! Keeping, finding and overwriting the cells that a mask picks.

use crate::element::Element;
use crate::kernels::elementwise;
use crate::kernels::indexed::{Positions, true_places};
use crate::scalar::Scalar;
use crate::shape::{self, Absorb, Along, Axis, Dyn, Layout, PerAxis, Shape};
use crate::storage::{Storage, Writable};
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Source, Tensor};

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Copies the positions of axis `A` at which `mask` is true.
    ///
    /// # Panics
    ///
    /// If the mask has another run-time length than the axis.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2], [3, 4], [5, 6]];
    /// let kept = x.compress::<0>(x.sum_axis::<1>().greater(5));
    /// assert_eq!(kept.to_nested(), [[3, 4], [5, 6]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "filter", alias = "masked_select")]
    pub fn compress<const A: isize>(
        &self,
        mask: impl Operand<bool, Shape: Along<A, S>>,
    ) -> Tensor<T, S::With<Dyn>>
    where
        S: Axis<A>,
    {
        let mask = mask.as_view();
        let positions = Positions::of_mask(&mask.erased(), &self.detached(), S::POSITION);
        let shape = shape::resized(self.shape(), S::POSITION, positions.len());
        step!(Op::Compress(S::POSITION), self, mask).finish(self.taken_at(
            shape,
            S::POSITION,
            &positions,
        ))
    }

    /// The values for which `f` gives `Some`, in row-major order. It takes one variant's payload out.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// enum Kind { Dust, Star { mass: f32 } }
    ///
    /// let kinds = tensor![Kind::Star { mass: 1.0 }, Kind::Dust, Kind::Star { mass: 9.0 }];
    /// let masses = kinds.filter_map(|kind| match kind {
    ///     Kind::Star { mass } => Some(mass),
    ///     _ => None,
    /// });
    /// assert_eq!(masses.as_slice(), [1.0, 9.0]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "payload")]
    pub fn filter_map<U: Element>(&self, f: impl Fn(T) -> Option<U> + Sync) -> Tensor<U, (Dyn,)> {
        self.map(f).drop_none()
    }

    /// Overwrites the cells at which `mask` is true with the same cells of `source`, which is a tensor
    /// or one element. Both broadcast.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![1, -2, 3, -4];
    /// x.assign_where(x.less(0), 0);
    /// assert_eq!(x, tensor![1, 0, 3, 0]);
    /// ```
    #[track_caller]
    #[doc(alias = "masked_fill", alias = "putmask")]
    pub fn assign_where<M: Operand<bool>, R: Source<T>>(&mut self, mask: M, source: R)
    where
        B: Writable,
        S: Absorb<M::Shape> + Absorb<R::Shape>,
    {
        let (mask, source) = (mask.as_view(), source.__cells());
        let source = source.as_view();
        let _: S = shape::broadcast_shapes(self.shape(), mask.shape());
        let _: S = shape::broadcast_shapes(self.shape(), source.shape());
        elementwise::update(
            self.erased_mut(),
            (mask.erased(), source.erased()),
            replace_if,
        );
    }
}

#[inline(always)]
fn replace_if<T>(old: T, (mask, new): (bool, T)) -> T {
    if mask { new } else { old }
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The indices of the cells that are not zero or `false`, in row-major order, as a tensor for each axis.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let [rows, columns] = tensor![[0, 7], [8, 9]].nonzero();
    /// assert_eq!((rows.to_vec(), columns.to_vec()), (vec![0, 1, 1], vec![1, 0, 1]));
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "argwhere", alias = "flatnonzero")]
    pub fn nonzero(&self) -> PerAxis<S, Tensor<i64, (Dyn,)>> {
        let places = true_places(&self.not_equal(T::ZERO).erased(), 1);
        S::per_axis(|axis| indices_along(&places, self.sizes().as_ref(), axis))
    }
}

/// The index along `axis` of the cells with these numbers.
fn indices_along(places: &[isize], sizes: &[usize], axis: usize) -> Tensor<i64, (Dyn,)> {
    let (len, step) = (sizes[axis], shape::count(&sizes[axis + 1..]));
    Tensor::generate((Dyn::new(places.len()),), |at| match sizes.len() {
        1 => places[at] as i64,
        _ => (places[at] as usize / step % len) as i64,
    })
}
