//! The Cholesky factor.

use super::work::{Work, with_stack};
use super::{Fault, Native, Task};
use faer::Par;
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};

pub(super) fn cholesky<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (mut lower, n, [output, ..]) =
        (Work::finite_copy_of(task.a)?, task.a.height(), task.outputs);
    with_stack(
        cholesky_in_place_scratch::<T>(n, Par::Seq, Default::default()),
        |stack| {
            cholesky_in_place(
                lower.to_faer_mut(),
                Default::default(),
                Par::Seq,
                stack,
                Default::default(),
            )
        },
    )
    .map_err(|LltError::NonPositivePivot { index }| Fault::Indefinite { pivot: index })?;
    lower.store(output);
    for (k, row) in output.chunks_exact_mut(n).enumerate() {
        row[k + 1..].fill(T::ZERO);
    }
    Ok(())
}
