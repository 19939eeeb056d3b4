//! A number for each matrix or vector, and the cross product.

use super::operands::{Draft, if_inline, rows, run};
use super::{Cross, Error, Like, Output};
use crate::kernels::linalg::{self as jobs, Job, small};
use crate::scalar::{Number, Real, cast};
use crate::shape::{self, Axis, Layout, Matrices, Shape, Square};
use crate::tensor::trace::{Matrix, Op, Reduction, Step, step};
use crate::tensor::{Operand, View};

/// Whichever have an output, of the determinant, its sign and its logarithm.
#[inline(always)]
#[track_caller]
fn determinants<T: Real, S: Shape>(a: View<'_, T, S, impl Layout>, outputs: [&mut [T]; 3]) {
    shape::side(a.sizes().as_ref());
    if_inline!(S, N => small::determinant::<T, N>(rows(&a), outputs), else {
        run(jobs::determinant(), a, outputs, 0.0).expect("every matrix has a determinant");
    });
}

/// The determinant, which is NaN for a matrix that is not finite. [`item`](crate::Tensor::item) gives
/// that of a single matrix as a number.
///
/// # Panics
///
/// If run-time lengths differ.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::det(tensor![[1.0, 2.0], [4.0, 2.0]]).item(), -6.0);
/// ```
#[inline(always)]
#[must_use]
#[track_caller]
pub fn det<T: Real, S: Square, A>(a: A) -> Output<A, T, S::Batch>
where
    A: Operand<T, Shape = S> + Like<T, S::Batch>,
{
    let mut values = Draft::<A, T, _>::new(a.as_view().sizes().as_ref(), &[]);
    determinants(a.as_view().detach(), [values.cells(), &mut [], &mut []]);
    values.finish(step!(Op::Matrix(Matrix::Determinant), a.as_view()))
}

/// The sign of [`det`] and the logarithm of its magnitude, which cannot overflow.
///
/// # Panics
///
/// If run-time lengths differ.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let (sign, logarithm) = linalg::slogdet(tensor![[0.0, 1e300], [1e300, 0.0]]);
/// assert_eq!((sign.item(), logarithm.round().item()), (-1.0, 1382.0));
/// ```
#[inline(always)]
#[must_use]
#[track_caller]
pub fn slogdet<T: Real, S: Square, A>(a: A) -> (Output<A, T, S::Batch>, Output<A, T, S::Batch>)
where
    A: Operand<T, Shape = S> + Like<T, S::Batch>,
{
    let [mut signs, mut logarithms] =
        [(); 2].map(|()| Draft::<A, T, _>::new(a.as_view().sizes().as_ref(), &[]));
    determinants(
        a.as_view().detach(),
        [&mut [], signs.cells(), logarithms.cells()],
    );
    (
        signs.0,
        logarithms.finish(step!(Op::Matrix(Matrix::LogDeterminant), a.as_view())),
    )
}

/// The sum of the diagonal.
///
/// # Panics
///
/// If run-time lengths differ.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::trace(tensor![[1, 2], [3, 4]]).item(), 5);
/// ```
#[inline]
#[must_use]
#[track_caller]
pub fn trace<T: Number, S: Square, A>(a: A) -> Output<A, T, S::Batch>
where
    A: Operand<T, Shape = S> + Like<T, S::Batch>,
{
    let diagonals = a.as_view().diagonal();
    let mut sums = Draft::<A, T, _>::new(diagonals.sizes().as_ref(), &[]);
    for (sum, lane) in sums
        .cells()
        .iter_mut()
        .zip(diagonals.detached().lanes(S::RANK - 2))
    {
        *sum = View::<T, (shape::Dyn,), _>::from_erased(&lane.erased()).sum();
    }
    sums.finish(step!(
        Op::Reduce(Reduction::Sum, S::RANK - 2, S::RANK - 1),
        diagonals
    ))
}

/// The number of singular values that are not zero, with the tolerance of [`pinv`](super::pinv). For
/// another, count those of [`svdvals`](super::svdvals).
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::matrix_rank(Tensor::<f32, Shape![3, 3]>::arange())?.item(), 2);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn matrix_rank<T: Real, S: Matrices, A>(a: A) -> Result<Output<A, i64, S::Batch>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S::Batch> + Like<i64, S::Batch>,
{
    let (a, sizes) = (a.as_view().into_detached(), a.as_view().sizes());
    let mut counts = Draft::<A, T, S::Batch>::new(sizes.as_ref(), &[]);
    run(
        jobs::spectrum(),
        a,
        [&mut [], &mut [], counts.cells()],
        f64::NAN,
    )?;
    let mut ranks = Draft::<A, i64, S::Batch>::new(sizes.as_ref(), &[]);
    ranks
        .cells()
        .iter_mut()
        .zip(counts.cells())
        .for_each(|(rank, count)| *rank = cast(*count));
    Ok(ranks.0)
}

/// The norm of order `p` of each vector along the last axis: `(Σ |x|^p)^(1/p)`.
///
/// The length has order 2. Infinity gives the greatest magnitude, its negative the least, and 0 the
/// number of cells that are not zero. A norm overflows or underflows only if its value does. For
/// another axis permute first, and for all cells flatten.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::vector_norm(tensor![[3.0, -4.0], [0.0, 2.0]], 2.0), tensor![5.0, 2.0]);
/// ```
#[must_use]
#[track_caller]
#[doc(alias = "norm")]
pub fn vector_norm<T: Real, S: Axis<-1>, A>(x: A, p: f64) -> Output<A, T, S::Without>
where
    A: Operand<T, Shape = S> + Like<T, S::Without>,
{
    let step = step!(
        Op::Reduce(Reduction::Norm(p), S::POSITION, S::RANK),
        x.as_view()
    );
    let x = x.as_view().into_detached().into_erased();
    let mut norms = Draft::<A, T, _>::new(x.sizes(), &[]);
    for (norm, lane) in norms.cells().iter_mut().zip(x.lanes(S::POSITION)) {
        *norm = jobs::vector_norm(&lane.erased(), p);
    }
    norms.finish(step)
}

/// A norm of matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Norm {
    /// The root of the sum of the squares.
    Frobenius,
    /// The sum of the singular values.
    Nuclear,
    /// The greatest sum of the magnitudes in a column.
    One,
    /// The greatest singular value.
    Two,
    /// The greatest sum of the magnitudes in a row.
    Infinity,
}

/// A norm of each matrix.
///
/// # Errors
///
/// For the norms of singular values, if a matrix is not finite.
///
/// ```
/// use tensor::linalg::{self, Norm};
/// use tensor::prelude::*;
///
/// assert_eq!(linalg::matrix_norm(tensor![[1.0, -2.0], [2.0, 4.0]], Norm::Frobenius)?.item(), 5.0);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn matrix_norm<T: Real, S: Matrices, A>(
    a: A,
    norm: Norm,
) -> Result<Output<A, T, S::Batch>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S::Batch>,
{
    let a = a.as_view();
    let (step, a) = match norm {
        Norm::Frobenius => (
            step!(Op::Reduce(Reduction::Norm(2.0), S::RANK - 2, S::RANK), a),
            a.into_detached(),
        ),
        _ => (Step::NONE, a),
    };
    let mut norms = Draft::<A, T, _>::new(a.sizes().as_ref(), &[]);
    let mut outputs = [norms.cells(), &mut [], &mut []];
    outputs.swap(0, usize::from(norm == Norm::Nuclear));
    run(job_of(norm), a, outputs, f64::NAN)?;
    Ok(norms.finish(step))
}

fn job_of<T: Real>(norm: Norm) -> Job<T> {
    match norm {
        Norm::Frobenius => jobs::frobenius,
        Norm::One => jobs::largest_line_sum::<T, false>,
        Norm::Infinity => jobs::largest_line_sum::<T, true>,
        Norm::Two | Norm::Nuclear => jobs::spectrum(),
    }
}

/// The cross product along the last axis. The others broadcast.
///
/// # Panics
///
/// If run-time lengths differ.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::cross(Array::from([1, 0, 0]), Array::from([0, 1, 0])), Array::from([0, 0, 1]));
/// ```
#[inline]
#[must_use]
#[track_caller]
pub fn cross<T: Number, S, R: Shape, O: Shape, A>(
    a: A,
    b: impl Operand<T, Shape = R>,
) -> Output<A, T, O>
where
    S: Cross<R, Product = O>,
    A: Operand<T, Shape = S> + Like<T, O>,
{
    let step = step!(Op::Matrix(Matrix::Cross), a.as_view(), b.as_view());
    let (a, b) = (a.as_view().into_detached(), b.as_view().into_detached());
    let shape: O = shape::broadcast_shapes(a.shape(), b.shape());
    let mut product = Draft::<A, T, O>::of(shape);
    match (a.dense_slice(), b.dense_slice(), product.cells()) {
        (Some(a), Some(b), cells) if a.len() == cells.len() && b.len() == cells.len() => {
            crossed(cells, a.iter().copied(), b.iter().copied());
        }
        (.., cells) => crossed(cells, a.stretch(shape).iter(), b.stretch(shape).iter()),
    }
    product.finish(step)
}

#[inline(always)]
fn crossed<T: Number>(
    products: &mut [T],
    mut a: impl Iterator<Item = T>,
    mut b: impl Iterator<Item = T>,
) {
    for product in products.as_chunks_mut::<3>().0 {
        let a = [a.next(), a.next(), a.next()].map(Option::unwrap_or_default);
        let b = [b.next(), b.next(), b.next()].map(Option::unwrap_or_default);
        *product = [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| T::minus(T::times(a[i], b[j]), T::times(a[j], b[i])));
    }
}
