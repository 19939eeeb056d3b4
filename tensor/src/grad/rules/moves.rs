//! Operations that copy cells to other places.

use super::{Computed, Flat, Lanes, Node, around, dense, matrices, shaped, viewed};
use crate::kernels::sort::Direction;
use crate::shape::{self, Dim, Dyn};
use crate::tensor::Tensor;

/// An index that the operation has found in range, counted from the start.
fn position(index: i64, len: usize) -> usize {
    if index < 0 {
        len - index.unsigned_abs() as usize
    } else {
        index as usize
    }
}

impl Node<'_> {
    /// The first operand starts `before` positions along the axis, and each other after the one before it.
    pub(super) fn join<R: Computed>(&mut self, axis: usize, before: usize, g: Flat<R>) {
        let outer = shape::count(&self.sizes(0)[..axis]);
        let rows = shaped(
            g.view(),
            (Dyn::<()>::new(outer), Dyn::<()>::new(g.len() / outer)),
        );
        let mut start = before * shape::count(self.sizes(0).get(axis + 1..).unwrap_or_default());
        for at in 0..self.inputs.len() {
            let end = start + shape::count(&self.sizes(at)[axis..]);
            if self.wants(at) {
                self.send(at, rows.slice::<1>(start..end).to_dense());
            }
            start = end;
        }
    }

    pub(super) fn diag_embed<R: Computed>(&mut self, g: Flat<R>) {
        let rank = self.sizes(0).len();
        let (batch, side, _) = around(self.sizes(0), rank - 1..rank);
        self.send(0, shaped(g, (batch, side, side)).diagonal_at(0).to_dense());
    }

    pub(super) fn band<R: Computed>(&mut self, first: i128, last: i128, g: Flat<R>) {
        let batch = matrices(self.sizes(0)).0.len();
        self.send(
            0,
            shaped(g, around(self.sizes(0), batch..batch + 1)).band(first, last),
        );
    }

    pub(super) fn take<R: Computed>(&mut self, axis: usize, indices: &[i64], g: Flat<R>) {
        let (_, len, inner) = around(self.sizes(0), axis..axis + 1);
        let (len, inner) = (len.size(), inner.size());
        self.add_with(0, |totals: &mut [R]| {
            for (totals, g) in totals
                .chunks_exact_mut(len * inner)
                .zip(g.as_slice().chunks_exact(indices.len() * inner))
            {
                for (&index, row) in indices.iter().zip(g.chunks_exact(inner)) {
                    totals[position(index, len) * inner..]
                        .iter_mut()
                        .zip(row)
                        .for_each(|(total, &x)| *total += x);
                }
            }
        });
    }

    pub(super) fn compress<R: Computed>(&mut self, axis: usize, g: Flat<R>) {
        let kept = (0..)
            .zip(self.cells::<bool>(1).values())
            .filter_map(|(index, is_kept)| is_kept.then_some(index));
        self.take(axis, &Vec::from_iter(kept), g);
    }

    pub(super) fn take_along<R: Computed>(&mut self, axis: usize, indices: &[i64], g: Flat<R>) {
        let (outer, len, inner) = around(self.sizes(0), axis..axis + 1);
        let (len, inner, plane) = (len.size(), inner.size(), g.len() / outer.size());
        self.add_with(0, |totals: &mut [R]| {
            let planes = indices
                .chunks_exact(plane)
                .zip(g.as_slice().chunks_exact(plane));
            for (totals, (indices, g)) in totals.chunks_exact_mut(len * inner).zip(planes) {
                for ((&index, &x), column) in indices.iter().zip(g).zip((0..inner).cycle()) {
                    totals[position(index, len) * inner + column] += x;
                }
            }
        });
    }

    /// The order of each lane of the operand.
    pub(super) fn order<R: Computed>(
        &self,
        lanes: Lanes,
        direction: Direction,
    ) -> Tensor<i64, Lanes> {
        let x = dense(self.cells::<R>(0));
        match direction {
            Direction::Ascending => viewed(&x, lanes).argsort::<1>(),
            Direction::Descending => viewed(&x, lanes).argsort_descending::<1>(),
        }
    }

    pub(super) fn sort<R: Computed>(&mut self, axis: usize, direction: Direction, g: Flat<R>) {
        let order = self.order::<R>(around(self.sizes(0), axis..axis + 1), direction);
        self.take_along(axis, order.as_slice(), g);
    }

    pub(super) fn bincount<R: Computed>(&mut self, g: Flat<R>) {
        let bins = self.cells::<i64>(1);
        self.send(0, g.taken((Dyn::<()>::new(bins.len()),), 0, bins));
    }
}
