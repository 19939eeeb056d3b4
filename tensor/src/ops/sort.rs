//! Sorting along an axis.

use crate::kernels::sort::{self, Direction};
use crate::scalar::Scalar;
use crate::shape::rule::{NoLonger, Rule};
use crate::shape::{self, Axis, Const, Dyn, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{Op, step};

/// All of these are stable: ties keep their order. NaN counts as greater than any number, and the two
/// zeros tie. Records are ordered by [`sort_by_key`](Self::sort_by_key).
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// A copy in which each lane along axis `A` ascends.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[3, 1, 2], [0, 9, 4]].sort::<1>(), tensor![[1, 2, 3], [0, 4, 9]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sort<const A: isize>(&self) -> Tensor<T, S>
    where
        S: Axis<A>,
    {
        self.sorted(S::POSITION, Direction::Ascending)
    }

    /// A copy in which each lane along axis `A` descends.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![3, 1, 2].sort_descending::<0>(), tensor![3, 2, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sort_descending<const A: isize>(&self) -> Tensor<T, S>
    where
        S: Axis<A>,
    {
        self.sorted(S::POSITION, Direction::Descending)
    }

    /// The positions along axis `A` from which [`sort`](Self::sort) takes its cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![2.0, f32::NAN, 1.0, 2.0].argsort::<0>(), tensor![2, 0, 3, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn argsort<const A: isize>(&self) -> Tensor<i64, S>
    where
        S: Axis<A>,
    {
        self.first_in_order(self.shape(), S::POSITION, Direction::Ascending)
    }

    /// The positions along axis `A` from which [`sort_descending`](Self::sort_descending) takes its cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![2, 1, 2, 5].argsort_descending::<0>(), tensor![3, 0, 2, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn argsort_descending<const A: isize>(&self) -> Tensor<i64, S>
    where
        S: Axis<A>,
    {
        self.first_in_order(self.shape(), S::POSITION, Direction::Descending)
    }

    /// The `K` greatest cells of each lane along axis `A`, in descending order, and their positions.
    ///
    /// # Panics
    ///
    /// If a run-time axis is shorter than `K`. A static one is checked at `cargo build`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (values, indices) = tensor![0.1, 0.7, 0.0, 0.2].top_k::<0, 2>();
    /// assert_eq!((values, indices), (tensor![0.7, 0.2], tensor![1, 3]));
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "topk", alias = "argpartition")]
    pub fn top_k<const A: isize, const K: usize>(
        &self,
    ) -> (Tensor<T, S::With<Const<K>>>, Tensor<i64, S::With<Const<K>>>)
    where
        S: Axis<A>,
    {
        let () = NoLonger::<Const<K>, S::Dim>::HOLDS;
        self.greatest(S::POSITION, K)
    }

    /// [`top_k`](Self::top_k), for a `k` that is known only at run time.
    ///
    /// # Panics
    ///
    /// If the axis is shorter than `k`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (values, indices) = tensor![4, 9, 9].top_k_dyn::<0>(2);
    /// assert_eq!((values.to_vec(), indices.to_vec()), (vec![9, 9], vec![1, 2]));
    /// ```
    #[must_use]
    #[track_caller]
    pub fn top_k_dyn<const A: isize>(
        &self,
        k: usize,
    ) -> (Tensor<T, S::With<Dyn>>, Tensor<i64, S::With<Dyn>>)
    where
        S: Axis<A>,
    {
        self.greatest(S::POSITION, k)
    }

    #[track_caller]
    fn sorted(&self, axis: usize, direction: Direction) -> Tensor<T, S> {
        let mut sorted = Tensor::zeros_shaped(self.shape());
        sort::sort(sorted.as_mut_slice(), &self.detached(), axis, direction);
        step!(Op::Sort(axis, direction), self).finish(sorted)
    }

    #[track_caller]
    fn first_in_order<O: Shape>(
        &self,
        shape: O,
        axis: usize,
        direction: Direction,
    ) -> Tensor<i64, O> {
        let mut order = Tensor::zeros_shaped(shape);
        sort::argsort(order.as_mut_slice(), &self.detached(), axis, direction);
        order
    }

    #[track_caller]
    fn greatest<O: Shape>(&self, axis: usize, k: usize) -> (Tensor<T, O>, Tensor<i64, O>) {
        let sizes = self.sizes();
        assert!(
            k <= sizes.as_ref()[axis],
            "cannot take the top {k} along axis {axis} of the shape {sizes:?}"
        );
        let indices = self.first_in_order(
            shape::resized(self.shape(), axis, k),
            axis,
            Direction::Descending,
        );
        (self.taken_along(axis, indices.view()), indices)
    }
}
