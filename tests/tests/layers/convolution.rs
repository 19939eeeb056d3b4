//! Convolution and pooling.

use tensor::nn::{Activation, PackedConv2d, Window};
use tensor::{prelude::*, random::Rng};
use tests::assert_panics;

type Images<T = f64> = Tensor<T, Shape![_, _, _, _]>;

/// Small whole numbers, whose sums are exact in any order, with their axes in another order in memory.
fn whole(
    rng: &mut Rng,
    [n, c, h, w]: [usize; 4],
) -> Tensor<f64, Shape![_, _, _, _], Owned, Strided> {
    rng.integers(shape![_ = n, _ = w, _ = c, _ = h], -3..=3)
        .astype()
        .permute::<0, 2, 3, 1>()
}

/// The cells of each window of each plane, with `None` for padding.
fn each_window(
    x: &Images,
    taps: [usize; 2],
    [stride, pad, dilation]: [[usize; 2]; 3],
) -> ([usize; 2], impl Fn([usize; 4]) -> Vec<Option<f64>>) {
    let [_, channels, sides @ ..] = x.sizes();
    let count = |axis: usize| {
        (0..)
            .take_while(|at| {
                at * stride[axis] + (taps[axis] - 1) * dilation[axis] < sides[axis] + 2 * pad[axis]
            })
            .count()
    };
    let place = move |axis: usize, at: usize, tap: usize| {
        (at * stride[axis] + tap * dilation[axis])
            .checked_sub(pad[axis])
            .filter(|&at| at < sides[axis])
    };
    let cells = x.as_slice();
    let window = move |[n, c, i, j]: [usize; 4]| {
        let cell = |tap: usize| {
            Some(
                cells[((n * channels + c) * sides[0] + place(0, i, tap / taps[1])?) * sides[1]
                    + place(1, j, tap % taps[1])?],
            )
        };
        (0..taps[0] * taps[1]).map(cell).collect()
    };
    ([count(0), count(1)], window)
}

fn convolved(x: &Images, filters: &Images, motion: [[usize; 2]; 3], groups: usize) -> Images {
    let [count, channels, rows, columns] = filters.sizes();
    let ([down, across], window) = each_window(x, [rows, columns], motion);
    Tensor::from_fn_shaped(
        shape![_ = x.sizes()[0], _ = count, _ = down, _ = across],
        |[n, o, i, j]| {
            let cells =
                (0..channels).flat_map(|c| window([n, o / (count / groups) * channels + c, i, j]));
            cells
                .zip(&filters.as_slice()[o * channels * rows * columns..])
                .map(|(x, w)| x.unwrap_or(0.0) * w)
                .sum()
        },
    )
}

macro_rules! windows {
    ($check:ident: $($sy:literal $sx:literal, $py:literal $px:literal, $dy:literal $dx:literal;)*) => {
        $($check!(Window::new().stride::<$sy, $sx>().pad::<$py, $px>().dilation::<$dy, $dx>(), [[$sy, $sx], [$py, $px], [$dy, $dx]]);)*
    };
}

#[test]
fn convolutions_agree_for_any_sizes_and_windows() {
    let (mut rng, mut sizes) = (Rng::new(1), fastrand::Rng::with_seed(1));
    macro_rules! check {
        ($window:expr, $motion:expr) => {
            for round in 0..14 {
                let (count, channels) = (
                    [1, 2, 3, 9, 17, 35, 0][round % 7],
                    sizes.usize(usize::from(round > 0)..7),
                );
                let filters = whole(
                    &mut rng,
                    [2 * count, channels, sizes.usize(1..4), sizes.usize(1..5)],
                );
                let x = whole(
                    &mut rng,
                    [
                        sizes.usize(usize::from(round > 1)..3),
                        2 * channels,
                        sizes.usize(..8),
                        sizes.usize(..10),
                    ],
                );
                let expected = convolved(&x.to_dense(), &filters.to_dense(), $motion, 2);
                assert_eq!(
                    x.conv2d_with(&filters, $window.groups::<2>()),
                    expected,
                    "{:?} by {:?}",
                    x.sizes(),
                    filters.sizes()
                );
                let bias = Tensor::<f32, _>::arange_shaped(shape![_ = 2 * count]);
                let packed = PackedConv2d::new(filters.astype::<f32>(), $window.groups::<2>())
                    .bias(&bias)
                    .activation(Activation::Relu);
                assert_eq!(
                    packed.forward(x.astype()),
                    (expected.astype() + rearrange!(bias, "o -> o 1 1")).relu()
                );
            }
        };
    }
    windows!(check: 1 1, 0 0, 1 1; 1 1, 1 2, 1 1; 2 3, 0 0, 1 1; 2 2, 3 1, 2 1; 1 2, 2 2, 1 3;);
}

#[test]
fn wide_filters_and_many_images_agree() {
    let mut rng = Rng::new(2);
    for (batch, [height, width]) in [(1, [1, 1]), (2, [4, 7]), (3, [13, 9])] {
        let (x, filters) = (
            whole(&mut rng, [batch, 32, height, width]).to_dense(),
            whole(&mut rng, [40, 32, 3, 3]).to_dense(),
        );
        let (direct, bias) = (
            x.conv2d::<1, 1>(&filters),
            Tensor::arange_shaped(shape![_ = 40]),
        );
        if batch < 3 {
            assert_eq!(direct, convolved(&x, &filters, [[1; 2]; 3], 1));
        }
        let winograd = PackedConv2d::new(&filters, Window::new().pad::<1, 1>())
            .bias(&bias)
            .activation(Activation::Relu);
        assert_eq!(
            winograd.forward(&x),
            (direct + rearrange!(bias, "o -> o 1 1")).relu()
        );
    }
    for count in [1, 3] {
        let (x, filters) = (
            whole(&mut rng, [5, 1, 2, 1100]).to_dense(),
            whole(&mut rng, [count, 1, 1, 4]).to_dense(),
        );
        let expected = convolved(&x, &filters, [[1, 1], [0, 0], [1, 1]], 1);
        assert_eq!(
            x.astype::<f16>()
                .conv2d::<1, 0>(filters.astype())
                .astype::<f64>(),
            expected
        );
        let signals = x
            .view()
            .index_axis::<2>(1)
            .conv1d::<1, 0>(filters.index_axis::<2>(0));
        assert_eq!(signals, expected.index_axis::<2>(1));
    }
}

#[test]
fn pooling_agrees_for_any_sizes_and_windows() {
    let (mut rng, mut sizes) = (Rng::new(3), fastrand::Rng::with_seed(3));
    macro_rules! check {
        ($window:expr, $motion:expr) => {
            for round in 0..12 {
                let taps = [sizes.usize(1..4), sizes.usize(1..4)];
                let x = whole(
                    &mut rng,
                    [
                        2,
                        sizes.usize(..3),
                        sizes.usize(..9),
                        if round == 0 { 700 } else { sizes.usize(..12) },
                    ],
                );
                let dense = x.to_dense();
                let ([down, across], window) = each_window(&dense, taps, $motion);
                let (shape, size) = (
                    shape![_ = 2, _ = x.sizes()[1], _ = down, _ = across],
                    shape![_ = taps[0], _ = taps[1]],
                );
                let greatest = Tensor::from_fn_shaped(shape, |at| {
                    window(at)
                        .into_iter()
                        .flatten()
                        .fold(f64::NEG_INFINITY, f64::max)
                });
                assert_eq!(x.max_pool2d_with(size, $window), greatest);
                assert_eq!(
                    x.astype::<i8>().max_pool2d_with(size, $window),
                    greatest.astype::<i8>()
                );
                let means = Tensor::from_fn_shaped(shape, |at| {
                    window(at).into_iter().flatten().sum::<f64>() / (taps[0] * taps[1]) as f64
                });
                assert_eq!(x.avg_pool2d_with(size, $window), means);
            }
        };
    }
    windows!(check: 1 1, 0 0, 1 1; 2 2, 0 0, 1 1; 2 2, 1 1, 1 1; 3 1, 1 2, 2 2; 1 4, 0 1, 1 3;);
}

#[test]
fn faults_that_others_have_shipped() {
    let filter = tensor![[[[1.0, 2.0], [3.0, 4.0]], [[-1.0, 0.0], [0.0, 10.0]]]];
    let padded = Tensor::<f32, Shape![1, 2, 2, 2]>::arange().conv2d::<1, 1>(filter);
    assert_eq!(
        padded,
        tensor![[[[40.0, 54.0, 3.0], [68.0, 86.0, 5.0], [4.0, 2.0, -4.0]]]]
    );
    let strided = Tensor::<f32, Shape![1, 1, 4, 5]>::arange()
        .conv2d::<2, 0>(Tensor::<f32, Shape![1, 1, 3, 3]>::arange() + 1.0);
    assert_eq!(strided, tensor![[[[366.0, 456.0]]]]);
    assert!(tensor![[2.0, f32::NAN], [9.0, 1.0]].max_pool2d::<2, 2>()[[0, 0]].is_nan());
    assert_eq!(
        Tensor::<f32, Shape![2, 2]>::full(f32::NEG_INFINITY).max_pool2d::<2, 2>(),
        tensor![[f32::NEG_INFINITY]]
    );
    let negative = tensor![[-4.0, -3.0], [-2.0, -1.0]];
    assert_eq!(
        negative.max_pool2d_with(shape![2, 2], Window::new().stride::<2, 2>().pad::<1, 1>()),
        negative
    );
    assert_eq!(
        tensor![0.0f32, -120.0].log_softmax::<0>(),
        tensor![0.0, -120.0]
    );
}

#[test]
fn mistakes_at_run_time_are_named() {
    let x = Images::<f32>::zeros_shaped(shape![_ = 1, _ = 4, _ = 3, _ = 3]);
    let filters = x.view().slice::<1>(..2);
    assert_panics(
        "expected images with 2 channels for these filters, found the shape [1, 4, 3, 3]",
        || x.conv2d::<1, 0>(filters),
    );
    assert_panics("cannot split 1 filters into 2 groups", || {
        x.conv2d_with(filters, Window::new().groups::<2>())
    });
}

#[test]
fn an_added_axis_is_one_channel() {
    let (images, filters) = (
        Tensor::<f32, Shape![2, 3, 3]>::ones(),
        Tensor::<f32, Shape![4, 3, 3]>::ones(),
    );
    let nines = Tensor::<f32, Shape![2, 4, 1, 1]>::full(9.0);
    assert_eq!(
        images
            .view()
            .unsqueeze::<1>()
            .conv2d::<1, 0>(reshape!(filters.view(), [4, 1, 3, 3])),
        nines
    );
    assert_eq!(
        reshape!(images, [2, 1, 3, 3]).conv2d::<1, 0>(filters.unsqueeze::<1>()),
        nines
    );
}
