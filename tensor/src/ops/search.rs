//! Looking cells up among other values.

use super::apply::mapped;
use crate::kernels::sort::{member_of, place_in};
use crate::scalar::Scalar;
use crate::shape::{Layout, OneAxis, Shape};
use crate::storage::Storage;
use crate::tensor::{Operand, Tensor};

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// For each cell of `values`, how many cells of `self` sort before it.
    ///
    /// `self` must be in the order of [`sort`](Self::sort). If it is not, the counts mean nothing.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![10, 20, 20, 30].searchsorted(tensor![20, 5, 99]), tensor![1, 0, 4]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn searchsorted<R: Operand<T>>(&self, values: R) -> Tensor<i64, R::Shape>
    where
        S: OneAxis,
    {
        let values = values.as_view();
        mapped(
            values.shape(),
            (values.detached(),),
            place_in(self.detached(), false),
        )
    }

    /// [`searchsorted`](Self::searchsorted), counting the cells that tie too.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![10, 20, 20, 30].searchsorted_right(tensor![20, 5]), tensor![3, 0]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "digitize")]
    pub fn searchsorted_right<R: Operand<T>>(&self, values: R) -> Tensor<i64, R::Shape>
    where
        S: OneAxis,
    {
        let values = values.as_view();
        mapped(
            values.shape(),
            (values.detached(),),
            place_in(self.detached(), true),
        )
    }

    /// Where the cell equals some cell of `members`, which has any shape. NaN equals nothing.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3].isin(tensor![3, 1]), tensor![true, false, true]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn isin(&self, members: impl Operand<T>) -> Tensor<bool, S> {
        mapped(
            self.shape(),
            (self.detached(),),
            member_of(&members.as_view().detached()),
        )
    }
}
