//! The distinct values of a tensor.

use crate::element::Element;
use crate::kernels::sort::{Direction, Groups, KeyColumns};
use crate::shape::{Dyn, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

/// The groups of equal cells in a tensor of shape `S`. [`Tensor::unique_all`] finds them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unique<T: Element, S: Shape> {
    /// The value of each group, in ascending order.
    pub values: Tensor<T, (Dyn,)>,
    /// The number of each group's first cell, in row-major order.
    pub indices: Tensor<i64, (Dyn,)>,
    /// The group of each cell, so that `values.take::<0>(inverse)` is the tensor again.
    pub inverse: Tensor<i64, S>,
    /// The number of cells in each group.
    pub counts: Tensor<i64, (Dyn,)>,
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The distinct values, in the order that a derived `Ord` would give.
    ///
    /// All NaNs are one value, which is last, and so are the two zeros. The first cell stands for each.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[3, 1], [3, 2]].unique().as_slice(), [1, 2, 3]);
    /// assert_eq!(tensor![Some(1), None, Some(1)].unique().to_vec(), [None, Some(1)]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "unique_values", alias = "distinct")]
    pub fn unique(&self) -> Tensor<T, (Dyn,)> {
        self.unique_all().values
    }

    /// The [`unique`](Self::unique) values, with their counts and the group of each cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let groups = tensor![30, 10, 30].unique_all();
    /// assert_eq!(groups.values.as_slice(), [10, 30]);
    /// assert_eq!(groups.counts.as_slice(), [1, 2]);
    /// // The sum of another column in each group.
    /// let totals = groups.inverse.bincount_weighted(tensor![0.5, 1.0, 2.0], 0);
    /// assert_eq!(totals.as_slice(), [1.0, 2.5]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(
        alias = "unique_counts",
        alias = "unique_inverse",
        alias = "group_by",
        alias = "value_counts"
    )]
    pub fn unique_all(&self) -> Unique<T, S> {
        let (mut keys, mut inverse) = (
            KeyColumns::new(self.len()),
            Tensor::zeros_shaped(self.shape()),
        );
        keys.push(&self.detached(), Direction::Ascending);
        let Groups { firsts, counts } = Groups::of(&keys, inverse.as_mut_slice());
        let indices = Tensor::from(&firsts);
        Unique {
            values: self.with_flat(|cells| cells.taken(indices.shape(), 0, indices.erased())),
            indices,
            inverse,
            counts: Tensor::from(&counts),
        }
    }
}
