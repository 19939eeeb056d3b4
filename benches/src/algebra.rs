//! Linear algebra beside nalgebra and faer.

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use faer::{Mat, Side, linalg::solvers::Solve};
use nalgebra::{Matrix2, Matrix2x4, Matrix4, Vector2, Vector4};
use std::hint::black_box;
use tensor::{linalg, prelude::*, random::Rng};

pub fn rows(suite: &mut Suite) {
    small_solves(suite);
    kalman(suite);
    decompositions(suite);
}

/// Work whose result is timed whole, and compared by the `values` that it has.
fn by_part<'a, R>(
    name: &'static str,
    work: impl Fn() -> R + 'a,
    values: impl Fn(R) -> Vec<f64>,
) -> Contender<'a> {
    Contender::timed(name, values(work()), move || drop(black_box(work())))
}

fn small_solves(suite: &mut Suite) {
    let name = "linalg 100,000 solves of 4x4";
    if !suite.wants(name) {
        return;
    }
    let mut rng = Rng::new(1);
    let a = rng.normal::<f64, _>(shape![100_000, 4, 4]);
    let b = rng.normal::<f64, _>(shape![100_000, 4, 1]);
    let matrices = Vec::from_iter(a.as_slice().chunks(16).map(Matrix4::from_row_slice));
    let rights = Vec::from_iter(b.as_slice().chunks(4).map(Vector4::from_row_slice));
    let flat = |x: Vec<Vector4<f64>>| x.iter().flatten().copied().collect();
    let pairs = || matrices.iter().zip(&rights);
    let peers = [by_part(
        "nalgebra",
        || Vec::from_iter(pairs().map(|(a, b)| a.lu().solve(b).unwrap())),
        flat,
    )];
    suite.row(
        name,
        2.0,
        Contender::fresh("tensor", || linalg::solve(&a, &b).unwrap()),
        peers,
    );
}

fn kalman(suite: &mut Suite) {
    let name = "linalg Kalman step";
    if !suite.wants(name) {
        return;
    }
    let mut rng = Rng::new(2);
    let (f, h) = (
        rng.normal::<f64, _>(shape![4, 4]).to_array(),
        rng.normal::<f64, _>(shape![2, 4]).to_array(),
    );
    let (x, z) = (
        rng.normal::<f64, _>(shape![4]).to_array(),
        rng.normal::<f64, _>(shape![2]).to_array(),
    );
    let inputs = (
        f,
        h,
        x,
        z,
        f.matmul(f.t()),
        Array::<f64, Shape![4, 4]>::eye(),
        Array::<f64, Shape![2, 2]>::eye(),
    );
    let ours = move || {
        let (f, h, x, z, p, q, r) = *black_box(&inputs);
        let (x, p) = (f.matmul(x), f.matmul(p).matmul(f.t()) + q);
        let seen = h.matmul(p);
        let gain = seen
            .t()
            .matmul(linalg::inv(seen.matmul(h.t()) + r).unwrap());
        (x + gain.matmul(z - h.matmul(x)), p - gain.matmul(seen))
    };
    let inputs = (
        Matrix4::from_row_slice(f.as_slice()),
        Matrix2x4::from_row_slice(h.as_slice()),
        Vector4::from_row_slice(x.as_slice()),
        Vector2::from_row_slice(z.as_slice()),
        Matrix4::from_row_slice(inputs.4.as_slice()),
        Matrix4::<f64>::identity(),
        Matrix2::<f64>::identity(),
    );
    let theirs = move || {
        let (f, h, x, z, p, q, r) = *black_box(&inputs);
        let (x, p) = (f * x, f * p * f.transpose() + q);
        let seen = h * p;
        let gain = seen.transpose() * (seen * h.transpose() + r).try_inverse().unwrap();
        (x + gain * (z - h * x), p - gain * seen)
    };
    let ours = by_part("tensor", ours, |(x, p)| {
        [x.as_slice(), p.as_slice()].concat()
    });
    suite.row(
        name,
        1.0,
        ours,
        [by_part("nalgebra", theirs, |(x, p)| {
            [x.as_slice(), p.as_slice()].concat()
        })],
    );
}

/// faer has its own column-major matrices, and we have row-major ones.
fn decompositions(suite: &mut Suite) {
    const N: usize = 512;
    let mut rng = Rng::new(3);
    let (a, b) = (
        rng.normal::<f64, _>(shape![N, N]),
        rng.normal::<f64, _>(shape![N]),
    );
    let (m, right) = (
        Mat::from_fn(N, N, |i, j| a[[i, j]]),
        Mat::from_fn(N, 1, |i, _| b[[i]]),
    );
    let diagonal =
        |values: faer::diag::DiagRef<f64>| values.column_vector().iter().map(|x| x.abs()).collect();
    let mut row = |name, ours: &dyn Fn() -> [_; 2]| {
        if suite.wants(name) {
            let [ours, theirs]: [Contender; 2] = ours();
            suite.row(name, 0.95, ours, [theirs]);
        }
    };
    row("linalg solve 512²", &|| {
        [
            Contender::fresh("tensor", || linalg::solve(&a, &b).unwrap()),
            by_part(
                "faer",
                || m.partial_piv_lu().solve(&right),
                |x| x.col_as_slice(0).into(),
            ),
        ]
    });
    row("linalg QR 512²", &|| {
        [
            by_part(
                "tensor",
                || linalg::qr(&a).unwrap(),
                |(_, r)| r.diagonal().abs().values(),
            ),
            by_part(
                "faer",
                || {
                    let qr = m.qr();
                    (qr.compute_thin_Q(), qr)
                },
                |(_, qr)| diagonal(qr.thin_R().diagonal()),
            ),
        ]
    });
    row("linalg SVD 512²", &|| {
        [
            by_part(
                "tensor",
                || linalg::svd(&a).unwrap(),
                |(_, s, _)| s.values(),
            ),
            by_part("faer", || m.thin_svd().unwrap(), |svd| diagonal(svd.S())),
        ]
    });
    row("linalg eigh 512²", &|| {
        [
            by_part(
                "tensor",
                || linalg::eigh(&a).unwrap(),
                |(values, _)| values.abs().values(),
            ),
            by_part(
                "faer",
                || m.self_adjoint_eigen(Side::Lower).unwrap(),
                |eigen| diagonal(eigen.S()),
            ),
        ]
    });
}
