//! Inputs on which a careless order of operations gives a wrong value with no warning.

use crate::Matrix;
use tensor::prelude::*;

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f32>, expected: &[f32], tolerance: f32) {
    let found: Vec<_> = found.into_iter().collect();
    let is_close = |(x, y): (&f32, &f32)| (x - y).abs() <= tolerance * y.abs();
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(agree, "expected {expected:?}, found {found:?}");
}

#[test]
fn layer_norm_of_a_constant_lane_is_zero() {
    let x = Tensor::<f32, Shape![10]>::full(12345.678);
    assert_eq!(x.layer_norm::<0>(1e-12).to_vec(), [0.0; 10]);
}

#[test]
fn layer_norm_keeps_a_small_spread_and_a_huge_one() {
    let close = tensor![1e7f32, 10_000_001.0].layer_norm::<0>(1e-5);
    assert_close(close.iter(), &[-0.99998, 0.99998], 1e-6);
    let far = tensor![-2e20f32, 2e20].layer_norm::<0>(1e-5);
    assert_eq!(far, tensor![-1.0, 1.0]);
}

#[test]
fn a_lane_that_is_not_finite_leaves_its_neighbours_alone() {
    let x = tensor![
        [3e38f32, f32::NAN, 1.0, f32::INFINITY, 3e38],
        [3e38, 1.0, 3.0, 1.0, -3e38]
    ];
    let same = |found: Tensor<f32, Shape![5]>, expected: [f32; 5]| {
        assert_eq!(format!("{:?}", found.to_vec()), format!("{expected:?}"));
    };
    let (nan, inf) = (f32::NAN, f32::INFINITY);
    same(x.mean_axis::<0>(), [3e38, nan, 2.0, inf, 0.0]);
    same(x.var_axis::<0>(), [0.0, nan, 1.0, nan, inf]);
    let first = x.layer_norm::<0>(0.0).index_axis::<0>(0);
    same(first.to_dense(), [0.0, nan, -1.0, nan, 1.0]);
}

#[test]
fn a_result_that_fits_is_given_though_a_step_overflows() {
    assert_close([tensor![-1e19f32, 1e19, -1e19, 1e19].var()], &[1e38], 1e-6);
    assert_eq!(tensor![3e38f32, 3e38].mean(), 3e38);
    let x = tensor![1e308, 1e308, -1e308];
    assert_eq!((x.sum(), x.dot(tensor![4.0, 1.0, 4.0])), (1e308, 1e308));
    assert_eq!(x.cumsum::<0>(), tensor![1e308, f64::INFINITY, 1e308]);
    assert_eq!(
        tensor![3e38f32, 3e38, f32::NEG_INFINITY].sum(),
        f32::NEG_INFINITY
    );
    let batch = Tensor::<f32, Shape![3, 2, 2]>::full(3e38);
    let factors = Tensor::<f32, Shape![3, 2, 2]>::from_fn(|[_, p, _]| [4.0, -3.0][p]);
    assert_eq!(batch.matmul(factors), batch);
}

#[test]
fn a_product_does_not_depend_on_the_order_of_its_factors() {
    assert_eq!(
        Tensor::<f32, Shape![56]>::from_fn(|[i]| i as f32).prod(),
        0.0
    );
    assert_eq!(
        Tensor::<f32, Shape![320]>::from_fn(|[i]| [2.0, 0.5][i % 2]).prod(),
        1.0
    );
    assert!(tensor![0.0, f32::INFINITY].prod().is_nan());
    assert_eq!(
        tensor![-1e-30f32, 1e-30, f32::INFINITY].prod(),
        f32::NEG_INFINITY
    );
    assert!(tensor![-1e-30f32, 1e-30].prod().is_sign_negative());
}

#[test]
fn a_long_matmul_does_not_drift() {
    let ones = Tensor::<f32, Shape![1_000_000]>::ones();
    let tenths = Tensor::<f32, Shape![1_000_000, 20]>::full(0.1);
    assert_close(ones.matmul(tenths).iter(), &[1e5; 20], 2e-5);
    let tenths = Array::<f32, Shape![20_000]>::full(0.1);
    let sum = tenths.matmul(Array::<f32, Shape![20_000]>::ones());
    assert_close(sum.as_slice().iter().copied(), &[2e3], 2e-5);
}

#[test]
fn relu_drops_nan_and_maximum_keeps_it() {
    assert_eq!(tensor![f32::NAN].relu(), tensor![0.0]);
    assert!(tensor![f32::NAN].maximum(0.0).get([0]).is_nan());
}

#[test]
fn no_work_is_done_for_the_long_axis_of_an_empty_tensor() {
    const LONG: usize = 1 << 40;
    let x = Matrix::<f32>::zeros_shaped(shape![_ = LONG, _ = 0]);
    for x in [x.view().into_strided(), x.t()] {
        let results = [
            x.layer_norm::<0>(1e-5),
            x.layer_norm::<1>(1e-5),
            x.astype::<f16>().layer_norm::<1>(1e-5).astype(),
            x.softmax::<0>(),
            x.softmax::<1>(),
            x.cumsum::<0>(),
            x.cumsum::<1>(),
            x.roll::<0>(1),
            x.roll::<1>(1),
            (x + x).exp(),
        ];
        assert!(
            results
                .iter()
                .all(|result| result.sizes() == x.sizes() && *result == x)
        );
        assert_eq!((x.sum(), x.prod(), x.iter().count()), (0.0, 1.0, 0));
        assert!(x.to_string().len() < 100);
    }
    assert_eq!(x.var_axis::<0>().sizes(), [0]);
    assert_eq!(x.t().matmul(&x).sizes(), [0, 0]);
}
