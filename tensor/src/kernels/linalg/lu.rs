//! Gaussian elimination with row exchanges, and all that is built on it.

use super::norms::sum_of_magnitudes;
use super::small::{check_pivot, write_determinant};
use super::work::{Work, check_finite, with_stack};
use super::{Fault, Native, Task};
use crate::kernels::matrix::Matrix;
use crate::scalar::Arithmetic;
use faer::linalg::lu::partial_pivoting::{factor, inverse as inversion, solve as solving};
use faer::linalg::{matmul::matmul, triangular_solve};
use faer::perm::PermRef;
use faer::{Accum, MatMut, Par};

struct Lu<T> {
    factors: Work<T>,
    /// The order of the rows, and then its inverse.
    orders: Work<usize>,
    exchanges: usize,
}

impl<T: Native> Lu<T> {
    fn of(mut factors: Work<T>) -> Self {
        let n = factors.to_faer().nrows();
        let mut orders = Work::zeros(n, 2);
        let (order, inverse) = orders.cells_mut().split_at_mut(n);
        let needs = factor::lu_in_place_scratch::<usize, T>(n, n, Par::Seq, Default::default());
        let exchanges = with_stack(needs, |stack| {
            let (info, _) = factor::lu_in_place(
                factors.to_faer_mut(),
                order,
                inverse,
                Par::Seq,
                stack,
                Default::default(),
            );
            info.transposition_count
        });
        Self {
            factors,
            orders,
            exchanges,
        }
    }

    fn invertible(a: Matrix<'_, T>) -> Result<Self, Fault> {
        let lu = Self::of(Work::finite_copy_of(a)?);
        let (cells, n) = (lu.factors.cells(), a.height());
        for (k, column) in cells.chunks_exact(n).enumerate() {
            // No multiplier is above 1, so this bound spares most pivots the strided sum.
            let bound = sum_of_magnitudes(&column[..k]);
            if check_pivot(k, column[k], bound).is_err() {
                let terms = (0..k).map(|j| T::magnitude(cells[j * n + k] * column[j]));
                check_pivot(k, column[k], terms.fold(T::ZERO, Arithmetic::plus))?;
            }
        }
        Ok(lu)
    }

    fn order(&self) -> PermRef<'_, usize> {
        let (order, inverse) = self.orders.cells().split_at(self.factors.to_faer().nrows());
        PermRef::new_checked(order, inverse, order.len())
    }

    fn inverse(&self) -> Work<T> {
        let factors = self.factors.to_faer();
        let mut inverse = Work::zeros(factors.nrows(), factors.nrows());
        with_stack(
            inversion::inverse_scratch::<usize, T>(factors.nrows(), Par::Seq),
            |stack| {
                inversion::inverse(
                    inverse.to_faer_mut(),
                    factors,
                    factors,
                    self.order(),
                    Par::Seq,
                    stack,
                );
            },
        );
        inverse
    }
}

/// Has `solve` turn each right side into its solution.
fn each_right<T: Native>(task: Task<'_, '_, T>, solve: impl Fn(MatMut<'_, T>)) {
    let [mut output, ..] = task.outputs;
    for b in task.rights {
        let mut x = Work::copy_of(b);
        solve(x.to_faer_mut());
        x.store(
            output
                .split_off_mut(..x.cells().len())
                .expect("a part for each right side"),
        );
    }
}

pub(super) fn solve<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let lu = Lu::invertible(task.a)?;
    let (factors, order) = (lu.factors.to_faer(), lu.order());
    each_right(task, |x| {
        with_stack(
            solving::solve_in_place_scratch::<usize, T>(x.nrows(), x.ncols(), Par::Seq),
            |stack| {
                solving::solve_in_place(factors, factors, order, x, Par::Seq, stack);
            },
        );
    });
    Ok(())
}

fn check_triangle<T: Native>(a: Matrix<'_, T>) -> Result<(), Fault> {
    check_finite(a)?;
    (0..a.height()).try_for_each(|k| check_pivot(k, a.row(k).get(k), T::ZERO))
}

pub(super) fn solve_lower<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let a = check_triangle(task.a).map(|()| task.a.to_faer())?;
    each_right(task, |x| {
        triangular_solve::solve_lower_triangular_in_place(a, x, Par::Seq)
    });
    Ok(())
}

pub(super) fn solve_upper<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let a = check_triangle(task.a).map(|()| task.a.to_faer())?;
    each_right(task, |x| {
        triangular_solve::solve_upper_triangular_in_place(a, x, Par::Seq)
    });
    Ok(())
}

pub(super) fn inverse<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    Lu::invertible(task.a)?.inverse().store(task.outputs[0]);
    Ok(())
}

/// The power `task.option`, by repeated squaring.
pub(super) fn power<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let (n, exponent) = (task.a.height(), task.option.abs() as u64);
    if exponent == 0 {
        Work::identity(n, n).store(task.outputs[0]);
        return Ok(());
    }
    let inverse = (task.option < 0.0)
        .then(|| Lu::invertible(task.a).map(|lu| lu.inverse()))
        .transpose()?;
    let base = inverse.as_ref().map_or(task.a, Work::matrix);
    let (mut power, mut next) = (Work::copy_of(base), Work::zeros(n, n));
    for bit in (0..exponent.ilog2()).rev() {
        matmul(
            next.to_faer_mut(),
            Accum::Replace,
            power.to_faer(),
            power.to_faer(),
            T::ONE,
            Par::Seq,
        );
        if exponent >> bit & 1 == 1 {
            matmul(
                power.to_faer_mut(),
                Accum::Replace,
                next.to_faer(),
                base.to_faer(),
                T::ONE,
                Par::Seq,
            );
        } else {
            std::mem::swap(&mut power, &mut next);
        }
    }
    power.store(task.outputs[0]);
    Ok(())
}

/// See [`write_determinant`].
pub(super) fn determinant<T: Native>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let n = task.a.height();
    match Work::finite_copy_of(task.a.transposed()) {
        Ok(_) if n == 0 => write_determinant([], false, task.outputs),
        Ok(work) => {
            let lu = Lu::of(work);
            write_determinant(
                lu.factors.cells().iter().step_by(n + 1).copied(),
                lu.exchanges % 2 == 1,
                task.outputs,
            );
        }
        Err(_) => write_determinant([T::from_f64(f64::NAN)], false, task.outputs),
    }
    Ok(())
}
