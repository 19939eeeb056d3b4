//! Norms, logarithms of probabilities, and `pow`.

use tensor::{prelude::*, random::Rng};
use tests::assert_panics;

const INFINITY: f32 = f32::INFINITY;

#[test]
fn logarithms_of_probabilities_agree_along_any_axis() {
    for len in [1, 5, 64, 1000] {
        let x = Rng::new(1).normal::<f32, _>(shape![3, _ = len]) * 30.0 + 1000.0;
        let wide = x.astype::<f64>() - 1000.0;
        let totals = Tensor::<f64, Shape![3]>::from_fn(|[i]| {
            (0..len).map(|j| wide[[i, j]].exp()).sum::<f64>().ln()
        });
        let expected = (&wide - totals.view().unsqueeze::<1>()).astype::<f32>();
        x.log_softmax::<1>().assert_allclose(&expected, 3e-7, 3e-7);
        x.t()
            .log_softmax::<0>()
            .assert_allclose(expected.t(), 3e-7, 3e-7);
        wide.logsumexp_axis::<1>()
            .assert_allclose(&totals, 1e-14, 0.0);
        let classes = tensor![0, len as i64 / 2, len as i64 - 1];
        x.cross_entropy(&classes).assert_allclose(
            -expected
                .take_along_axis::<1>(classes.unsqueeze::<1>())
                .squeeze::<1>(),
            3e-7,
            3e-7,
        );
    }
}

#[test]
fn many_short_rows_agree_with_a_plain_loop() {
    for len in [1, 3, 10, 63] {
        let x = Rng::new(3).normal::<f32, _>(shape![70, _ = len]) * 5.0;
        let total = |i| {
            (0..len)
                .map(|j| f64::from(x[[i, j]]).exp())
                .sum::<f64>()
                .ln()
        };
        let expected =
            Tensor::from_fn_shaped(x.shape(), |[i, j]| (f64::from(x[[i, j]]) - total(i)) as f32);
        x.log_softmax::<1>().assert_allclose(&expected, 3e-7, 1e-6);
        let classes = Tensor::<i64, Shape![70]>::zeros();
        x.cross_entropy(classes)
            .assert_allclose(-expected.index_axis::<1>(0), 3e-7, 1e-6);
    }
}

#[test]
fn infinities_and_nan_keep_to_their_rows() {
    for len in [2, 70] {
        let x = Tensor::from_fn_shaped(shape![4, _ = len], |[i, j]| {
            if j == 1 {
                [-INFINITY, INFINITY, f32::NAN, 3.0][i]
            } else {
                -INFINITY
            }
        });
        x.logsumexp_axis::<1>().assert_allclose(
            tensor![-INFINITY, INFINITY, f32::NAN, 3.0],
            0.0,
            0.0,
        );
        x.log_softmax::<1>().index_axis::<1>(0).assert_allclose(
            tensor![f32::NAN, f32::NAN, f32::NAN, -INFINITY],
            0.0,
            0.0,
        );
    }
    assert_eq!(Tensor::<f32, Shape![0]>::zeros().logsumexp(), -INFINITY);
    assert_panics("expected a class below 2 for row 1, found -1", || {
        tensor![[0.0, 0.0], [0.0, 0.0]].cross_entropy(tensor![1, -1])
    });
    let gated = tensor![-INFINITY, -3e38, 0.0, 3e38, INFINITY];
    assert_eq!(gated.view().silu(), gated.view().relu());
    assert_eq!(gated.view().gelu_tanh(), gated.view().relu());
}

#[test]
fn norms_agree_at_any_scale() {
    let mut rng = Rng::new(2);
    for (len, size) in [(1, 1.0), (7, 1e30), (100, 1e-30), (5000, 1.0)] {
        let (x, scale) = (
            rng.normal::<f32, _>(shape![_ = len, 2]) * size,
            rng.normal::<f32, _>(shape![_ = len]),
        );
        let (x, shift) = (x.t(), scale.view().flip::<0>());
        x.layer_norm_affine(&scale, shift, 0.0).assert_allclose(
            x.layer_norm::<1>(0.0) * &scale + shift,
            1e-5,
            1e-5,
        );
        let wide = x.astype::<f64>();
        let expected =
            (&wide / wide.view().square().mean_keep::<1>().sqrt()).astype::<f32>() * &scale;
        x.rms_norm(&scale, 0.0).assert_allclose(expected, 1e-5, 0.0);
    }
    let ones = Tensor::<f16, Shape![999]>::ones();
    assert_eq!(
        (&ones * f16::MAX).layer_norm_affine(&ones, &ones, 0.0),
        ones
    );
    assert_eq!((&ones * f16::ZERO).rms_norm(&ones, 0.0), ones * f16::ZERO);
}

#[test]
fn gated_activations_follow_their_formulas() {
    let x = Tensor::<f32, Shape![_]>::linspace_shaped(shape![_ = 4001], -8.0, 8.0);
    let exact = |gate: fn(f64) -> f64| {
        x.astype::<f64>()
            .map(|x| x / (1.0 + (-gate(x)).exp()))
            .astype::<f32>()
    };
    x.view().silu().assert_allclose(exact(|x| x), 4e-7, 0.0);
    x.view().gelu_tanh().assert_allclose(
        exact(|x| (8.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))),
        4e-7,
        3e-8,
    );
}

#[test]
fn pow_is_the_c_librarys_on_every_pair_of_corners() {
    let corners = [
        0.0,
        1e-45,
        1e-30,
        0.5,
        0.999_999_9,
        1.0,
        1.7,
        2.0,
        3.0,
        127.0,
        8_388_609.0,
        1e30,
        INFINITY,
        f32::NAN,
    ];
    let x = Tensor::<f32, Shape![_]>::from_iter(corners.iter().flat_map(|&x| [x, -x]))
        .concat::<0>(Rng::new(3).normal(shape![100]) * 9.0);
    let y = x.view().unsqueeze::<1>();
    let (found, expected) = (y.pow(&x), zip((y, &x)).map(f32::powf));
    found.assert_allclose(&expected, f32::EPSILON.into(), 1.5e-45);
    assert!((found.signbit().equal(expected.signbit()) | found.is_nan()).all());
}
