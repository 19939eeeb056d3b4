//! Each factorisation is multiplied back by a plain loop. `tests/numpy` compares with NumPy.

use crate::{Matrix, assert_same};
use tensor::linalg::{self, ErrorKind, Norm, Triangle};
use tensor::{Real, prelude::*, random::Rng};

#[allow(dead_code)]
#[path = "../../../tensor/examples/estimation.rs"]
mod example;

type Any<'a, T> = View<'a, T, Shape![_, _], Strided>;

fn product<T: Real>(a: Any<T>, b: Any<T>) -> Matrix<f64> {
    let (a, b) = (a.astype::<f64>(), b.astype::<f64>());
    let ([m, inner], n, a, b) = (a.sizes(), b.sizes()[1], a.as_slice(), b.as_slice());
    Matrix::from_fn_shaped(shape![_ = m, _ = n], |[i, j]| {
        (0..inner).map(|k| a[i * inner + k] * b[k * n + j]).sum()
    })
}

fn any<T: Real>(a: &Matrix<T>) -> Any<'_, T> {
    a.view().into_strided()
}

fn eye(n: usize) -> Matrix<f64> {
    Matrix::eye_shaped(shape![_ = n, _ = n])
}

#[track_caller]
fn assert_near<T: Real>(found: Matrix<f64>, expected: Any<T>, epsilon: f64) {
    let expected = expected.astype::<f64>();
    let size = expected.iter().fold(0.0, |most: f64, x| most.max(x.abs()));
    found.assert_allclose(expected, 0.0, 200.0 * epsilon * size);
}

/// Matrices of full rank, of rank 1, of zeros and with graded columns, at three scales and in three layouts.
fn each_matrix<T: Real>(sizes: &[(usize, usize)], scale: f64, check: impl Fn(Any<T>, bool)) {
    let mut rng = Rng::new(1);
    for (&(m, n), round) in sizes
        .iter()
        .flat_map(|sizes| (0..6).map(move |round| (sizes, round)))
    {
        let mut a = rng.normal::<f64, _>(shape![_ = m, _ = n]);
        match round {
            1 => a *= scale,
            2 => a /= scale,
            3 => a = a.sum_keep::<1>() * a.sum_keep::<0>(),
            4 => a *= 0.0,
            5 => a *= (Tensor::arange_shaped(shape![_ = n]) * -0.5).exp(),
            _ => {}
        }
        let (a, transposed) = (a.astype::<T>(), a.t().astype::<T>());
        check(
            [any(&a), transposed.t(), a.view().flip::<1>()][(round + m) % 3],
            round < 3,
        );
    }
}

fn rectangles<T: Real>(epsilon: f64, scale: f64) {
    let sizes = [
        (0, 0),
        (0, 2),
        (3, 0),
        (1, 1),
        (1, 4),
        (5, 1),
        (3, 3),
        (4, 7),
        (7, 4),
        (30, 9),
        (9, 30),
        (40, 37),
    ];
    each_matrix::<T>(&sizes, scale, |a, is_full| {
        let [m, n] = a.sizes();
        let orthonormal =
            |q: Any<T>| product(q.t(), q).assert_allclose(eye(q.sizes()[1]), 0.0, 100.0 * epsilon);
        for (q, r) in [linalg::qr(a).unwrap(), linalg::qr_full(a).unwrap()] {
            orthonormal(any(&q));
            assert_eq!(r.triu(0), r);
            assert_near(product(any(&q), any(&r)), a, epsilon);
        }
        let values = linalg::svdvals(a).unwrap();
        for (u, s, vt) in [linalg::svd(a).unwrap(), linalg::svd_full(a).unwrap()] {
            orthonormal(any(&u));
            orthonormal(vt.t());
            assert!(s.as_slice().is_sorted_by(|x, y| x >= y) && s.greater_equal(T::ZERO).all());
            assert_near(s.diag_embed().astype(), any(&values.diag_embed()), epsilon);
            assert_near(
                product(
                    any(&(u.slice::<1>(..s.len()) * &s)),
                    vt.view().slice::<0>(..s.len()).into_strided(),
                ),
                a,
                epsilon,
            );
        }
        if is_full {
            let (inverse, k) = (linalg::pinv(a).unwrap(), m.min(n));
            let identity = if m < n {
                product(a, any(&inverse))
            } else {
                product(any(&inverse), a)
            };
            identity.assert_allclose(eye(k), 0.0, 2000.0 * epsilon);
            assert_eq!(linalg::matrix_rank(a).unwrap().item(), k as i64);
            let b = Rng::new(2).normal::<T, _>(shape![_ = m, _ = 2]);
            assert_near(
                product(any(&inverse), any(&b)),
                any(&linalg::lstsq(a, &b).unwrap()),
                epsilon,
            );
        }
    });
}

fn squares<T: Real>(epsilon: f64, scale: f64) {
    each_matrix::<T>(
        &[0, 1, 2, 3, 4, 5, 13, 40].map(|n| (n, n)),
        scale,
        |a, is_full| {
            let n = a.sizes()[0];
            let symmetric = a.tril(0) + a.tril(-1).t();
            let (values, vectors) = linalg::eigh(a).unwrap();
            assert!(values.as_slice().is_sorted());
            assert_near(
                product(any(&(&vectors * &values)), vectors.t()),
                any(&symmetric),
                epsilon,
            );
            assert_near(
                linalg::eigvalsh(a).unwrap().diag_embed().astype(),
                any(&values.diag_embed()),
                epsilon,
            );
            if !is_full {
                return;
            }
            let b = Rng::new(2).normal::<T, _>(shape![_ = n, _ = 3]);
            assert_near(
                product(a, any(&linalg::solve(a, &b).unwrap())),
                any(&b),
                10.0 * epsilon,
            );
            product(a, any(&linalg::inv(a).unwrap())).assert_allclose(
                eye(n),
                0.0,
                2000.0 * epsilon,
            );
            let mut dominant = symmetric;
            let sums = dominant.view().abs().sum_axis::<1>();
            dominant.view_mut().diagonal().assign(sums);
            let lower = linalg::cholesky(dominant.tril(0)).unwrap();
            assert_near(product(any(&lower), lower.t()), any(&dominant), epsilon);
            for (triangle, part) in [
                (Triangle::Lower, dominant.tril(0)),
                (Triangle::Upper, dominant.triu(0)),
            ] {
                assert_near(
                    product(
                        any(&part),
                        any(&linalg::solve_triangular(&dominant, &b, triangle).unwrap()),
                    ),
                    any(&b),
                    epsilon,
                );
            }
            let logarithm = linalg::slogdet(&dominant).1.astype::<f64>();
            logarithm.assert_allclose(
                2.0 * lower.diagonal().astype::<f64>().ln().sum(),
                100.0 * epsilon,
                100.0 * epsilon,
            );
        },
    );
}

#[test]
fn factors_multiply_back_in_f32() {
    rectangles::<f32>(f32::EPSILON.into(), 1e30);
    squares::<f32>(f32::EPSILON.into(), 1e30);
}

#[test]
fn factors_multiply_back_in_f64() {
    rectangles::<f64>(f64::EPSILON, 1e250);
    squares::<f64>(f64::EPSILON, 1e250);
}

/// faer's QR alone takes the second column for dependent on the first.
#[test]
fn a_very_high_matrix_keeps_its_columns() {
    let x = Rng::new(1).normal::<f32, _>(shape![_ = 100_000, 2]) * tensor![0.0, 0.05] + 1.0;
    let y = x.matmul(tensor![2.0, -3.0]);
    linalg::lstsq(&x, y)
        .unwrap()
        .assert_allclose(tensor![2.0, -3.0], 1e-3, 0.0);
    let (q, r) = linalg::qr(&x).unwrap();
    q.matmul(r).assert_allclose(x, 1e-3, 0.0);
}

#[test]
fn inline_batched_and_general_paths_agree() {
    fn check<const N: usize>() {
        let mut rng = Rng::new(N as u64);
        let (a, b) = (
            rng.normal::<f64, _>(shape![37, N, N]),
            rng.normal::<f64, _>(shape![37, N, 2]),
        );
        let (solutions, inverses, determinants) = (
            linalg::solve(&a, &b).unwrap(),
            linalg::inv(&a).unwrap(),
            linalg::det(&a),
        );
        a.matmul(&solutions).assert_allclose(&b, 0.0, 1e-10);
        linalg::inv(a.t())
            .unwrap()
            .assert_allclose(inverses.t(), 1e-9, 1e-12);
        let grams = a.matmul(a.t());
        let factors = linalg::cholesky(&grams).unwrap();
        for at in 0..37 {
            let (a, b) = (
                a.view().index_axis::<0>(at).to_array(),
                b.view().index_axis::<0>(at),
            );
            linalg::solve(a, b).unwrap().view().assert_allclose(
                solutions.view().index_axis::<0>(at),
                1e-9,
                1e-12,
            );
            linalg::inv(a).unwrap().view().assert_allclose(
                inverses.view().index_axis::<0>(at),
                1e-9,
                1e-12,
            );
            linalg::det(a)
                .view()
                .assert_allclose(determinants[[at]], 1e-9, 0.0);
            linalg::cholesky(a.matmul(a.t()))
                .unwrap()
                .view()
                .assert_allclose(factors.view().index_axis::<0>(at), 1e-6, 1e-9);
        }
        // One matrix for many right sides, and many for one.
        let first = a.view().index_axis::<0>(0);
        first
            .matmul(linalg::solve(first, &b).unwrap())
            .assert_allclose(&b, 0.0, 1e-10);
        let each = linalg::solve(a.view().unsqueeze::<1>(), b.view().slice::<0>(..3)).unwrap();
        a.unsqueeze::<1>()
            .matmul(each)
            .assert_allclose(b.slice::<0>(..3), 0.0, 1e-10);
    }
    check::<1>();
    check::<2>();
    check::<3>();
    check::<4>();
    check::<6>();
    check::<7>();
}

#[test]
fn faults_that_others_have_shipped() {
    let nine = Tensor::<f64, Shape![3, 3]>::arange() + 1.0;
    for values in [
        linalg::svdvals(&nine).unwrap(),
        linalg::svd(&nine).unwrap().1,
    ] {
        values.assert_allclose(tensor![16.848103353, 1.068369515, 0.0], 1e-9, 1e-14);
    }
    for (a, pivot) in [
        ([[1.0, 3.0], [3.0, 1.0]], 1),
        ([[-2.0, 0.0], [0.0, -2.0]], 0),
        ([[1.0, 1.0], [1.0, 1.0]], 1),
    ] {
        let a = Array::from(a);
        for error in [
            linalg::cholesky(a).unwrap_err(),
            linalg::cholesky(a.view().unsqueeze::<0>()).unwrap_err(),
        ] {
            assert_eq!(
                (error.kind(), error.pivot()),
                (ErrorKind::NotPositiveDefinite, Some(pivot))
            );
        }
    }
    let batch = tensor![[[2.0, 0.0], [0.0, 4.0]], [[0.0, 1.0], [1.0, 0.0]]];
    assert_eq!(
        linalg::solve(&batch, tensor![2.0, 8.0]),
        Ok(tensor![[1.0, 2.0], [8.0, 2.0]])
    );
    let solutions = linalg::solve(&batch, tensor![[2.0, 4.0], [8.0, 12.0]]);
    assert_eq!(
        solutions,
        Ok(tensor![[[1.0, 2.0], [2.0, 3.0]], [[8.0, 12.0], [2.0, 4.0]]])
    );
}

#[test]
fn a_fault_has_its_batch_and_its_pivot() {
    for n in [2, 4, 9] {
        let mut a = eye(n)
            .view()
            .broadcast_to(shape![3, 20, _ = n, _ = n])
            .to_dense();
        // 49 times its reciprocal is not 1, so the last pivot need not be exactly zero.
        a.view_mut()
            .index_axis::<0>(2)
            .index_axis::<0>(5)
            .slice::<0>(n - 2..)
            .slice::<1>(n - 2..)
            .fill(49.0);
        let text = format!(
            "matrix [2, 5] of the batch is singular: pivot {} is zero, or lost in rounding",
            n - 1
        );
        assert_eq!(linalg::inv(&a).unwrap_err().to_string(), text);
        assert_eq!(linalg::solve(a.t(), eye(n)).unwrap_err().to_string(), text);
        for bad in [f64::NAN, f64::INFINITY] {
            a[[1, 7, 0, 1]] = bad;
            let errors = [
                linalg::inv(&a).err(),
                linalg::cholesky(&a).err(),
                linalg::qr(&a).err(),
                linalg::svd(&a).err(),
                linalg::eigh(&a).err(),
                linalg::pinv(&a).err(),
                linalg::lstsq(&a, eye(n)).err(),
                linalg::matrix_rank(&a).err(),
                linalg::matrix_power(&a, -1).err(),
                linalg::solve_triangular(&a, eye(n), Triangle::Upper).err(),
            ];
            for error in errors {
                assert_eq!(
                    error.unwrap().to_string(),
                    "matrix [1, 7] of the batch is not finite: cell [0, 1] is NaN or infinite"
                );
            }
            assert!(linalg::det(&a)[[1, 7]].is_nan());
        }
    }
    assert_eq!(
        linalg::inv(Tensor::<f64, Shape![3, 3]>::arange() + 1.0)
            .unwrap_err()
            .pivot(),
        Some(2)
    );
    assert!(linalg::inv(tensor![[1.0, 1.0], [1.0, 1.0 + f64::EPSILON]]).is_ok());
    assert_eq!(
        linalg::inv(tensor![[1e-200, 0.0], [0.0, 1e200]]),
        Ok(tensor![[1e200, 0.0], [0.0, 1e-200]])
    );
    let wide = Matrix::<f64>::zeros_shaped(shape![_ = 2, _ = 3]);
    assert_eq!(
        linalg::inv(&wide).unwrap_err().to_string(),
        "expected a square matrix, found the shape [2, 3]"
    );
    assert_eq!(
        linalg::solve(eye(3), wide).unwrap_err().kind(),
        ErrorKind::Shape
    );
}

#[test]
fn measures_at_their_edges() {
    assert_eq!(
        linalg::det(tensor![1e200, 1e200, 1e-200, 1e-200].diag_embed())
            .round()
            .item(),
        1.0
    );
    let singular = tensor![[0.0, 1.0, 2.0], [0.0, 3.0, 4.0], [0.0, 5.0, 7.0]];
    assert_same(
        linalg::det(singular.view().unsqueeze::<0>()).to_vec(),
        vec![0.0],
    );
    let (sign, logarithm) = linalg::slogdet(singular);
    assert_eq!(
        (sign.item(), logarithm.item(), linalg::det(eye(0)).item()),
        (0.0, f64::NEG_INFINITY, 1.0)
    );
    for scale in [1e-30f32, 1.0, 1e30] {
        let x = tensor![[3.0, -4.0]] * scale;
        linalg::vector_norm(&x, 2.0).assert_allclose(5.0 * scale, 1e-6, 0.0);
        for norm in [Norm::Frobenius, Norm::Nuclear, Norm::Two] {
            linalg::matrix_norm(x.t(), norm)
                .unwrap()
                .assert_allclose(5.0 * scale, 1e-6, 0.0);
        }
    }
    assert!(
        linalg::vector_norm(tensor![1.0, f64::NAN, 2.0], f64::INFINITY)
            .item()
            .is_nan()
    );
    assert_eq!(
        linalg::matrix_power(tensor![[2.0, 0.0], [0.0, 1.0]], -3),
        Ok(tensor![[0.125, 0.0], [0.0, 1.0]])
    );
    assert_eq!(linalg::matrix_power(tensor![[0.0]], 0), Ok(tensor![[1.0]]));
    let no_cells = Tensor::<f32, _>::zeros_shaped(shape![_ = 1 << 60, _ = 0, _ = 0]);
    assert!(linalg::inv(no_cells).is_ok());
}

#[test]
fn the_example_recovers_what_it_planted() {
    example::regression()
        .unwrap()
        .assert_allclose(tensor![4.0, 1.5, -2.0, 0.5], 0.0, 0.05);
    let (measured, filtered) = example::tracking().unwrap();
    assert!(filtered < 0.6 * measured, "{filtered} beside {measured}");
}
