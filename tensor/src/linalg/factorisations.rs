//! A matrix as a product of simpler ones.

use super::operands::{Draft, if_inline, rows, run, side, sides};
use super::{Error, Like, Output, Thin};
use crate::kernels::linalg::{self as jobs, small};
use crate::scalar::Real;
use crate::shape::{Matrices, Shape, Square};
use crate::tensor::Operand;
use crate::tensor::trace::{Matrix, Op, step};

/// The lower triangular `l` of `l.matmul(l.t()) == a`. It reads the lower triangle of `a`.
///
/// # Errors
///
/// If a matrix is not positive definite, or not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::cholesky(tensor![[4.0, 2.0], [2.0, 10.0]])?, tensor![[2.0, 0.0], [1.0, 3.0]]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[inline(always)]
#[track_caller]
pub fn cholesky<T: Real, S: Square, A>(a: A) -> Result<Output<A, T, S>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S>,
{
    let (step, a) = (
        step!(Op::Matrix(Matrix::Cholesky), a.as_view()),
        a.as_view().into_detached(),
    );
    side(a.sizes().as_ref())?;
    let mut lower = Draft::<A, T, S>::of(a.shape());
    if_inline!(S, N => {
        let factor = small::cholesky::<T, N>(rows(&a)).map_err(|fault| Error::new(&[], (0, fault)))?;
        lower.cells().copy_from_slice(factor.as_flattened());
    }, else run(jobs::cholesky(), a, [lower.cells(), &mut [], &mut []], 0.0)?);
    Ok(lower.finish(step))
}

/// Q and R, with `inner` columns and rows.
#[track_caller]
fn qr_of<T: Real, Q: Shape, R: Shape, A>(
    a: A,
    inner: fn(usize, usize) -> usize,
) -> Result<(Output<A, T, Q>, Output<A, T, R>), Error>
where
    A: Operand<T> + Like<T, Q> + Like<T, R>,
{
    let (a, sizes) = (a.as_view(), a.as_view().sizes());
    let (sizes, [m, n]) = (sizes.as_ref(), sides(sizes.as_ref()));
    let (mut q, mut r) = (
        Draft::<A, T, Q>::new(sizes, &[m, inner(m, n)]),
        Draft::<A, T, R>::new(sizes, &[inner(m, n), n]),
    );
    run(jobs::qr(), a, [q.cells(), r.cells(), &mut []], 0.0)?;
    Ok((q.0, r.0))
}

/// `(q, r)` with `q.matmul(r) == a`, where `q` has orthonormal columns and `r` is upper triangular.
///
/// A matrix `[M, N]` gives `[M, K]` and `[K, N]`, where `K` is its shorter side.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let (q, r) = linalg::qr(tensor![[3.0], [4.0]])?;
/// (q.abs() * 5.0).assert_allclose(tensor![[3.0], [4.0]], 1e-15, 0.0);
/// assert_eq!(r.abs(), tensor![[5.0]]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn qr<T: Real, S: Thin, A>(
    a: A,
) -> Result<(Output<A, T, Left<S>>, Output<A, T, Right<S>>), Error>
where
    A: Operand<T, Shape = S> + Like<T, Left<S>> + Like<T, Right<S>>,
{
    qr_of::<T, Left<S>, Right<S>, A>(a, usize::min)
}

type Left<S> = <S as Matrices>::Resized<<S as Matrices>::Rows, <S as Thin>::Shorter>;
type Right<S> = <S as Matrices>::Resized<<S as Thin>::Shorter, <S as Matrices>::Columns>;
type Values<S> = <S as Matrices>::Vectors<<S as Thin>::Shorter>;
type FullLeft<S> = <S as Matrices>::Resized<<S as Matrices>::Rows, <S as Matrices>::Rows>;
type FullRight<S> = <S as Matrices>::Resized<<S as Matrices>::Columns, <S as Matrices>::Columns>;

/// [`qr`] with a square `q`: a matrix `[M, N]` gives `[M, M]` and `[M, N]`.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let (q, r) = linalg::qr_full(tensor![[3.0], [4.0]])?;
/// assert_eq!((q.sizes(), r.abs()), ([2, 2], tensor![[5.0], [0.0]]));
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn qr_full<T: Real, S: Matrices, A>(
    a: A,
) -> Result<(Output<A, T, FullLeft<S>>, Output<A, T, S>), Error>
where
    A: Operand<T, Shape = S> + Like<T, FullLeft<S>> + Like<T, S>,
{
    qr_of::<T, FullLeft<S>, S, A>(a, |rows, _| rows)
}

#[track_caller]
fn svd_of<T: Real, U: Shape, K: Shape, V: Shape, A>(
    a: A,
    is_full: bool,
) -> Result<(Output<A, T, U>, Output<A, T, K>, Output<A, T, V>), Error>
where
    A: Operand<T> + Like<T, U> + Like<T, K> + Like<T, V>,
{
    let (a, sizes) = (a.as_view(), a.as_view().sizes());
    let (sizes, [m, n]) = (sizes.as_ref(), sides(sizes.as_ref()));
    let [left, right] = if is_full { [m, n] } else { [m.min(n); 2] };
    let (mut u, mut vt) = (
        Draft::<A, T, U>::new(sizes, &[m, left]),
        Draft::<A, T, V>::new(sizes, &[right, n]),
    );
    let mut values = Draft::<A, T, K>::new(sizes, &[m.min(n)]);
    run(jobs::svd(), a, [values.cells(), u.cells(), vt.cells()], 0.0)?;
    Ok((u.0, values.0, vt.0))
}

/// `(u, s, vt)` with `(u * s).matmul(vt) == a`. The singular values `s` descend.
///
/// A matrix `[M, N]` gives `[M, K]`, `[K]` and `[K, N]`, where `K` is its shorter side. That is NumPy's
/// `full_matrices=False`.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let a = tensor![[3.0, 0.0], [0.0, -4.0], [0.0, 0.0]];
/// let (u, s, vt) = linalg::svd(&a)?;
/// s.assert_allclose(tensor![4.0, 3.0], 1e-15, 0.0);
/// (u * s).matmul(vt).assert_allclose(a, 0.0, 1e-14);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn svd<T: Real, S: Thin, A>(
    a: A,
) -> Result<
    (
        Output<A, T, Left<S>>,
        Output<A, T, Values<S>>,
        Output<A, T, Right<S>>,
    ),
    Error,
>
where
    A: Operand<T, Shape = S> + Like<T, Left<S>> + Like<T, Values<S>> + Like<T, Right<S>>,
{
    svd_of::<T, Left<S>, Values<S>, Right<S>, A>(a, false)
}

/// [`svd`] with square vectors: a matrix `[M, N]` gives `[M, M]`, `[K]` and `[N, N]`.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let (_, _, vt) = linalg::svd_full(tensor![[0.0, 2.0]])?;
/// assert_eq!(vt.index_axis::<0>(1).abs(), tensor![1.0, 0.0]); // the null space
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn svd_full<T: Real, S: Thin, A>(
    a: A,
) -> Result<
    (
        Output<A, T, FullLeft<S>>,
        Output<A, T, Values<S>>,
        Output<A, T, FullRight<S>>,
    ),
    Error,
>
where
    A: Operand<T, Shape = S> + Like<T, FullLeft<S>> + Like<T, Values<S>> + Like<T, FullRight<S>>,
{
    svd_of::<T, FullLeft<S>, Values<S>, FullRight<S>, A>(a, true)
}

/// The singular values of [`svd`] alone.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// assert_eq!(linalg::svdvals(tensor![[3.0, 4.0]])?, tensor![5.0]);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn svdvals<T: Real, S: Thin, A>(a: A) -> Result<Output<A, T, Values<S>>, Error>
where
    A: Operand<T, Shape = S> + Like<T, Values<S>>,
{
    let (a, sizes) = (a.as_view(), a.as_view().sizes());
    let [m, n] = sides(sizes.as_ref());
    let mut values = Draft::<A, T, _>::new(sizes.as_ref(), &[m.min(n)]);
    run(jobs::svd(), a, [values.cells(), &mut [], &mut []], 0.0)?;
    Ok(values.0)
}

/// The ascending eigenvalues of a symmetric matrix, and its eigenvectors as columns. It reads the lower
/// triangle of `a`.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// let a = tensor![[2.0, 1.0], [1.0, 2.0]];
/// let (values, vectors) = linalg::eigh(&a)?;
/// a.matmul(&vectors).assert_allclose(vectors * values, 1e-14, 0.0);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn eigh<T: Real, S: Square, A>(
    a: A,
) -> Result<(Output<A, T, S::Vectors<S::Rows>>, Output<A, T, S>), Error>
where
    A: Operand<T, Shape = S> + Like<T, S::Vectors<S::Rows>> + Like<T, S>,
{
    let (a, sizes) = (a.as_view(), a.as_view().sizes());
    let mut values =
        Draft::<A, T, S::Vectors<S::Rows>>::new(sizes.as_ref(), &[side(sizes.as_ref())?]);
    let mut vectors = Draft::<A, T, S>::of(a.shape());
    run(
        jobs::eigh(),
        a,
        [values.cells(), vectors.cells(), &mut []],
        0.0,
    )?;
    Ok((values.0, vectors.0))
}

/// The eigenvalues of [`eigh`] alone.
///
/// # Errors
///
/// If a matrix is not finite.
///
/// ```
/// use tensor::{linalg, prelude::*};
///
/// linalg::eigvalsh(tensor![[2.0, 1.0], [1.0, 2.0]])?.assert_allclose(tensor![1.0, 3.0], 1e-14, 0.0);
/// # Ok::<(), linalg::Error>(())
/// ```
#[track_caller]
pub fn eigvalsh<T: Real, S: Square, A>(a: A) -> Result<Output<A, T, S::Vectors<S::Rows>>, Error>
where
    A: Operand<T, Shape = S> + Like<T, S::Vectors<S::Rows>>,
{
    let (a, sizes) = (a.as_view(), a.as_view().sizes());
    let mut values = Draft::<A, T, _>::new(sizes.as_ref(), &[side(sizes.as_ref())?]);
    run(jobs::eigh(), a, [values.cells(), &mut [], &mut []], 0.0)?;
    Ok(values.0)
}
