//! The layers of networks beside PyTorch's, and products of awkward shapes and types.

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use crate::python;
use tensor::{nn::Window, prelude::*, random::Rng};

fn normal<S: Shape>(shape: S) -> Tensor<f32, S> {
    Rng::new(shape.sizes().as_ref().iter().sum::<usize>() as u64).normal(shape)
}

/// A row whose inputs are made only if it is wanted.
fn row<I: Data, R: Outcome>(
    suite: &mut Suite,
    (name, target): (&str, f64),
    inputs: impl Fn() -> I,
    ours: impl Fn(&I) -> R,
    [numpy, torch]: [&str; 2],
) {
    let name = format!("layer {name}");
    if suite.wants(&name) {
        let inputs = inputs();
        suite.row(
            &name,
            target,
            Contender::fresh("tensor", || ours(&inputs)),
            python::contenders(&inputs, numpy, torch),
        );
    }
}

pub fn rows(suite: &mut Suite) {
    let heads = || {
        (
            normal(shape![1, 12, 992, 64]),
            normal(shape![1, 12, 992, 64]).flip::<2>().to_dense(),
        )
    };
    let sdpa = "F.scaled_dot_product_attention(a, b, b, is_causal=True)";
    row(
        suite,
        ("causal attention, 992", 1.2),
        heads,
        |(q, k)| q.causal_attention(k, k),
        ["", sdpa],
    );
    row(
        suite,
        ("log-softmax 64×50,257", 1.5),
        || normal(shape![64, 50257]),
        |x| x.log_softmax::<1>(),
        ["", "a.log_softmax(1)"],
    );
    row(
        suite,
        ("log-softmax 100,000×10", 1.5),
        || normal(shape![100_000, 10]),
        |x| x.log_softmax::<1>(),
        ["", "a.log_softmax(1)"],
    );
    let masked = || {
        normal(shape![1024, 1024])
            + Tensor::<f32, Shape![1024, 1024]>::full(f32::NEG_INFINITY).triu(1)
    };
    row(
        suite,
        ("masked softmax 1024²", 1.0),
        masked,
        |x| x.view().softmax::<1>(),
        ["", "a.softmax(1)"],
    );
    let affine = || (normal(shape![992, 768]), normal(shape![768]));
    row(
        suite,
        ("layer norm 992×768", 1.2),
        affine,
        |(x, w)| x.layer_norm_affine(w, w, 1e-5),
        ["", "F.layer_norm(a, [768], b, b)"],
    );
    row(
        suite,
        ("RMS norm 992×768", 1.0),
        affine,
        |(x, w)| x.rms_norm(w, 1e-5),
        ["", "F.rms_norm(a, [768], b, 1e-5)"],
    );
    let square = || normal(shape![1024, 1024]);
    row(
        suite,
        ("silu 1024²", 1.0),
        square,
        |x| x.view().silu(),
        ["", "F.silu(a)"],
    );
    row(
        suite,
        ("gelu_tanh 1024²", 1.0),
        square,
        |x| x.view().gelu_tanh(),
        ["", "F.gelu(a, approximate='tanh')"],
    );
    row(
        suite,
        ("pow 1024²", 1.0),
        || square().abs(),
        |x| x.view().pow(1.7),
        ["a ** 1.7", "a ** 1.7"],
    );

    let wide = || (normal(shape![8, 64, 56, 56]), normal(shape![64, 64, 3, 3]));
    row(
        suite,
        ("conv 8×64×56², 3×3", 1.0),
        wide,
        |(x, w)| x.conv2d::<1, 1>(w),
        ["", "F.conv2d(a, b, padding=1)"],
    );
    let small = || (normal(shape![64, 1, 28, 28]), normal(shape![8, 1, 3, 3]));
    row(
        suite,
        ("conv 64×1×28², 3×3", 1.0),
        small,
        |(x, w)| x.conv2d::<1, 1>(w),
        ["", "F.conv2d(a, b, padding=1)"],
    );
    let (depthwise, window) = (
        || (normal(shape![1, 128, 56, 56]), normal(shape![128, 1, 3, 3])),
        Window::new().pad::<1, 1>(),
    );
    row(
        suite,
        ("conv depthwise 128×56²", 1.0),
        depthwise,
        |(x, w)| x.conv2d_with(w, window.groups::<128>()),
        ["", "F.conv2d(a, b, padding=1, groups=128)"],
    );
    let planes = || normal(shape![1, 64, 112, 112]);
    row(
        suite,
        ("max pool 64×112²", 1.0),
        planes,
        |x| x.max_pool2d_with(shape![3, 3], window.stride::<2, 2>()),
        ["", "F.max_pool2d(a, 3, 2, 1)"],
    );

    let tall = || {
        (
            normal(shape![200_000, 8]).astype::<f64>(),
            normal(shape![200_000]).astype::<f64>(),
        )
    };
    row(
        suite,
        ("XᵀX 200,000×8", 2.0),
        tall,
        |(x, _)| x.t().matmul(x),
        ["a.T @ a", "a.T @ a"],
    );
    row(
        suite,
        ("Xᵀy 200,000×8", 1.0),
        tall,
        |(x, y)| x.t().matmul(y),
        ["a.T @ b", "a.T @ b"],
    );
    narrow_products(suite);
}

fn narrow_products(suite: &mut Suite) {
    let name = "layer bf16 matrix by vector, 4096²";
    if suite.wants(name) {
        // Small whole numbers, whose sums both sides round alike.
        let (a, b) = (
            normal(shape![4096, 4096]).round(),
            normal(shape![4096]).round(),
        );
        let peers = python::contenders(&(&a, &b), "", "(as_bf16(a) @ as_bf16(b)).float()");
        let (a, b) = (a.astype::<bf16>(), b.astype::<bf16>());
        suite.row(
            name,
            1.2,
            Contender::fresh("tensor", || a.matmul(&b)),
            peers,
        );
    }
    let bytes = || {
        (
            Rng::new(1).integers::<i8, _>(shape![256, 1024], ..),
            Rng::new(2).integers::<i8, _>(shape![1024, 1024], ..),
        )
    };
    row(
        suite,
        ("i8 product 256×1024²", 1.0),
        bytes,
        |(a, b)| a.matmul_wide(b.t()),
        ["", "torch._int_mm(a, b.T)"],
    );
}
