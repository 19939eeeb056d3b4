//! Linear algebra, in which a result's shape follows from the arguments' at compile time.
//!
//! ```
//! use tensor::{linalg, prelude::*};
//!
//! let a = tensor![[2.0, 1.0], [1.0, 3.0]];
//! let x: Tensor<f64, Shape![2]> = linalg::solve(&a, tensor![4.0, 7.0])?;
//! assert_eq!(x, tensor![1.0, 2.0]);
//!
//! let error = linalg::inv(tensor![[[1.0, 0.0], [0.0, 1.0]], [[1.0, 2.0], [2.0, 4.0]]]).unwrap_err();
//! assert_eq!((error.batch(), error.pivot()), (&[1][..], Some(1)));
//! # Ok::<(), linalg::Error>(())
//! ```
//!
//! - The last two axes are a matrix, and those before them a batch.
//! - An argument is a tensor, a reference, a view of any strides or an [`Array`](crate::Array), of `f32`
//!   or `f64`. Results are [like](Like) the first: an `Array` gives `Array`s.
//! - A matrix that is not finite is an [`Error`], even if that cell is in a triangle that is not read.
//!   So are run-time lengths that differ, where the function returns a `Result`.
//! - One static matrix of up to 6×6 is solved, inverted and factorised by Cholesky inline. The rest runs
//!   on [faer](https://docs.rs/faer), on one thread, at a SIMD level of its own choice. On an `Array` of
//!   up to 8×8, no function allocates.

mod error;
mod factorisations;
mod measures;
mod operands;
mod rules;
mod systems;

pub use error::{Error, ErrorKind};
pub use factorisations::{cholesky, eigh, eigvalsh, qr, qr_full, svd, svd_full, svdvals};
pub use measures::{Norm, cross, det, matrix_norm, matrix_rank, slogdet, trace, vector_norm};
pub use operands::{Like, Output};
pub use rules::{Cross, Solve, Thin};
pub use systems::{Triangle, inv, lstsq, matrix_power, pinv, pinv_with, solve, solve_triangular};
