use crate::Matrix;
use tensor::{f16, prelude::*};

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
