//! The shapes that only linear algebra computes.

use crate::shape::{
    Axis, Broadcast, Broadcasted, Const, Dim, DimMin, Matmul, Matrices, Same, Shape, Transpose,
};

/// The right side `R` has a row for each row of the matrix.
///
/// | Matrix | Right side | Solution |
/// |---|---|---|
/// | `[.., M, N]` | `[M]` | `[.., N]` |
/// | `[a.., M, N]` | `[b.., M, K]` | `[broadcast(a, b).., N, K]` |
#[diagnostic::on_unimplemented(
    message = "a matrix of shape `{Self}` has no solution for a right side of shape `{R}`",
    label = "the right side needs a row for each row of the matrix, and their batches must broadcast",
    note = "a right side with two axes is a matrix: `unsqueeze::<-1>()` makes it a batch of vectors"
)]
pub trait Solve<R>: Shape {
    /// The shape of the solution.
    type Solution: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Transpose<Transposed: Matmul<R, Output = O>>, R, O: Shape> Solve<R> for S {
    type Solution = O;
}

/// The lesser of the numbers of rows and columns can be inferred. It is a run-time length if either is.
#[diagnostic::on_unimplemented(
    message = "cannot infer the shorter side of a matrix of shape `{Self}`",
    label = "it needs two axes, and only lengths up to 1024, and round ones, are compared",
    note = "for any other length, or a generic one, call `into_dyn::<AXIS, ()>()` first"
)]
pub trait Thin: Matrices {
    /// That number.
    type Shorter: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: Matrices<Rows: DimMin<S::Columns, Output = K>>, K: Dim> Thin for S {
    type Shorter = K;
}

/// The shape and `R` broadcast, and the last axis of each is 3.
#[diagnostic::on_unimplemented(
    message = "cannot take this cross product, whose first operand has the shape `{Self}`",
    label = "the last axis of both must have the constant length 3, and the others broadcast"
)]
pub trait Cross<R>: Shape {
    /// The shape of the product.
    type Product: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, R> Cross<R> for S
where
    S: Axis<-1, Dim: Same<Const<3>>> + Broadcast<R>,
    R: Axis<-1, Dim: Same<Const<3>>>,
{
    type Product = Broadcasted<S, R>;
}
