//! Matrix products, named by their sizes m, k and n.

use crate::harness::{Contender, Suite};
use crate::inputs::matrix;

pub fn rows(suite: &mut Suite) {
    let square =
        [(32, 1.2), (64, 1.0), (256, 0.95), (1024, 0.95)].map(|(n, target)| ([n; 3], target));
    let awkward = [[1, 384, 1536], [77, 384, 384], [1000; 3]].map(|sizes| (sizes, 0.9));
    for ([m, k, n], target) in square.into_iter().chain(awkward) {
        let name = format!("matmul {m}x{k}x{n}");
        if suite.wants(&name) {
            let ((a, x), (b, y)) = (matrix(m, k, 1), matrix(k, n, 2));
            let ours = Contender::fresh("tensor", || a.matmul(&b));
            suite.row(
                &name,
                target,
                ours,
                [Contender::fresh("ndarray", || x.dot(&y))],
            );
        }
    }

    let name = "matmul 256x256x256, transposed";
    if suite.wants(name) {
        let ((a, x), (b, y)) = (matrix(256, 256, 1), matrix(256, 256, 2));
        let ours = Contender::fresh("tensor", || a.t().matmul(b.t()));
        suite.row(
            name,
            0.9,
            ours,
            [Contender::fresh("ndarray", || x.t().dot(&y.t()))],
        );
    }

    let name = "matmul 256x256x256, f64";
    if suite.wants(name) {
        let (a, x) = matrix(256, 256, 1);
        let (a, x) = (a.astype::<f64>(), x.mapv(f64::from));
        let ours = Contender::fresh("tensor", || a.matmul(&a));
        suite.row(name, 0.9, ours, [Contender::fresh("ndarray", || x.dot(&x))]);
    }
}
