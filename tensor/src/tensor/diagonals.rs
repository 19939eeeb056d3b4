//! Diagonals and triangles of matrices. Leading axes are batches.

use super::trace::{Op, step};
use super::{Tensor, ViewMut};
use crate::element::{Element, filler};
use crate::shape::{self, Axis, Dyn, Insert, Inserted, Layout, Matrices, Shape, Square, Strided};
use crate::storage::Storage;

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The main diagonal of a square matrix, as the last axis. It never copies, so that of a
    /// [`ViewMut`](crate::ViewMut) can be written.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![[1, 2], [3, 4]];
    /// assert_eq!(x.view().diagonal(), tensor![1, 4]);
    /// x.view_mut().diagonal().fill(0);
    /// assert_eq!(x, tensor![[0, 2], [3, 0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn diagonal(self) -> Tensor<T, S::Vectors<S::Rows>, B, Strided>
    where
        S: Square,
    {
        shape::side(self.sizes().as_ref());
        self.remap().diagonal(S::RANK - 2, S::RANK - 1).finish()
    }

    /// The diagonal of any matrix that lies `offset` above the main one, or below it if that is
    /// negative. One outside the matrix is empty. It never copies.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2, 3], [4, 5, 6]].diagonal_at(1).to_vec(), [2, 6]);
    /// ```
    #[must_use]
    pub fn diagonal_at(self, offset: isize) -> Tensor<T, S::Vectors<Dyn>, B, Strided>
    where
        S: Matrices,
    {
        let axis = S::RANK - 1 - usize::from(offset < 0);
        let len = self.sizes().as_ref()[axis];
        let rest = self
            .remap()
            .narrow(axis, offset.unsigned_abs().min(len)..len);
        rest.diagonal(S::RANK - 2, S::RANK - 1).finish()
    }

    /// Square matrices with the last axis as their diagonal, and zeros elsewhere.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].diag_embed(), tensor![[1, 0], [0, 2]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "diag", alias = "from_diag")]
    pub fn diag_embed(&self) -> Tensor<T, Inserted<S, -1, S::Dim>>
    where
        S: Axis<-1> + Insert<-1>,
    {
        let (sizes, last) = (self.sizes(), S::POSITION);
        let sizes = [sizes.as_ref(), &sizes.as_ref()[last..]].concat();
        let mut matrices = Tensor::zeros_shaped(shape::from_sizes(&sizes));
        let diagonal = matrices.view_mut().remap().diagonal(last, last + 1);
        diagonal
            .finish::<S, Strided>()
            .erased_mut()
            .assign(&self.detached());
        step!(Op::DiagEmbed, self).finish(matrices)
    }

    /// A copy with zeros above the diagonal that lies `offset` above the main one.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].tril(0), tensor![[1, 0], [3, 4]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn tril(&self, offset: isize) -> Tensor<T, S>
    where
        S: Matrices,
    {
        self.band(i128::MIN / 2, offset as i128)
    }

    /// A copy with zeros below the diagonal that lies `offset` above the main one.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].triu(1), tensor![[0, 2], [0, 0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn triu(&self, offset: isize) -> Tensor<T, S>
    where
        S: Matrices,
    {
        self.band(offset as i128, i128::MAX / 2)
    }

    #[track_caller]
    pub(crate) fn band(&self, first: i128, last: i128) -> Tensor<T, S> {
        let (mut copy, sizes) = (self.detach().to_dense(), self.sizes());
        let (rows, columns) = (sizes.as_ref()[S::RANK - 2], sizes.as_ref()[S::RANK - 1]);
        keep_band(copy.view_mut().into_flat(), [rows, columns], [first, last]);
        step!(Op::Band(first, last), self).finish(copy)
    }
}

/// Clears all but the diagonals from `first` to `last`, in dense matrices.
fn keep_band<T: Element>(
    mut cells: ViewMut<'_, T, (Dyn,)>,
    [rows, columns]: [usize; 2],
    [first, last]: [i128; 2],
) {
    for (row, start) in (0..rows)
        .cycle()
        .zip((0..cells.len()).step_by(columns.max(1)))
    {
        let place =
            |diagonal: i128| start + (row as i128 + diagonal).clamp(0, columns as i128) as usize;
        for at in (start..place(first)).chain(place(last + 1)..start + columns) {
            cells.set([at], filler());
        }
    }
}
