//! The matrix product.

use super::{Computed, Flat, Node, broadcast, matrices};
use crate::kernels::DynView;
use crate::kernels::geometry::Geometry;
use crate::kernels::matmul::matmul;
use crate::shape::{self, Dyn, MAX_RANK};
use crate::tensor::Tensor;
use crate::tensor::trace::Place;

/// An order of `rank` axes in which the last two have changed places.
fn swapping(rank: usize) -> [usize; MAX_RANK] {
    let mut order = std::array::from_fn(|axis| axis);
    order.swap(rank - 2, rank - 1);
    order
}

fn transposed<R: Computed>(cells: DynView<'_, R>) -> DynView<'_, R> {
    let rank = cells.sizes().len();
    cells.permute(&swapping(rank)[..rank])
}

impl<'a> Node<'a> {
    /// Operand `at` with at least two axes: a vector is a row on the left, and a column on the right.
    fn as_matrices(&self, at: usize) -> Geometry {
        let mut geometry = self.inputs[at].geometry;
        if geometry.sizes().len() == 1 {
            geometry.unsqueeze(at);
        }
        geometry
    }

    fn factor<R: Computed>(&self, at: usize) -> DynView<'a, R> {
        if self.sizes(at).len() == 1 {
            self.cells(at).unsqueeze(at)
        } else {
            self.cells(at)
        }
    }

    pub(super) fn matmul<R: Computed>(&mut self, g: Flat<R>) {
        let [a, b] = [0, 1].map(|at| self.as_matrices(at));
        let ((a_batch, [m, k]), (b_batch, [_, n])) = (matrices(a.sizes()), matrices(b.sizes()));
        if k == 0 {
            return;
        }
        let shape = |last: [usize; 2]| broadcast(&[a_batch, b_batch], &last);
        let batches = g.erased().reshaped(shape([m, n]).sizes());
        if self.wants(0) {
            self.send_product(
                0,
                a.stretched(shape([m, k]).sizes()),
                batches,
                transposed(self.factor(1)),
            );
        }
        if self.wants(1) && b_batch.is_empty() && !a_batch.is_empty() {
            // One matrix for the whole batch, whose rows are then one long product.
            let (a, rows, copy) = (self.factor::<R>(0), g.len() / n, &mut None);
            let a = match a.merged(&[a_batch.len() + 1, 1]) {
                Some(a) => a,
                None => copy
                    .insert(Tensor::copy_of(&a))
                    .erased()
                    .reshaped(&[rows, k]),
            };
            self.send_product(1, b, transposed(a), batches.reshaped(&[rows, n]));
        } else if self.wants(1) {
            self.send_product(
                1,
                b.stretched(shape([k, n]).sizes()),
                transposed(self.factor(0)),
                batches,
            );
        }
    }

    /// Sends `left` times `right` to operand `at`, whose cells lie as `geometry` says.
    fn send_product<'b, R: Computed>(
        &mut self,
        at: usize,
        mut geometry: Geometry,
        mut left: DynView<'b, R>,
        mut right: DynView<'b, R>,
    ) {
        let rank = geometry.sizes().len();
        // For an operand that was transposed, the transposed product is in the order of its node.
        if matches!(geometry.strides(), [.., 1, along] if *along > 1) {
            geometry.permute(&swapping(rank)[..rank]);
            (left, right) = (transposed(right), transposed(left));
        }
        let product = Tensor::from_kernel((Dyn::new(shape::count(geometry.sizes())),), |c| {
            matmul(c, &left, &right)
        });
        let place = self.inputs[at]
            .place()
            .expect("the operand wants a gradient");
        self.totals.add(&Place { geometry, ..place }, product);
    }
}
