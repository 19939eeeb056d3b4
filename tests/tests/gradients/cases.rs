//! Single values that other libraries have got wrong, casts, and empty operands.

use tensor::grad::{Adam, Params, clip_norm, grad};
use tensor::{linalg, nn::Window, prelude::*};

fn slopes<T: Float, M: Params<T>, S: Shape>(mut model: M, f: impl FnOnce(&M) -> Tensor<T, S>) -> M {
    grad(&mut model, |model| f(model).sum_all()).1
}

#[test]
fn a_strided_convolution_leaves_the_last_row_out() {
    let model = (
        Tensor::<f32, Shape![1, 1, 4, 5]>::arange(),
        Tensor::<f32, Shape![1, 1, 3, 3]>::arange() + 1.0,
    );
    let (dx, dw) = slopes(model, |(x, w)| x.conv2d::<2, 0>(w));
    let expected = tensor![
        [1, 2, 4, 2, 3],
        [4, 5, 10, 5, 6],
        [7, 8, 16, 8, 9],
        [0, 0, 0, 0, 0]
    ];
    assert_eq!(reshape!(dx, [4, 5]), expected.astype::<f32>());
    assert_eq!(
        reshape!(dw, [3, 3]),
        tensor![[2, 4, 6], [12, 14, 16], [22, 24, 26]].astype::<f32>()
    );
}

#[test]
fn max_pooling_picks_one_real_cell() {
    let pooled = |x| slopes(x, |x: &Tensor<f32, Shape![2, 2]>| x.max_pool2d::<2, 2>());
    assert_eq!(
        pooled(tensor![[2.0, f32::NAN], [9.0, 1.0]]),
        tensor![[0.0, 1.0], [0.0, 0.0]]
    );
    assert_eq!(
        pooled(Tensor::full(f32::NEG_INFINITY)),
        tensor![[1.0, 0.0], [0.0, 0.0]]
    );
    let window = Window::new().stride::<2, 2>().pad::<1, 1>();
    assert_eq!(
        slopes(tensor![[-4.0, -3.0], [-2.0, -1.0]], |x| x
            .max_pool2d_with(shape![2, 2], window)),
        Tensor::ones()
    );
    // Eight of these nine windows are nothing but padding.
    assert_eq!(
        slopes(tensor![[5.0]], |x| x
            .max_pool2d_with(shape![1, 1], Window::new().pad::<1, 1>())),
        Tensor::ones()
    );
}

#[test]
fn zeros_tails_repeats_and_broadcasts() {
    let rows = tensor![[5.0, 0.0, 2.0], [0.0, 0.0, 7.0], [1.0, 2.0, 3.0]];
    assert_eq!(
        slopes(rows, |x| x.prod_axis::<1>()),
        tensor![[0.0, 10.0, 0.0], [0.0, 0.0, 0.0], [6.0, 3.0, 2.0]]
    );
    assert_eq!(
        slopes(tensor![-120f32, 0.0, 120.0], |x| x.view().sigmoid()),
        tensor![0.0, 0.25, 0.0]
    );
    assert_eq!(
        slopes(tensor![0f32, -120.0], |x| x.log_softmax::<0>()),
        tensor![-1.0, 1.0]
    );
    assert_eq!(
        slopes(tensor![1e8f32, 1e8], |x| x.logsumexp_axis::<0>()),
        tensor![0.5, 0.5]
    );
    let taken = slopes(tensor![4.0, 5.0, 6.0], |x| {
        x.take::<0>(tensor![2, 0, 2, 2]) * tensor![1.0, 10.0, 100.0, 1000.0]
    });
    assert_eq!(taken, tensor![10.0, 0.0, 1101.0]);
    let (column, row) = slopes(
        (
            tensor![1.0, 2.0].unsqueeze::<1>(),
            tensor![3.0, 4.0, 5.0].unsqueeze::<0>(),
        ),
        |(a, b)| a * b,
    );
    assert_eq!(
        (column.as_slice(), row.as_slice()),
        (&[12.0, 12.0][..], &[3.0; 3][..])
    );
}

#[test]
fn a_long_broadcast_is_summed_accurately() {
    let cells = Tensor::<f32, _>::full_shaped(shape![_ = 300_000], 0.1);
    slopes(Tensor::<f32, ()>::ones(), |x| &cells * x).assert_allclose(30_000.0, 1e-6, 0.0);
    let cells = Tensor::<f16, Shape![4096]>::ones();
    assert_eq!(
        slopes(Tensor::<f16, ()>::ones(), |x| &cells * x).item(),
        f16::from_f32(4096.0)
    );
}

#[test]
fn a_singular_matrix_has_its_cofactors() {
    slopes(tensor![[1.0, 2.0], [2.0, 4.0]], |x| linalg::det(x)).assert_allclose(
        tensor![[4.0, -2.0], [-2.0, 1.0]],
        1e-12,
        0.0,
    );
    assert_eq!(slopes(tensor![[0.0]], |x| linalg::det(x)), tensor![[1.0]]);
}

#[test]
fn adam_adds_epsilon_after_correcting_the_bias() {
    let mut w = tensor![1.0];
    let mut adam = Adam::new(&w, 0.1);
    adam.epsilon = 1e-3;
    adam.step(&mut w, &tensor![1e-3]);
    w.assert_allclose(0.95, 1e-12, 0.0);
}

#[test]
fn adam_in_f16_survives_zero_and_tiny_gradients() {
    let start = tensor![1.0, -2.0].astype::<f16>();
    let (mut w, mut adam) = (start.clone(), Adam::new(&start, 0.01));
    adam.step(&mut w, &Tensor::zeros());
    assert_eq!(w, start);
    for size in [1e-3, 0.0, 0.0] {
        adam.step(&mut w, &tensor![size, size * 5e-4].astype::<f16>());
    }
    w.assert_allclose(&start, 0.0, 0.03);
    assert!(w[[0]] < start[[0]]);
}

#[test]
fn clipping_measures_any_finite_gradient() {
    for size in [1e-30f32, 1.0, 1e30] {
        let mut gradient = (tensor![3.0] * size, tensor![4.0] * size);
        let norm = clip_norm(&mut gradient, f64::from(size));
        assert!((norm / f64::from(size) - 5.0).abs() < 1e-6);
        gradient.1.assert_allclose(0.8 * size, 1e-6, 0.0);
    }
    let mut gradient = tensor![1.0, f64::INFINITY];
    assert_eq!(
        (clip_norm(&mut gradient, 1.0), gradient[[0]]),
        (f64::INFINITY, 1.0)
    );
    assert!(clip_norm(&mut tensor![f32::NAN, 1.0], 1.0).is_nan());
    assert_eq!(clip_norm(&mut tensor![0.0], 0.0), 0.0);
}

#[test]
fn casts_pass_the_gradient_on() {
    // In `f32` the exponential would overflow, forwards and backwards.
    let wide = slopes(tensor![100f32], |x| {
        x.astype::<f64>().exp().ln().astype::<f32>()
    });
    assert_eq!(wide, tensor![1.0]);
    let narrow = slopes(tensor![1.5, -2.0], |x| {
        x.astype::<bf16>()
            .square()
            .astype::<f16>()
            .exp()
            .ln()
            .astype::<f64>()
    });
    narrow.assert_allclose(tensor![3.0, -4.0], 1e-6, 0.0);
    assert_eq!(
        slopes(tensor![[1f32, 2.0]], |x| x
            .sum_axis_as::<1, f64>()
            .square()
            .astype::<f32>()),
        tensor![[6.0, 6.0]]
    );

    let model = (tensor![[1f32, 2.0]], tensor![[3f32], [4.0]]);
    let (dx, dw) = slopes(model, |(x, w)| x.matmul_wide(w.astype::<bf16>()));
    assert_eq!((dx, dw), (tensor![[3.0, 4.0]], tensor![[1.0], [2.0]]));
    let half = slopes(tensor![[1.0, 2.0], [3.0, 4.0]].astype::<f16>(), |x| {
        x.matmul(x.t()).relu().max_axis::<0>()
    });
    assert_eq!(half.astype::<f32>(), tensor![[3.0, 4.0], [7.0, 10.0]]);
}

#[test]
fn empty_operands_give_zeros() {
    type Rows = Tensor<f64, Shape![_, 2]>;
    let model = || {
        (
            Rows::ones_shaped(shape![_ = 0, 2]),
            Rows::ones_shaped(shape![_ = 3, 2]),
        )
    };
    let losses: [fn(&(Rows, Rows)) -> Tensor<f64, ()>; 8] = [
        |(none, some)| none.matmul(some.t()).exp().sum_all(),
        |(none, some)| some.matmul(none.t().matmul(none)).sum_all(),
        |(none, _)| none.prod_axis::<0>().sum_all() + none.sum_all(),
        |(none, some)| (none.concat::<0>(some) * 0.0).sum_all(),
        |(none, _)| {
            none.pad::<0>(1, 1, 0.0).sum_all() + none.tile::<0>(2).log_softmax::<1>().sum_all()
        },
        |(none, some)| some.attention(none, none).sum_all(),
        |(_, some)| some.compress::<0>(some.sum_axis::<1>().less(0.0)).sum_all(),
        |(none, _)| linalg::det(none.matmul(none.t())),
    ];
    for loss in losses {
        assert_eq!(
            grad(&mut model(), |model| loss(model)).1,
            model().zeros_like()
        );
    }
}
