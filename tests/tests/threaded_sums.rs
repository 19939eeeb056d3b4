//! Reductions and products give the same bits on any number of threads. On one they take the very
//! path that they take without the `rayon` feature.

use tensor::prelude::*;

type Matrix<T> = Tensor<T, Shape![_, _]>;

/// Fractions, whose sums depend on their order.
fn fractions(rows: usize, columns: usize) -> Matrix<f32> {
    let mut rng = fastrand::Rng::with_seed(rows as u64);
    Tensor::from_fn_shaped(shape![_ = rows, _ = columns], |_| rng.f32() - 0.5)
}

#[track_caller]
fn assert_same<R: PartialEq + Send>(work: impl Fn() -> R + Sync) {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(&work)
    });
    assert!(one == two && one == five);
}

#[test]
fn reductions() {
    for (rows, columns) in [(1100, 1001), (400_001, 3), (3, 400_001), (20, 70_001)] {
        let x = fractions(rows, columns);
        for x in [x.view().into_strided(), x.t(), x.view().flip::<1>()] {
            assert_same(|| (x.sum(), x.var(), x.argmax()));
            assert_same(|| (x.sum_axis::<0>(), x.var_axis::<0>(), x.argmin_axis::<0>()));
        }
        let x = x.flatten();
        assert_same(|| (x.dot(&x), x.dot(x.view().flip::<0>())));
    }
}

#[test]
fn products() {
    for [m, k, n] in [
        [301, 300, 299],
        [50, 270, 1301],
        [2, 700, 1301],
        [4001, 60, 70],
        [3001, 300, 1],
    ] {
        let (a, b) = (fractions(m, k), fractions(k, n));
        let turned = b.t().to_dense();
        assert_same(|| (a.matmul(&b), a.matmul(turned.t())));
        let (a, b) = ((a * 99.0).astype::<i32>(), (b * 99.0).astype::<i32>());
        assert_same(|| a.matmul(&b));
    }
    let batch = fractions(20_001, 16)
        .reshape_to(shape![_ = 20_001, 4, 4])
        .unwrap();
    assert_same(|| (batch.matmul(&batch), batch.matmul(batch.t())));
}
