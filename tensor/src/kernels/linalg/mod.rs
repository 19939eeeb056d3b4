//! Factorisations of each matrix of a batch: ours for the smallest, and faer's for the rest.
//!
//! The routines on faer are compiled once, in this crate, so that a user's rebuild does not pay for them.

mod cholesky;
mod lu;
mod norms;
mod qr;
pub(crate) mod small;
pub(crate) mod small_batches;
mod spectral;
mod work;

pub(crate) use norms::{frobenius, largest_line_sum, vector_norm};

use super::DynView;
use super::matrix::Matrix;
use crate::scalar::{Precision, Real, same_type};
use crate::shape;

/// Why a matrix has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    NotFinite { row: usize, column: usize },
    Overflow { pivot: usize },
    Singular { pivot: usize },
    Indefinite { pivot: usize },
    NoConvergence,
}

/// The work on one matrix.
pub(crate) struct Task<'a, 'b, T> {
    a: Matrix<'a, T>,
    /// The right sides that share this matrix.
    rights: &'b mut dyn Iterator<Item = Matrix<'a, T>>,
    /// Dense, and all zero at first. Their lengths say which results are wanted.
    outputs: [&'b mut [T]; 3],
    /// A tolerance or an exponent.
    option: f64,
}

pub(crate) type Job<T> = fn(Task<'_, '_, T>) -> Result<(), Fault>;

/// A type that faer computes in.
trait Native: Real + faer::traits::RealField {}

impl Native for f32 {}
impl Native for f64 {}

macro_rules! jobs {
    ($($name:ident: $module:ident::$job:ident;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name<T: Real>() -> Job<T> {
            #[inline(never)]
            fn single(task: Task<'_, '_, f32>) -> Result<(), Fault> {
                $module::$job(task)
            }
            #[inline(never)]
            fn double(task: Task<'_, '_, f64>) -> Result<(), Fault> {
                $module::$job(task)
            }
            if const { T::TYPE.has(Precision::Single) } {
                same_type::<Job<f32>, _>(single)
            } else {
                same_type::<Job<f64>, _>(double)
            }
        }
    )*};
}

jobs! {
    solve: lu::solve;
    solve_lower: lu::solve_lower;
    solve_upper: lu::solve_upper;
    inverse: lu::inverse;
    power: lu::power;
    determinant: lu::determinant;
    cholesky: cholesky::cholesky;
    qr: qr::qr;
    svd: spectral::svd;
    eigh: spectral::eigh;
    least_squares: spectral::least_squares;
    pseudo_inverse: spectral::pseudo_inverse;
    spectrum: spectral::spectrum;
}

/// Runs `job` on each matrix of `a`, with those of `b`, as both broadcast to the leading axes `batch`.
/// A fault comes with the number of its matrix in the batch.
pub(crate) fn each_matrix<T: Real>(
    job: Job<T>,
    batch: &[usize],
    [a, b]: [&DynView<'_, T>; 2],
    mut outputs: [&mut [T]; 3],
    option: f64,
) -> Result<(), (usize, Fault)> {
    if outputs.iter().all(|output| output.is_empty()) {
        return Ok(());
    }
    // A matrix that is stretched along the last axes of the batch is factorised once for them all.
    let own = a.sizes()[..a.sizes().len() - 2]
        .iter()
        .rev()
        .chain(std::iter::repeat(&1));
    let sharing: usize = (batch.iter().rev().zip(own))
        .map_while(|(&len, &own)| (own == 1).then_some(len))
        .product();
    let lens = outputs
        .each_ref()
        .map(|output| output.len() / shape::count(batch) * sharing);
    let mut rights = b.matrices(batch);
    for (number, a) in a.matrices(batch).enumerate().step_by(sharing) {
        let mut lens = lens.into_iter();
        let outputs = outputs.each_mut().map(|output| {
            let len = lens.next().expect("a length for each output");
            output.split_off_mut(..len).expect("a part for each matrix")
        });
        let rights = &mut rights.by_ref().take(sharing);
        job(Task {
            a,
            rights,
            outputs,
            option,
        })
        .map_err(|fault| (number, fault))?;
        rights.for_each(drop);
    }
    Ok(())
}
