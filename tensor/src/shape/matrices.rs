//! Shapes whose last two axes are the rows and the columns of matrices.

use super::{Dim, Same, Shape};

/// The shape is that of a matrix, or of a batch of them: it has at least two axes.
#[diagnostic::on_unimplemented(
    message = "expected a matrix or a batch of matrices, found the shape `{Self}`",
    label = "the last two axes are the rows and the columns",
    note = "`unsqueeze::<0>()` makes a vector a row, and `unsqueeze::<1>()` a column"
)]
pub trait Matrices: Shape {
    /// The leading axes.
    type Batch: Shape;
    /// The axis before the last.
    type Rows: Dim;
    /// The last axis.
    type Columns: Dim;
    /// The leading axes, and then `D`.
    type Vectors<D: Dim>: Shape;
    /// The leading axes, and then `R` and `C`.
    type Resized<R: Dim, C: Dim>: Shape;
}

macro_rules! matrices {
    (@one $($B:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($B: Dim,)* M: Dim, N: Dim> Matrices for ($($B,)* M, N) {
            type Batch = ($($B,)*);
            type Rows = M;
            type Columns = N;
            type Vectors<D: Dim> = ($($B,)* D,);
            type Resized<R: Dim, C: Dim> = ($($B,)* R, C);
        }
    };
    () => { matrices!(@one); };
    ($first:ident $($B:ident)*) => {
        matrices!(@one $first $($B)*);
        matrices!($($B)*);
    };
}
matrices!(B0 B1 B2 B3 B4 B5);

/// The last two axes of the shape are the same.
#[diagnostic::on_unimplemented(
    message = "expected a square matrix, found the shape `{Self}`",
    label = "the last two axes must have the same length, or the same name",
    note = "`try_into_shape` changes a run-time axis's name, or makes it static"
)]
pub trait Square: Matrices {}

#[diagnostic::do_not_recommend]
impl<S: Matrices<Rows: Same<S::Columns>>> Square for S {}

/// The number of rows of square matrices. It panics if that of the columns differs.
#[inline]
#[track_caller]
pub(crate) fn side(sizes: &[usize]) -> usize {
    match *sizes {
        [.., rows, columns] if rows == columns => rows,
        _ => panic!("expected a square matrix, found the shape {sizes:?}"),
    }
}
