use crate::Matrix;
use tensor::{f16, prelude::*};
use tests::assert_panics;

#[test]
fn each_axis_agrees_with_a_plain_loop() {
    let mut rng = fastrand::Rng::with_seed(1);
    let x = Tensor::<i32, Shape![4, 70, 9]>::from_fn(|_| rng.i32(-99..99));
    let x = x.view().flip::<0>();
    let lane = |i, k| (0..70).map(move |j| x.get([i, j, k]));
    assert_eq!(
        x.sum_axis::<1>(),
        Tensor::<_, Shape![4, 9]>::from_fn(|[i, k]| lane(i, k).sum::<i32>())
    );
    assert_eq!(
        x.transpose().max_axis::<-1>(),
        Tensor::<_, Shape![4, 9]>::from_fn(|[i, k]| lane(i, k).max().unwrap())
    );
    let first = |i, k| {
        lane(i, k)
            .position(|v| Some(v) == lane(i, k).max())
            .unwrap() as i64
    };
    assert_eq!(
        x.argmax_keep::<1>(),
        Tensor::<_, Shape![4, One, 9]>::from_fn(|[i, _, k]| first(i, k))
    );
    assert_eq!(x.sum(), x.iter().sum::<i32>());
    assert_eq!(x.get(x.argmax()), x.iter().max().unwrap());
    assert_eq!(
        x.greater(0).count_true(),
        x.iter().filter(|&v| v > 0).count()
    );
}

#[test]
fn long_sums_stay_accurate() {
    let ones = Tensor::<f32, Shape![20_000_000, 2]>::ones();
    assert_eq!(ones.sum_axis::<0>().to_vec(), [2e7, 2e7]);
    let tenths = ones * 0.1;
    assert!((tenths.sum() / 4e6 - 1.0).abs() < 1e-6);
    assert!((tenths.mean_axis::<0>().get([1]) / 0.1 - 1.0).abs() < 1e-6);
    assert_eq!(Tensor::<f16, Shape![100_000]>::ones().mean(), f16::ONE);
}

#[test]
fn nan_wins_and_ties_go_to_the_first() {
    let x = tensor![[1.0, 5.0, 5.0], [f32::NAN, 9.0, f32::NAN]];
    assert!(x.max().is_nan());
    assert_eq!(x.argmax(), [1, 0]);
    assert_eq!(x.argmax_axis::<1>().to_vec(), [1, 0]);
    assert_eq!(x.argmax_axis::<0>().to_vec(), [1, 1, 1]);
}

fn empty() -> Matrix<f32> {
    Tensor::zeros_shaped(shape![_ = 0, _ = 3])
}

#[test]
fn empty_sums_are_zero_and_empty_means_nan() {
    assert_eq!(
        (empty().sum(), empty().sum_axis::<0>().to_vec()),
        (0.0, vec![0.0; 3])
    );
    assert!(empty().mean().is_nan());
    assert_eq!(empty().max_axis::<1>().sizes(), [0]);
}

#[test]
#[should_panic(expected = "`max` needs at least one value, but the shape is [0, 3]")]
fn an_empty_tensor_has_no_maximum() {
    let _ = empty().max();
}

#[test]
#[should_panic(expected = "`argmax` needs at least one value, but axis 0 of [0, 3] is empty")]
fn an_empty_axis_has_no_maximum() {
    let _ = empty().argmax_axis::<0>();
}

#[test]
fn the_other_empty_results_are_numpys() {
    assert_eq!(empty().prod_axis::<0>().to_vec(), [1.0; 3]);
    assert!(empty().var().is_nan() && empty().var_axis::<0>().get([0]).is_nan());
    assert!(empty().greater(0.0).all() && !empty().greater(0.0).any());
    assert_eq!(empty().cumsum::<0>().sizes(), [0, 3]);
    let none = empty().index_axis::<1>(0);
    assert_eq!(none.dot(&none), 0.0);
    assert_panics("`min` needs at least one value", || empty().min());
    assert_panics("`argmin` needs at least one value", || {
        empty().argmin_keep::<0>()
    });
}

#[test]
fn a_nan_at_any_position_is_the_maximum_and_the_minimum() {
    for at in 0..131 {
        let mut x = Tensor::<f32, Shape![131]>::from_fn(|[i]| i as f32);
        x.set([at], f32::NAN);
        assert!(x.max().is_nan() && x.min().is_nan() && x.astype::<f16>().max().is_nan());
        assert_eq!((x.argmax(), x.flip::<0>().argmin()), ([at], [130 - at]));
    }
}

#[test]
fn ties_follow_the_indices_and_not_the_memory() {
    let x = tensor![[0, 9], [9, 0]];
    assert_eq!((x.t().argmax(), x.flip::<0>().argmin()), ([0, 1], [0, 1]));
    let lowest = Matrix::full_shaped(shape![_ = 900, _ = 3], f32::NEG_INFINITY);
    assert_eq!(lowest.argmax_axis::<0>().to_vec(), [0; 3]);
    assert_eq!(lowest.t().argmax(), [0, 0]);
}

#[test]
fn any_axis_of_any_order_agrees_with_a_plain_loop() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let [a, b, c] = [0; 3].map(|_| [1, 2, 3, 9, 20, 41][rng.usize(..6)]);
        let x = Tensor::from_fn_shaped(shape![_ = a, _ = b, _ = c], |_| rng.i32(-99..99));
        let x = x.view();
        for x in [
            x.permute::<2, 0, 1>(),
            x.permute::<1, 2, 0>(),
            x.permute::<2, 1, 0>(),
            x.flip::<2>(),
        ] {
            let (rows, _, columns) = x.shape();
            let lane = |i, k| (0..x.sizes()[1]).map(move |j| x.get([i, j, k]));
            let least = |[i, k]: [usize; 2]| lane(i, k).zip(0i64..).min().unwrap().1;
            assert_eq!(
                x.argmin_axis::<1>(),
                Tensor::from_fn_shaped((rows, columns), least)
            );
            let running = |[i, j, k]: [usize; 3]| lane(i, k).take(j + 1).sum::<i32>();
            assert_eq!(x.cumsum::<1>(), Tensor::from_fn_shaped(x.shape(), running));
            let ([i, j, k], [_, height, width]) = (x.argmin(), x.sizes());
            assert_eq!(
                (i * height + j) * width + k,
                x.iter().zip(0..).min().unwrap().1
            );
        }
    }
}

#[test]
fn a_large_mean_does_not_drown_the_variance() {
    fn check<T: Float + Into<f64>>(x: Matrix<T>, tolerance: f64) {
        let all = [
            x.var(),
            x.var_axis::<0>().get([1]),
            x.t().to_dense().var_axis::<1>().get([1]),
        ];
        for var in all.map(Into::into) {
            assert!((var / 1.25 - 1.0).abs() < tolerance, "{var}");
        }
    }
    // Each quarter has a mean of its own.
    let steps = Matrix::from_fn_shaped(shape![_ = 400_004, _ = 3], |[i, _]| (i / 100_001) as f64);
    check(&steps + 1e15, 1e-12);
    check((&steps + 1e7).astype::<f32>(), 1e-6);
    check((&steps + 1e3).astype::<f16>(), 1e-3);
    assert!(tensor![1.0, f32::INFINITY].var().is_nan());
}

#[test]
fn long_running_sums_and_dots_stay_accurate() {
    let tenths = Tensor::<f64, Shape![1_000_000, 2]>::full(0.1);
    assert_eq!(tenths.cumsum::<0>().get([999_999, 1]), 1e5);
    let tenths = tenths.astype::<f32>();
    assert_eq!(tenths.t().cumsum::<1>().get([1, 999_999]), 1e5);
    let tenths = reshape!(tenths, [2_000_000]);
    assert!((tenths.dot(&tenths) / 2e4 - 1.0).abs() < 1e-6);
    assert_eq!(
        Tensor::<f16, Shape![4096]>::ones()
            .cumsum::<0>()
            .get([4095])
            .to_f32(),
        4096.0
    );
    assert_eq!(
        tensor![1.0, f64::INFINITY, 1.0].cumsum::<0>().get([2]),
        f64::INFINITY
    );
}

#[test]
fn a_dot_of_unequal_lengths_panics() {
    let ones = |len| Tensor::<f32, Shape![_]>::ones_shaped(shape![_ = len]);
    assert_panics("dot product of [2] and [3]", || ones(2).dot(ones(3)));
}

#[test]
fn layer_norm_agrees_with_a_plain_loop() {
    let mut random = fastrand::Rng::with_seed(8);
    for len in [0, 1, 2, 7, 384] {
        // The variance of these overflows `f16`, and the mean dwarfs some of them.
        let x = Tensor::from_fn_shaped(shape![3, _ = len], |_| f64::from(random.i16(0..2000)));
        let mut expected = Vec::new();
        for row in x.to_nested() {
            let mean = row.iter().sum::<f64>() / len as f64;
            let var = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / len as f64;
            expected.extend(row.iter().map(|x| (x - mean) / (var + 1e-12).sqrt()));
        }
        let by_columns = x.t().layer_norm::<0>(1e-12).t().to_dense();
        let single = x.astype::<f32>().layer_norm::<-1>(1e-12).astype();
        let half = x.astype::<f16>().layer_norm::<-1>(1e-12).astype();
        for (found, tolerance) in [(by_columns, 1e-13), (single, 1e-5), (half, 2e-3)] {
            assert_eq!(found.len(), expected.len());
            for (found, expected) in found.iter().zip(&expected) {
                assert!((found - expected).abs() < tolerance, "{found} {expected}");
            }
        }
    }
}
