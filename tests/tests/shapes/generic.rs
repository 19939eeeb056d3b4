//! Code that is generic over its sizes and its batch needs no where-clause, or a short one.

use tensor::prelude::*;
use tensor::shape::{DimDiv, DimQuot};
use tests::assert_panics;

struct Batch;
struct Seq;

struct Linear<const I: usize, const O: usize> {
    weight: Tensor<f32, Shape![I, O]>,
    bias: Tensor<f32, Shape![O]>,
}

impl<const I: usize, const O: usize> Linear<I, O> {
    fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        Self {
            weight: Tensor::from_fn(|_| rng.f32() - 0.5),
            bias: Tensor::from_fn(|_| rng.f32()),
        }
    }

    fn forward<B: Dim, S: Dim>(
        &self,
        x: &Tensor<f32, Shape![(B), (S), I]>,
    ) -> Tensor<f32, Shape![(B), (S), O]> {
        x.matmul(&self.weight) + &self.bias
    }

    fn by_loop(&self, x: impl Fn(usize) -> f32, o: usize) -> f32 {
        (0..I).map(|i| x(i) * self.weight[[i, o]]).sum::<f32>() + self.bias[[o]]
    }
}

fn input<const N: usize>() -> Tensor<f32, Shape![dyn Batch, dyn Seq, N]> {
    let mut rng = fastrand::Rng::with_seed(9);
    Tensor::from_fn_shaped(shape![dyn Batch = 2, dyn Seq = 5, N], |_| rng.f32() - 0.5)
}

fn assert_close<S: Shape>(found: Tensor<f32, S>, expected: impl FnMut(S::Index) -> f32) {
    let expected = Tensor::from_fn_shaped(found.shape(), expected);
    assert!(
        found
            .iter()
            .zip(&expected)
            .all(|(a, b)| (a - b).abs() < 1e-5),
        "{found}\n{expected}"
    );
}

#[test]
fn linear_layer() {
    let (layer, x) = (Linear::<4, 3>::new(1), input());
    assert_close(layer.forward(&x), |[b, s, o]| {
        layer.by_loop(|i| x[[b, s, i]], o)
    });
}

/// `HEAD` is a parameter because stable Rust cannot write `Const<{ WIDTH / HEADS }>`.
fn attention<const HEADS: usize, const HEAD: usize, const WIDTH: usize, B: Dim, S: Dim>(
    qkv: &[Linear<WIDTH, WIDTH>; 3],
    x: &Tensor<f32, Shape![(B), (S), WIDTH]>,
) -> Tensor<f32, Shape![(B), (S), WIDTH]> {
    let [q, k, v] = qkv.each_ref().map(|linear| {
        rearrange!(
            linear.forward(x),
            "b s (h d) -> b h s d",
            h = HEADS,
            d = HEAD
        )
    });
    let weights = (q.matmul(k.t()) / (HEAD as f32).sqrt()).softmax::<-1>();
    weights
        .matmul(v)
        .permute::<0, 2, 1, 3>()
        .into_dense()
        .reshape()
}

#[test]
fn multi_head_attention() {
    let (qkv, x) = ([1, 2, 3].map(Linear::<6, 6>::new), input());
    assert_close(attention::<2, 3, _, _, _>(&qkv, &x), |[b, s, column]| {
        let project = |which: usize, s, o| qkv[which].by_loop(|i| x[[b, s, i]], o);
        let head = column / 3 * 3..column / 3 * 3 + 3;
        let score = |t| {
            head.clone()
                .map(|o| project(0, s, o) * project(1, t, o))
                .sum::<f32>()
        };
        let weight = |t| (score(t) / 3f32.sqrt()).exp();
        (0..5)
            .map(|t| weight(t) * project(2, t, column))
            .sum::<f32>()
            / (0..5).map(weight).sum::<f32>()
    });
}

/// Cuts square images into a `GRID` by `GRID` of patches, each `P` by `P` pixels.
fn patches<const GRID: usize, const P: usize, const SIDE: usize, T: Element, B: Dim, C: Dim>(
    images: View<T, Shape![(B), (C), SIDE, SIDE], impl Layout>,
) -> Tensor<T, Shape![(B), GRID, GRID, P, P, (C)]> {
    rearrange!(
        images,
        "b c (h p) (w q) -> b h w p q c",
        h = GRID,
        w = GRID,
        p = P,
        q = P
    )
    .into_dense()
}

#[test]
fn image_to_patches() {
    let images = Tensor::<u32, _>::arange_shaped(shape![dyn Batch = 2, 3, 8, 8]);
    let cut: Tensor<_, Shape![dyn Batch, 4, 48]> =
        patches::<2, 4, _, _, _, _>(images.view()).reshape();
    let expected = Tensor::from_fn_shaped(cut.shape(), |[b, patch, at]| {
        images[[
            b,
            at % 3,
            patch / 2 * 4 + at / 12,
            patch % 2 * 4 + at / 3 % 4,
        ]]
    });
    assert_eq!(cut, expected);
    assert_eq!(
        rearrange!(images, "b c (h p) (w q) -> b (h w) (p q c)", p = 4, q = 4),
        expected
    );
}

fn append<A: Dim + DimAdd<B>, B: Dim, D: Dim>(
    a: View<i32, (A, D)>,
    b: View<i32, (B, D)>,
) -> Tensor<i32, (DimSum<A, B>, D)> {
    a.concat::<0>(b)
}

fn centre<const A: isize, T: Float, S: Axis<A>>(x: View<T, S, impl Layout>) -> Tensor<T, S> {
    x - x.mean_keep::<A>()
}

#[test]
fn computed_lengths_and_any_rank() {
    let x = tensor![[1, 2]];
    assert_eq!(append(x.view(), x.view()), tensor![[1, 2], [1, 2]]);
    let x = tensor![[1.0, 3.0], [5.0, 11.0]];
    assert_eq!(centre::<0, _, _>(x.t()), tensor![[-1.0, -3.0], [1.0, 3.0]]);
}

#[test]
fn rearrange_merges_generic_axes_into_a_stated_length() {
    fn join<const H: usize, const D: usize, const WIDTH: usize, B: Dim, S: Dim>(
        x: View<u32, Shape![(B), H, (S), D], impl Layout>,
    ) -> Tensor<u32, Shape![_, WIDTH]> {
        rearrange!(x, "b h s d -> (b s) (h d)", (h d) = WIDTH, (b s) = _)
    }
    let x = Tensor::<u32, _>::arange_shaped(shape![dyn Batch = 2, 3, 4, 5]);
    let x = x.view().flip::<2>();
    let expected = Tensor::from_fn_shaped(shape![_ = 8, 15], |[row, column]| {
        x[[row / 4, column / 5, row % 4, column % 5]]
    });
    assert_eq!(join(x), expected);
}

#[test]
fn rearrange_checks_each_stated_group() {
    let x = Tensor::<u8, _>::zeros_shaped(shape![_ = 2, 2, _ = 3, 2]);
    let (four, six) = (Dyn::<Seq>::new(4), Dyn::<Seq>::new(6));
    let merged: View<u8, Shape![dyn Seq, 6]> =
        rearrange!(x.view(), "a b c d -> (a b) (c d)", (a b) = (four), (c d) = 6);
    assert_eq!(merged.sizes(), [4, 6]);
    // The number of cells is right, and the groups are not.
    assert_panics(
        "cannot merge the axes [2, 2] into one of length 6",
        || rearrange!(x.view(), "a b c d -> (a b) (c d)", (a b) = (six), (c d) = 4),
    );
}

#[test]
fn rearrange_splits_a_generic_axis_by_numbers_or_by_a_bound() {
    fn by_numbers<D: Dim>(x: Tensor<i32, (D,)>) -> Tensor<i32, Shape![2, 3]> {
        rearrange!(x, "(a b) -> a b", a = 2, b = 3)
    }
    fn by_bound<D: Dim + DimDiv<Const<3>>>(
        x: Tensor<i32, (D,)>,
    ) -> Tensor<i32, Shape![(DimQuot<D, Const<3>>), 3]> {
        rearrange!(x, "(a b) -> a b", b = 3)
    }
    let (x, expected) = (tensor![1, 2, 3, 4, 5, 6], tensor![[1, 2, 3], [4, 5, 6]]);
    assert_eq!(by_numbers(x.clone()), expected);
    assert_eq!(by_bound(x.clone()), expected);
    assert_eq!(by_numbers(x.into_dyn::<0, Seq>()), expected);
}
