//! Packed layers, and products of narrow types.

use tensor::nn::{Activation, PackedLinear, Weight};
use tensor::{prelude::*, random::Rng};

type Matrix<T> = Tensor<T, Shape![_, _]>;

/// Operands of small whole numbers, and their product by a plain loop.
fn cases() -> impl Iterator<Item = [Matrix<i32>; 3]> {
    let sizes = [
        [0, 3, 2],
        [2, 0, 3],
        [3, 2, 0],
        [1, 1, 1],
        [1, 37, 70],
        [2, 16, 16],
        [4, 41, 19],
        [5, 7, 9],
        [8, 600, 5],
        [13, 3, 33],
        [150, 2, 17],
        [40, 50, 1],
    ];
    sizes.into_iter().map(|[m, k, n]| {
        let mut rng = Rng::new(k as u64);
        let (a, b) = (
            rng.integers(shape![_ = m, _ = k], -9..=9),
            rng.integers(shape![_ = k, _ = n], -9..=9),
        );
        let (x, y) = (a.as_slice(), b.as_slice());
        let c = Tensor::from_fn_shaped(shape![_ = m, _ = n], |[i, j]| {
            (0..k).map(|p| x[i * k + p] * y[p * n + j]).sum()
        });
        [a, b, c]
    })
}

#[test]
fn a_packed_layer_agrees_in_each_type() {
    fn check<W: Weight>([a, b, c]: &[Matrix<i32>; 3]) {
        let bias = Tensor::<i32, _>::arange_shaped(shape![_ = b.sizes()[1]]);
        let layer = PackedLinear::new(b.astype::<W>().t()).bias(bias.astype());
        assert_eq!(layer.forward(a.t().astype().t()).astype::<i32>(), c + bias);
    }
    for case in cases() {
        check::<f16>(&case);
        check::<bf16>(&case);
        check::<f32>(&case);
        check::<f64>(&case);
    }
}

#[test]
fn each_activation_is_its_method() {
    let x = Tensor::<f32, Shape![2, 1, 9]>::arange() - 9.0;
    let layer = |activation| {
        PackedLinear::new(Tensor::<f32, Shape![9, 9]>::eye())
            .activation(activation)
            .forward(&x)
    };
    assert_eq!(layer(Activation::Relu), x.view().relu());
    assert_eq!(layer(Activation::Gelu), x.view().gelu());
    assert_eq!(layer(Activation::GeluTanh), x.view().gelu_tanh());
    assert_eq!(layer(Activation::Silu), x.view().silu());
    assert_eq!(layer(Activation::Sigmoid), x.view().sigmoid());
    assert_eq!(layer(Activation::Tanh), x.view().tanh());
}

#[test]
fn narrow_products_agree_in_each_layout() {
    for [a, b, c] in cases() {
        let columns = b.t().to_dense();
        assert_eq!(a.astype::<i8>().matmul_wide(b.astype::<i8>()), c);
        assert_eq!(
            (&a + 200)
                .astype::<u8>()
                .matmul_wide(columns.astype::<i8>().t()),
            &c + b.sum_axis::<0>() * 200
        );
        assert_eq!(
            a.astype::<f32>().matmul_wide(b.astype::<f16>()),
            c.astype::<f32>()
        );
        assert_eq!(
            a.astype::<f32>().matmul_wide(columns.astype::<bf16>().t()),
            c.astype::<f32>()
        );
        assert_eq!(
            a.astype::<bf16>()
                .matmul_wide(b.astype::<bf16>().flip::<1>()),
            c.astype::<f32>().flip::<1>()
        );
        assert_eq!(
            a.astype::<f16>().matmul(columns.astype::<f16>().t()),
            c.astype::<f16>()
        );
    }
    let mut rng = Rng::new(1);
    let (a, b) = (
        rng.integers::<i8, _>(shape![2, One, 3, 5], ..),
        rng.integers::<i8, _>(shape![4, 5, 6], ..),
    );
    assert_eq!(a.matmul_wide(&b), a.astype::<i32>().matmul(b.astype()));
    assert_eq!(
        b.t().matmul_wide(slice!(b.view(), [0, .., 0])),
        b.t().astype::<i32>().matmul(slice!(b.astype(), [0, .., 0]))
    );
    assert_eq!(
        Tensor::<i8, Shape![64]>::full(-128)
            .matmul_wide(Tensor::<i8, Shape![64]>::full(-128))
            .item(),
        1 << 20
    );
}

#[test]
fn long_sums_keep_their_digits() {
    let x = Tensor::<f32, Shape![200_000]>::full(0.1);
    PackedLinear::new(Tensor::<f32, Shape![1, 200_000]>::ones())
        .forward(x)
        .assert_allclose(20_000.0, 300.0 * f64::from(f32::EPSILON), 0.0);
}

#[test]
fn middling_arrays_agree() {
    let mut rng = Rng::new(1);
    let (a, b) = (
        rng.integers(shape![13, 16], -9..=9),
        rng.integers(shape![16, 9], -9..=9),
    );
    assert_eq!(
        a.astype::<f32>().to_array().matmul(b.astype()).view(),
        a.matmul(&b).astype::<f32>()
    );
    assert_eq!(
        b.astype::<f64>().to_array().matmul(b.astype().t()).view(),
        b.matmul(b.t()).astype::<f64>()
    );
}
