//! The QR factorisation, by Householder's reflections.

use super::work::{Balanced, Work, with_stack};
use super::{Fault, Native, Task};
use crate::kernels::matrix::Matrix;
use faer::linalg::householder::{self as reflect, make_householder_in_place};
use faer::linalg::qr::no_pivoting::factor;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Conj, MatMut, Par};

/// The factors of a matrix that is at least as high as wide.
pub(super) struct Qr<T> {
    /// R, and the reflections below it.
    packed: Work<T>,
    blocks: Work<T>,
}

impl<T: Native> Qr<T> {
    pub(super) fn of(a: Matrix<'_, T>) -> Self {
        let (m, n) = (a.height(), a.width());
        let size = factor::recommended_block_size::<T>(m, n);
        let (mut packed, mut blocks) = (Work::copy_of(a), Work::zeros(size, n));
        let needs = factor::qr_in_place_scratch::<T>(m, n, size, Par::Seq, Default::default());
        let info = with_stack(needs, |stack| {
            factor::qr_in_place(
                packed.to_faer_mut(),
                blocks.to_faer_mut(),
                Par::Seq,
                stack,
                Default::default(),
            )
        });
        if info.rank == n {
            Self { packed, blocks }
        } else {
            Self::column_by_column(a)
        }
    }

    /// faer drops a column of which less than 16 m ε is left. For a million rows of `f32` that is any
    /// column, so such a matrix is factorised again, with none dropped.
    fn column_by_column(a: Matrix<'_, T>) -> Self {
        let (m, n) = (a.height(), a.width());
        let (mut packed, mut blocks) = (Work::copy_of(a), Work::zeros(1, n));
        with_stack(
            reflect::apply_block_householder_on_the_left_in_place_scratch::<T>(m, 1, n),
            |stack| {
                for k in 0..n {
                    let (mut column, rest) =
                        packed.to_faer_mut().get_mut(k.., k..).split_at_col_mut(1);
                    let (head, tail) = column.rb_mut().col_mut(0).split_at_row_mut(1);
                    blocks.cells_mut()[k] = make_householder_in_place(head.get_mut(0), tail).tau;
                    let block = blocks.to_faer().subcols(k, 1);
                    reflect::apply_block_householder_on_the_left_in_place_with_conj(
                        column.rb(),
                        block,
                        Conj::No,
                        rest,
                        Par::Seq,
                        stack,
                    );
                }
            },
        );
        Self { packed, blocks }
    }

    /// Multiplies `x` by Q, or by its transpose.
    pub(super) fn apply(&self, x: MatMut<'_, T>, transposed: bool) {
        let (basis, blocks) = (self.packed.to_faer(), self.blocks.to_faer());
        let needs = reflect::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>(
            basis.nrows(),
            blocks.nrows(),
            x.ncols(),
        );
        let apply = match transposed {
            true => {
                reflect::apply_block_householder_sequence_transpose_on_the_left_in_place_with_conj
            }
            false => reflect::apply_block_householder_sequence_on_the_left_in_place_with_conj,
        };
        with_stack(needs, |stack| {
            apply(basis, blocks, Conj::No, x, Par::Seq, stack)
        });
    }

    /// Writes the upper triangle of R.
    pub(super) fn write_r(&self, r: MatMut<'_, T>) {
        let n = self.packed.to_faer().ncols();
        r.get_mut(..n, ..n)
            .copy_from_triangular_upper(self.packed.to_faer().subrows(0, n));
    }
}

/// Q and R. Q has as many columns as its output has room for.
pub(super) fn qr<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (balanced, [q_output, r_output, _]) = (Balanced::new(task.a)?, task.outputs);
    let (a, m, n) = (balanced.matrix(), task.a.height(), task.a.width());
    let inner = q_output.len() / m;
    let (mut q, mut r) = (Work::identity(m, inner), Work::zeros(inner, n));
    if n > 0 {
        let qr = Qr::of(a.columns(0, m.min(n)));
        qr.apply(q.to_faer_mut(), false);
        qr.write_r(r.to_faer_mut());
        if n > m {
            let mut rest = r.to_faer_mut().subcols_mut(m, n - m);
            rest.copy_from(a.columns(m, n - m).to_faer());
            qr.apply(rest, true);
        }
    }
    q.store(q_output);
    r.store(r_output);
    balanced.restore(r_output, 1);
    Ok(())
}
