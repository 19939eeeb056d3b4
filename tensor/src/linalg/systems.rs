//! Systems of equations, and inverses.

use super::operands::{Draft, cell, if_inline, rows, run, side, sides};
use super::{Error, Like, Output, Solve};
use crate::kernels::DynView;
use crate::kernels::linalg::small::{Lu, Rows};
use crate::kernels::linalg::{self as jobs, Job, each_matrix, small_batches};
use crate::ops::matmul::try_product_sizes;
use crate::scalar::{Real, cast};
use crate::shape::{self, Matrices, Shape, Square};
use crate::tensor::Operand;
use crate::tensor::trace::{Matrix, Op, step};

/// The shape of the solution.
#[inline(always)]
fn solution<S: Solve<R>, R: Shape>(a: S, b: R) -> Result<S::Solution, Error> {
    if const { S::STATIC.is_some() && R::STATIC.is_some() } {
        return Ok(shape::from_sizes(
            shape::least_sizes::<S::Solution>().as_ref(),
        ));
    }
    let (sizes, mut transposed, b) = (a.sizes(), a.sizes(), b.sizes());
    transposed.as_mut().swap(S::RANK - 2, S::RANK - 1);
    match try_product_sizes(
        (transposed.as_ref(), S::STRETCHES),
        (b.as_ref(), R::STRETCHES),
    ) {
        Some(solution) => Ok(shape::from_sizes(&solution[..S::Solution::RANK])),
        None => Err(Error::shape(format_args!(
            "a matrix of shape {sizes:?} has no solution for a right side of shape {b:?}"
        ))),
    }
}

/// Has `job` fill `x`, whose lengths are `sizes`. The small kernel goes first if it is `general`.
fn solve_each<T: Real>(
    job: Job<T>,
    general: bool,
    [a, b]: [DynView<'_, T>; 2],
    x: &mut [T],
    sizes: &[usize],
) -> Result<(), Error> {
    let is_vector = b.sizes().len() == 1;
    let b = if is_vector { b.unsqueeze(1) } else { b };
    let batch = &sizes[..sizes.len() + usize::from(is_vector) - 2];
    let is_one_each =
        general && shape::count(&a.sizes()[..a.sizes().len() - 2]) == shape::count(batch);
    let small = is_one_each
        .then(|| small_batches::solve(&a, Some(&b), x))
        .flatten();
    let result =
        small.unwrap_or_else(|| each_matrix(job, batch, [&a, &b], [x, &mut [], &mut []], f64::NAN));
    result.map_err(|fault| Error::new(batch, fault))
}

/// Solves into `x` for each column, which `right` gives by its row and its number.
#[inline(always)]
fn solve_inline<T: Real, const N: usize>(
    a: Rows<T, N>,
    x: &mut [T],
    right: impl Fn([usize; 2]) -> T,
) -> Result<(), Error> {
    let (lu, columns) = (Lu::of(a), x.len() / N);
    if !lu.is_invertible() {
        return Err(Error::new(&[], (0, Lu::fault(a))));
    }
    for j in 0..columns {
        for (i, value) in lu
            .solve(std::array::from_fn(|i| right([i, j])))
            .into_iter()
            .enumerate()
        {
            x[i * columns + j] = value;
        }
    }
    Ok(())
}

/// The `x` of `a.matmul(x) == b`, by elimination with row exchanges.
///
/// `b` is one vector, or else matrices whose columns are right sides, as [`Solve`] shows. A value of
/// `b` that is not finite spreads to its solution.
///
/// # Errors
///
/// If a matrix is singular or not finite. One that is only nearly singular gives large values, as in
/// NumPy: [`lstsq`] copes with both.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let batch = tensor![[[2.0, 0.0], [0.0, 4.0]], [[0.0, 1.0], [1.0, 0.0]]];
/// assert_eq!(linalg::solve(batch, tensor![2.0, 8.0])?, tensor![[1.0, 2.0], [8.0, 2.0]]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[inline(always)]
#[track_caller]
pub fn solve<T: Real, S, R: Shape, O: Shape, A>(
    a: A,
    b: impl Operand<T, Shape = R>,
) -> Result<Output<A, T, O>, Error>
where
    S: Square + Solve<R, Solution = O>,
    A: Operand<T, Shape = S> + Like<T, O>,
{
    let step = step!(Op::Matrix(Matrix::Solve), a.as_view(), b.as_view());
    let (a, b) = (a.as_view().into_detached(), b.as_view().into_detached());
    let shape = side(a.sizes().as_ref()).and_then(|_| solution(a.shape(), b.shape()))?;
    let mut x = Draft::<A, T, O>::of(shape);
    let general = |x: &mut [T]| {
        solve_each(
            jobs::solve(),
            true,
            [a.erased(), b.erased()],
            x,
            shape.sizes().as_ref(),
        )
    };
    if const { R::RANK <= 2 } {
        if_inline!(S, N => solve_inline::<T, N>(rows(&a), x.cells(), |at| cell(&b, at))?, else general(x.cells())?);
    } else {
        general(x.cells())?;
    }
    Ok(x.finish(step))
}

/// Which cells of a matrix are read. Both have the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// Those below the diagonal.
    Lower,
    /// Those above the diagonal.
    Upper,
}

/// [`solve`] for one triangle of `a`, by substitution.
///
/// # Errors
///
/// If a matrix has a zero on its diagonal, or is not finite.
///
/// ```
/// use tensor::linalg::{self, Triangle};
/// use tensor::prelude::*;
///
/// let lower = tensor![[2.0, 0.0], [1.0, 4.0]];
/// assert_eq!(linalg::solve_triangular(&lower, tensor![2.0, 9.0], Triangle::Lower)?, tensor![1.0, 2.0]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn solve_triangular<T: Real, S, R: Shape, O: Shape, A>(
    a: A,
    b: impl Operand<T, Shape = R>,
    triangle: Triangle,
) -> Result<Output<A, T, O>, Error>
where
    S: Square + Solve<R, Solution = O>,
    A: Operand<T, Shape = S> + Like<T, O>,
{
    let (job, rule) = match triangle {
        Triangle::Lower => (jobs::solve_lower(), Matrix::SolveLower),
        Triangle::Upper => (jobs::solve_upper(), Matrix::SolveUpper),
    };
    let step = step!(Op::Matrix(rule), a.as_view(), b.as_view());
    let (a, b) = (a.as_view().into_detached(), b.as_view().into_detached());
    let shape = side(a.sizes().as_ref()).and_then(|_| solution(a.shape(), b.shape()))?;
    let mut x = Draft::<A, T, O>::of(shape);
    solve_each(
        job,
        false,
        [a.erased(), b.erased()],
        x.cells(),
        shape.sizes().as_ref(),
    )?;
    Ok(x.finish(step))
}

/// The `x` that brings `a.matmul(x)` nearest to `b`, and the shortest one if several do.
///
/// `a` may have any shape and rank. It is [`pinv`] of `a` times `b`, without forming that matrix.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let design = tensor![[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]];
/// linalg::lstsq(design, tensor![1.0, 2.0, 6.0])?.assert_allclose(tensor![0.5, 2.5], 1e-14, 0.0);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
#[doc(alias = "least_squares")]
pub fn lstsq<T: Real, S, R: Shape, O: Shape, A>(
    a: A,
    b: impl Operand<T, Shape = R>,
) -> Result<Output<A, T, O>, Error>
where
    S: Solve<R, Solution = O>,
    A: Operand<T, Shape = S> + Like<T, O>,
{
    let (a, b) = (a.as_view(), b.as_view());
    let shape = solution(a.shape(), b.shape())?;
    let mut x = Draft::<A, T, O>::of(shape);
    solve_each(
        jobs::least_squares(),
        false,
        [a.erased(), b.erased()],
        x.cells(),
        shape.sizes().as_ref(),
    )?;
    Ok(x.0)
}

/// The inverse. To apply it, [`solve`] is faster and more accurate.
///
/// # Errors
///
/// Those of [`solve`].
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::inv(Array::from([[1.0, 2.0], [0.0, 4.0]]))?, Array::from([[1.0, -0.5], [0.0, 0.25]]));
/// # Ok::<(), linalg::Error>(())
/// ```
#[inline(always)]
#[track_caller]
#[doc(alias = "inverse")]
pub fn inv<T: Real, S: Square, A>(a: A) -> Result<Output<A, T, S>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S>,
{
    let (step, a) = (
        step!(Op::Matrix(Matrix::Inverse), a.as_view()),
        a.as_view().into_detached(),
    );
    side(a.sizes().as_ref())?;
    let mut inverse = Draft::<A, T, S>::of(a.shape());
    if_inline!(S, N => solve_inline::<T, N>(rows(&a), inverse.cells(), |[i, j]| cast(i == j))?, else {
        match small_batches::solve(&a.erased(), None, inverse.cells()) {
            Some(result) => result.map_err(|fault| Error::new(&a.sizes().as_ref()[..S::RANK - 2], fault))?,
            None => run(jobs::inverse(), a, [inverse.cells(), &mut [], &mut []], 0.0)?,
        }
    });
    Ok(inverse.finish(step))
}

/// The pseudo-inverse.
///
/// A singular value counts as zero unless it is above a tolerance times the greatest. That is ε times
/// the longer side, as in the array API standard, but at most √ε: the first alone would drop most of
/// an `f32` matrix with a million rows.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// linalg::pinv(tensor![[1.0, 2.0]])?.assert_allclose(tensor![[0.2], [0.4]], 1e-14, 0.0);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn pinv<T: Real, S: Matrices, A>(
    a: A,
) -> Result<Output<A, T, S::Resized<S::Columns, S::Rows>>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S::Resized<S::Columns, S::Rows>>,
{
    pinv_with(a, f64::NAN)
}

/// [`pinv`] with another tolerance. NaN stands for the usual one.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::pinv_with(tensor![[2.0, 0.0], [0.0, 0.001]], 0.01)?, tensor![[0.5, 0.0], [0.0, 0.0]]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn pinv_with<T: Real, S: Matrices, A>(
    a: A,
    tolerance: f64,
) -> Result<Output<A, T, S::Resized<S::Columns, S::Rows>>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S::Resized<S::Columns, S::Rows>>,
{
    let (a, sizes) = (a.as_view(), a.as_view().sizes());
    let [m, n] = sides(sizes.as_ref());
    let mut inverse = Draft::<A, T, _>::new(sizes.as_ref(), &[n, m]);
    run(
        jobs::pseudo_inverse(),
        a,
        [inverse.cells(), &mut [], &mut []],
        tolerance,
    )?;
    Ok(inverse.0)
}

/// The matrix multiplied by itself so many times. A negative exponent takes its inverse.
///
/// # Errors
///
/// For a negative exponent, those of [`inv`].
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::matrix_power(tensor![[1.0, 1.0], [1.0, 0.0]], 10)?, tensor![[89.0, 55.0], [55.0, 34.0]]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn matrix_power<T: Real, S: Square, A>(a: A, exponent: i32) -> Result<Output<A, T, S>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S>,
{
    let a = a.as_view();
    side(a.sizes().as_ref())?;
    let mut power = Draft::<A, T, S>::of(a.shape());
    run(
        jobs::power(),
        a,
        [power.cells(), &mut [], &mut []],
        exponent.into(),
    )?;
    Ok(power.0)
}
