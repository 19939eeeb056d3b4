//! The way from an argument to a kernel, and from there to a result of the argument's kind.

use super::Error;
use crate::kernels::linalg::small::{LARGEST, Rows};
use crate::kernels::linalg::{Job, each_matrix};
use crate::scalar::{Real, Scalar};
use crate::shape::{self, Layout, MAX_RANK, Shape, StaticShape};
use crate::storage::Storage;
use crate::tensor::trace::Step;
use crate::tensor::{Array, Sealed, Tensor, View};

/// An argument has results of `T` with the shape `S`: an [`Array`] for an `Array`, and otherwise a
/// [`Tensor`]. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot give a result of shape `{S}`",
    note = "an `Array` gives only static shapes: `view()` makes it a tensor"
)]
pub trait Like<T, S>: Sealed {
    /// The result.
    type Output;

    #[doc(hidden)]
    fn __zeros(shape: S) -> Self::Output;

    #[doc(hidden)]
    fn __cells(output: &mut Self::Output) -> &mut [T];

    #[doc(hidden)]
    #[track_caller]
    fn __finish(output: Self::Output, step: Step) -> Self::Output;
}

/// The result of `T` with the shape `S` that the argument `A` gives.
pub type Output<A, T, S> = <A as Like<T, S>>::Output;

macro_rules! likes {
    ($($generics:tt $Bound:ident, $Result:ident, |$shape:pat_param| $zeros:expr, $finish:ident, $($argument:ty),*;)*) => {
        $($(likes!(@one $generics $Bound $Result $shape, $zeros, $finish, $argument);)*)*
    };
    (@one [$($generics:tt)*] $Bound:ident $Result:ident $shape:pat_param, $zeros:expr, $finish:ident, $argument:ty) => {
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, S: $Bound, U: Scalar, $($generics)*> Like<T, S> for $argument {
            type Output = $Result<T, S>;

            #[inline(always)]
            #[track_caller]
            fn __zeros($shape: S) -> Self::Output {
                $zeros
            }

            #[inline(always)]
            fn __cells(output: &mut Self::Output) -> &mut [T] {
                output.as_mut_slice()
            }

            #[inline(always)]
            fn __finish(output: Self::Output, step: Step) -> Self::Output {
                step.$finish(output)
            }
        }
    };
}

likes! {
    [R: Shape, B: Storage, L: Layout] Shape, Tensor, |shape| Tensor::zeros_shaped(shape), finish, Tensor<U, R, B, L>, &Tensor<U, R, B, L>;
    [R: StaticShape] StaticShape, Array, |_| Array::zeros(), refuse, Array<U, R>, &Array<U, R>;
}

/// A result under construction.
pub(super) struct Draft<A: Like<T, S>, T, S>(pub(super) A::Output);

impl<A: Like<T, S>, T, S: Shape> Draft<A, T, S> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn of(shape: S) -> Self {
        Self(A::__zeros(shape))
    }

    /// One with the batch of the `matrices`, and then the axes `last`.
    #[inline(always)]
    #[track_caller]
    pub(super) fn new(matrices: &[usize], last: &[usize]) -> Self {
        let (mut sizes, batch) = ([0; MAX_RANK], S::RANK - last.len());
        sizes[..batch].copy_from_slice(&matrices[..batch]);
        sizes[batch..S::RANK].copy_from_slice(last);
        Self::of(shape::from_sizes(&sizes[..S::RANK]))
    }

    #[inline(always)]
    pub(super) fn cells(&mut self) -> &mut [T] {
        A::__cells(&mut self.0)
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn finish(self, step: Step) -> A::Output {
        A::__finish(self.0, step)
    }
}

/// The rows and the columns.
#[inline(always)]
pub(super) fn sides(sizes: &[usize]) -> [usize; 2] {
    *sizes.last_chunk().expect("a matrix has two axes")
}

/// The number of rows, unless that of the columns differs.
#[inline(always)]
pub(super) fn side(sizes: &[usize]) -> Result<usize, Error> {
    match sides(sizes) {
        [rows, columns] if rows == columns => Ok(rows),
        _ => Err(Error::shape(format_args!(
            "expected a square matrix, found the shape {sizes:?}"
        ))),
    }
}

/// Runs `job` on each matrix.
#[inline]
#[track_caller]
pub(super) fn run<T: Real, S: Shape>(
    job: Job<T>,
    a: View<'_, T, S, impl Layout>,
    outputs: [&mut [T]; 3],
    option: f64,
) -> Result<(), Error> {
    let a = &a.erased();
    let batch = &a.sizes()[..S::RANK - 2];
    each_matrix(job, batch, [a, a], outputs, option).map_err(|fault| Error::new(batch, fault))
}

/// The number of rows, if `S` is one static matrix that is small enough to be inlined, and otherwise 0.
pub(super) const fn inline_side<S: Shape>() -> usize {
    match S::LENGTHS {
        &[Some(rows), Some(_)] if rows <= LARGEST => rows,
        _ => 0,
    }
}

/// Evaluates `$inline` with `$N` as the [`inline_side`] of `$S`, or else `$otherwise`.
macro_rules! if_inline {
    ($S:ty, $N:ident => $inline:expr, else $otherwise:expr) => { if_inline!($S, $N, $inline, $otherwise, 1 2 3 4 5 6) };
    ($S:ty, $N:ident, $inline:expr, $otherwise:expr, $($n:literal)*) => {
        $(if const { $crate::linalg::operands::inline_side::<$S>() == $n } {
            const $N: usize = $n;
            $inline
        } else)* { $otherwise }
    };
}
pub(super) use if_inline;

/// The cell of a matrix, or of a vector as its only column.
#[inline(always)]
pub(super) fn cell<T: Scalar, S: Shape>(x: &View<'_, T, S, impl Layout>, at: [usize; 2]) -> T {
    let mut index = S::Index::default();
    index
        .as_mut()
        .iter_mut()
        .zip(at)
        .for_each(|(place, at)| *place = at);
    x.get(index)
}

#[inline(always)]
pub(super) fn rows<T: Scalar, const N: usize>(
    a: &View<'_, T, impl Shape, impl Layout>,
) -> Rows<T, N> {
    let mut rows = [[T::ZERO; N]; N];
    for (at, value) in rows.as_flattened_mut().iter_mut().enumerate() {
        *value = cell(a, [at / N, at % N]);
    }
    rows
}
