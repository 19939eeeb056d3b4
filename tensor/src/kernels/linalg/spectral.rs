//! Singular values and the eigenvalues of symmetric matrices, and all that is built on them.

use super::qr::Qr;
use super::work::{Balanced, Work, with_stack};
use super::{Fault, Native, Task};
use crate::kernels::matrix::Matrix;
use crate::scalar::{Arithmetic, Precision, cast};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::matmul::matmul;
use faer::linalg::svd::{ComputeSvdVectors, SvdParams};
use faer::reborrow::ReborrowMut;
use faer::{Accum, ColMut, MatMut, Par, Spec};

/// The singular `values` of `a`, and as many left and right `vectors` as those have room for. The
/// vectors must be zero at first.
fn decompose<T: Native>(
    a: Matrix<'_, T>,
    values: &mut [T],
    vectors: Option<[MatMut<'_, T>; 2]>,
) -> Result<(), Fault> {
    let (m, n) = (a.height(), a.width());
    if m < n {
        return decompose(a.transposed(), values, vectors.map(|[u, v]| [v, u]));
    }
    let (mut u, mut v) = vectors.map(|[u, v]| (u, v)).unzip();
    if n == 0 {
        u.into_iter().for_each(|u| u.diagonal_mut().fill(T::ONE));
        return Ok(());
    }
    if m >= 2 * n {
        let (qr, mut r) = (Qr::of(a), Work::zeros(n, n));
        qr.write_r(r.to_faer_mut());
        decompose(
            r.matrix(),
            values,
            u.rb_mut()
                .zip(v.rb_mut())
                .map(|(u, v)| [u.get_mut(..n, ..n), v]),
        )?;
        if let Some(mut u) = u {
            u.rb_mut().get_mut(n.., n..).diagonal_mut().fill(T::ONE);
            qr.apply(u, false);
        }
        return Ok(());
    }
    // faer's own step for high matrices has the fault that `Qr` avoids.
    let mut params = Spec::<SvdParams, T>::default();
    params.qr_ratio_threshold = f64::INFINITY;
    let wanted = |vectors: &Option<MatMut<'_, T>>| match vectors {
        None => ComputeSvdVectors::No,
        Some(vectors) if vectors.ncols() == n => ComputeSvdVectors::Thin,
        Some(_) => ComputeSvdVectors::Full,
    };
    let needs = faer::linalg::svd::svd_scratch::<T>(m, n, wanted(&u), wanted(&v), Par::Seq, params);
    let values = ColMut::from_slice_mut(values).as_diagonal_mut();
    with_stack(needs, |stack| {
        faer::linalg::svd::svd(a.to_faer(), values, u, v, Par::Seq, stack, params)
    })
    .map_err(|_| Fault::NoConvergence)
}

/// The values, U and Vᵀ. There are as many vectors as their outputs have room for.
pub(super) fn svd<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (a, [values, left, right]) = (Balanced::new(task.a)?, task.outputs);
    let (m, n) = (task.a.height(), task.a.width());
    if left.is_empty() && right.is_empty() {
        decompose(a.matrix(), values, None)?;
    } else {
        let (mut u, columns) = (
            Work::zeros(m, left.len() / m.max(1)),
            right.len() / n.max(1),
        );
        decompose(
            a.matrix(),
            values,
            Some([
                u.to_faer_mut(),
                MatMut::from_column_major_slice_mut(right, n, columns),
            ]),
        )?;
        u.store(left);
    }
    a.restore(values, 1);
    Ok(())
}

/// How many of the descending singular `values` of `a` are above `tolerance` times the first. A
/// tolerance of NaN stands for the usual one.
fn rank<T: Native>(a: Matrix<'_, T>, values: &[T], tolerance: f64) -> usize {
    let epsilon = if T::TYPE.has(Precision::Single) {
        f32::EPSILON.into()
    } else {
        f64::EPSILON
    };
    // For a million rows of `f32` the usual tolerance would drop every value below an eighth of the first.
    let usual = (a.height().max(a.width()) as f64 * epsilon).min(epsilon.sqrt());
    let tolerance: T = cast(if tolerance.is_nan() {
        usual
    } else {
        tolerance.max(0.0)
    });
    values.partition_point(|&value| value > tolerance * values[0])
}

/// Whichever have an output, of the greatest singular value, the sum of all, and the rank.
pub(super) fn spectrum<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (a, [greatest, sum, count]) = (Balanced::new(task.a)?, task.outputs);
    let mut values = Work::zeros(task.a.height().min(task.a.width()), 1);
    decompose(a.matrix(), values.cells_mut(), None)?;
    greatest.fill(values.cells().first().map_or(T::ZERO, |&value| value));
    sum.fill(
        values
            .cells()
            .iter()
            .copied()
            .fold(T::ZERO, Arithmetic::plus),
    );
    count.fill(cast(rank(task.a, values.cells(), task.option) as u64));
    a.restore(greatest, 1);
    a.restore(sum, 1);
    Ok(())
}

/// U, and V divided by the singular values, with the number of their columns that count. The
/// pseudo-inverse is the second times the transpose of the first.
fn inverse_factors<T: Native>(
    a: Matrix<'_, T>,
    tolerance: f64,
) -> Result<([Work<T>; 2], usize), Fault> {
    let (m, n, k) = (a.height(), a.width(), a.height().min(a.width()));
    let (mut values, mut u, mut v) = (Work::zeros(k, 1), Work::zeros(m, k), Work::zeros(n, k));
    decompose(
        a,
        values.cells_mut(),
        Some([u.to_faer_mut(), v.to_faer_mut()]),
    )?;
    for (column, &value) in v.cells_mut().chunks_exact_mut(n).zip(values.cells()) {
        column.iter_mut().for_each(|x| *x = T::divide(*x, value));
    }
    Ok(([u, v], rank(a, values.cells(), tolerance)))
}

pub(super) fn pseudo_inverse<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (a, [output, ..]) = (Balanced::new(task.a)?, task.outputs);
    let ([u, v], rank) = inverse_factors(a.matrix(), task.option)?;
    let inverse = MatMut::from_row_major_slice_mut(output, task.a.width(), task.a.height());
    let [u, v] = [&u, &v].map(|vectors| vectors.to_faer().subcols(0, rank));
    matmul(inverse, Accum::Replace, v, u.transpose(), T::ONE, Par::Seq);
    a.restore(output, -1);
    Ok(())
}

pub(super) fn least_squares<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (a, [output, ..]) = (Balanced::new(task.a)?, task.outputs);
    let ([u, v], rank) = inverse_factors(a.matrix(), task.option)?;
    let ([u, v], mut rest) = (
        [&u, &v].map(|vectors| vectors.to_faer().subcols(0, rank)),
        &mut *output,
    );
    for b in task.rights.filter(|_| rank > 0) {
        let mut along = Work::zeros(rank, b.width());
        matmul(
            along.to_faer_mut(),
            Accum::Replace,
            u.transpose(),
            b.to_faer(),
            T::ONE,
            Par::Seq,
        );
        let x = rest
            .split_off_mut(..v.nrows() * b.width())
            .expect("a part for each right side");
        let x = MatMut::from_row_major_slice_mut(x, v.nrows(), b.width());
        matmul(x, Accum::Replace, v, along.to_faer(), T::ONE, Par::Seq);
    }
    a.restore(output, -1);
    Ok(())
}

/// The ascending eigenvalues of the lower triangle, and the vectors if they have an output.
pub(super) fn eigh<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (a, [values, output, _], n) = (Balanced::new(task.a)?, task.outputs, task.a.height());
    let mut vectors = (!output.is_empty()).then(|| Work::zeros(n, n));
    let wanted = if vectors.is_some() {
        ComputeEigenvectors::Yes
    } else {
        ComputeEigenvectors::No
    };
    with_stack(
        evd::self_adjoint_evd_scratch::<T>(n, wanted, Par::Seq, Default::default()),
        |stack| {
            let (values, vectors) = (
                ColMut::from_slice_mut(values).as_diagonal_mut(),
                vectors.as_mut().map(Work::to_faer_mut),
            );
            evd::self_adjoint_evd(
                a.matrix().to_faer(),
                values,
                vectors,
                Par::Seq,
                stack,
                Default::default(),
            )
        },
    )
    .map_err(|_| Fault::NoConvergence)?;
    if let Some(vectors) = vectors {
        vectors.store(output);
    }
    a.restore(values, 1);
    Ok(())
}
