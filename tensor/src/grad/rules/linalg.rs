//! Linear algebra. Where a gradient needs an inverse that does not exist, it is NaN.

use super::{Computed, Flat, Node, broadcast, dense, matrices, shaped, viewed};
use crate::kernels::geometry::Geometry;
use crate::linalg::{self, Error, Triangle};
use crate::scalar::cast;
use crate::shape::{self, Const, Dim, Dyn, One};
use crate::tensor::trace::{Matrix, Place};
use crate::tensor::{Tensor, View};

type Batch = (Dyn, Dyn, Dyn);

fn batch_of(sizes: &[usize]) -> Batch {
    let (batch, [rows, columns]) = matrices(sizes);
    shape::from_sizes(&[shape::count(batch), rows, columns])
}

fn or_nan<R: Computed>(result: Result<Tensor<R, Batch>, Error>, shape: Batch) -> Tensor<R, Batch> {
    result.unwrap_or_else(|_| Tensor::full_shaped(shape, cast(f64::NAN)))
}

/// The lower triangle, with half the diagonal.
fn lower_half<R: Computed>(x: Tensor<R, Batch>) -> Tensor<R, Batch> {
    (x.tril(0) + x.tril(-1)) * cast::<f64, R>(0.5)
}

/// The slope of each determinant, which a singular matrix has too: with `a = u s vt`, it is `u p vt`, where
/// `p` has for each singular value the product of the others, and the sign of the two rotations.
fn cofactors<R: Computed>(a: View<'_, R, Batch>) -> Result<Tensor<R, Batch>, Error> {
    let (u, values, vt) = linalg::svd(a)?;
    let (count, side, _) = a.shape();
    let signs = linalg::det(&u) * linalg::det(&vt);
    let others = Tensor::from_fn_shaped((count, One, side), |[matrix, _, own]| {
        (0..side.size())
            .filter(|&at| at != own)
            .fold(signs[[matrix]], |product, at| {
                product * values[[matrix, at]]
            })
    });
    Ok((u * others).matmul(vt))
}

impl Node<'_> {
    pub(super) fn matrix<R: Computed>(&mut self, function: Matrix, g: Flat<R>) {
        if self.sizes(0).contains(&0) {
            return;
        }
        let slopes = match function {
            Matrix::Solve => return self.solve(None, g),
            Matrix::SolveLower => return self.solve(Some(Triangle::Lower), g),
            Matrix::SolveUpper => return self.solve(Some(Triangle::Upper), g),
            Matrix::Cross => return self.cross(g),
            Matrix::Inverse | Matrix::Cholesky => {
                let (shape, y) = (batch_of(self.sizes(0)), dense(self.result::<R>()));
                let (g, y) = (shaped(g, shape), viewed(&y, shape));
                if let Matrix::Inverse = function {
                    y.t().matmul(g).matmul(y.t()) * -R::ONE
                } else {
                    let solve = |x: View<'_, R, Batch, _>| {
                        or_nan(linalg::solve_triangular(y.t(), x, Triangle::Upper), shape)
                    };
                    let both = solve(solve(lower_half(y.t().matmul(g.tril(0))).t()).t());
                    lower_half(both.t() + &both)
                }
            }
            Matrix::Determinant | Matrix::LogDeterminant => {
                let (shape, a) = (batch_of(self.sizes(0)), dense(self.cells::<R>(0)));
                let (a, each) = (viewed(&a, shape), (shape.0, One, One));
                let slopes = match (function, linalg::inv(a.t())) {
                    (Matrix::LogDeterminant, inverse) => inverse,
                    (_, Ok(inverse)) => Ok(inverse * viewed(&dense(self.result::<R>()), each)),
                    (_, Err(_)) => cofactors(a),
                };
                or_nan(slopes, shape) * shaped(g, each)
            }
        };
        self.send(0, slopes);
    }

    fn solve<R: Computed>(&mut self, triangle: Option<Triangle>, g: Flat<R>) {
        let mut right = self.inputs[1].geometry;
        if right.sizes().len() == 1 {
            right.unsqueeze(1);
        }
        let ((own, square), (other, sides)) = (matrices(self.sizes(0)), matrices(right.sizes()));
        let [left, whole]: [Geometry; 2] =
            [square, sides].map(|last| broadcast(&[own, other], &last));
        let (a, x, shape) = (
            dense(self.cells::<R>(0).stretched(left.sizes())),
            dense(self.result::<R>()),
            batch_of(whole.sizes()),
        );
        let (a, g) = (viewed(&a, batch_of(left.sizes())), shaped(g, shape));
        let slopes = or_nan(
            match triangle {
                None => linalg::solve(a.t(), g),
                Some(Triangle::Lower) => linalg::solve_triangular(a.t(), g, Triangle::Upper),
                Some(Triangle::Upper) => linalg::solve_triangular(a.t(), g, Triangle::Lower),
            },
            shape,
        );
        if self.wants(0) {
            let all = slopes.matmul(viewed(&x, shape).t()) * -R::ONE;
            let read = match triangle {
                None => all,
                Some(Triangle::Lower) => all.tril(0),
                Some(Triangle::Upper) => all.triu(0),
            };
            self.send_stretched(0, left.sizes(), read.into_flat());
        }
        if let Some(place) = self.inputs[1].place() {
            self.totals.add(
                &Place {
                    geometry: right.stretched(whole.sizes()),
                    ..place
                },
                slopes.into_flat(),
            );
        }
    }

    fn cross<R: Computed>(&mut self, g: Flat<R>) {
        let (whole, rows) = (
            broadcast(&[self.sizes(0), self.sizes(1)], &[]),
            (Dyn::<()>::new(g.len() / 3), Const::<3>),
        );
        for at in [0, 1] {
            if self.wants(at) {
                let other = dense(self.cells::<R>(1 - at).stretched(whole.sizes()));
                let (other, g) = (viewed(&other, rows), shaped(g.view(), rows));
                let slopes = if at == 0 {
                    linalg::cross(other, g)
                } else {
                    linalg::cross(g, other)
                };
                self.send_stretched(at, whole.sizes(), slopes.into_flat());
            }
        }
    }
}
