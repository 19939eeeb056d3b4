//! The edges of the standard's main namespace. `tests/numpy` has the ordinary values.

use crate::{Matrix, assert_same};
use tensor::{prelude::*, reduce};
use tests::assert_panics;

const HOSTILE: [f64; 13] = [
    0.0,
    5e-324,
    1e-45,
    1e-38,
    1e-21,
    0.41,
    1.0,
    2.5,
    1e19,
    3e38,
    1.7e308,
    f64::INFINITY,
    f64::NAN,
];

#[test]
fn functions_of_two_follow_the_c_library_on_every_pair_of_corners() {
    fn check<T: Float>(epsilon: f64, least: f64) {
        let mut rng = fastrand::Rng::with_seed(1);
        let corners = HOSTILE.iter().flat_map(|&x| [x, -x]);
        let x = Tensor::<f64, Shape![_]>::from_iter(
            corners.chain((0..150).map(|_| rng.f64() * 8.0 - 4.0)),
        )
        .astype::<T>();
        let y = x.view().unsqueeze::<1>();
        let logaddexp = |a: f64, b: f64| {
            if a == b {
                a + 2f64.ln()
            } else {
                a.max(b) + (-(a - b).abs()).exp().ln_1p()
            }
        };
        let cases: [(_, fn(f64, f64) -> f64, _); 3] = [
            (y.atan2(&x), f64::atan2, least),
            (y.hypot(&x), f64::hypot, least),
            // Its two terms can cancel.
            (y.logaddexp(&x), logaddexp, epsilon),
        ];
        for (found, exact, atol) in cases {
            let expected = zip((y.astype::<f64>(), x.astype::<f64>()))
                .map(exact)
                .astype::<T>();
            found.assert_allclose(&expected, 3.0 * epsilon, atol);
            assert!((found.signbit().equal(expected.signbit()) | found.is_nan()).all());
        }
    }
    check::<f32>(f32::EPSILON.into(), 1.5e-45);
    check::<f64>(f64::EPSILON, 5e-324);
}

#[test]
fn logarithms_of_powers_are_whole() {
    let powers = Tensor::<f64, Shape![39]>::arange();
    assert_eq!(
        powers
            .map(|n| format!("1e{n}").parse::<f32>().unwrap())
            .log10(),
        powers.astype::<f32>()
    );
    assert_eq!(
        powers
            .map(|n| format!("1e{n}").parse::<f64>().unwrap())
            .log10(),
        powers
    );
    assert_eq!(powers.map(|n| (-n).exp2()).log2(), -powers);
}

/// The expected values are NumPy's.
#[test]
fn signs_and_floored_division() {
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    let x = tensor![1.0, -1.0, 0.0, -0.0, 6.0, 1.0, -1.0, inf, 1e-300];
    let y = tensor![0.1, inf, -2.0, 2.0, -3.0, 0.0, -inf, 2.0, -1.0];
    assert_same(
        x.view().floor_divide(&y),
        tensor![9.0, -1.0, -0.0, -0.0, -2.0, inf, 0.0, nan, -1.0],
    );
    assert_same(
        x.remainder(y),
        tensor![
            0.09999999999999995,
            inf,
            -0.0,
            0.0,
            -0.0,
            nan,
            -1.0,
            nan,
            -1.0
        ],
    );
    assert_eq!(
        tensor![i8::MIN, 5, -5].floor_divide(tensor![-1, 0, -2]),
        tensor![i8::MIN, 0, 2]
    );
    assert_same(tensor![-0.0, nan, -inf].sign(), tensor![0.0, nan, -1.0]);
    let next = tensor![0.0, -5e-324, f64::MAX, inf, 1.0, 0.0]
        .nextafter(tensor![-1.0, 1.0, inf, 0.0, nan, -0.0]);
    assert_same(next, tensor![-5e-324, -0.0, inf, f64::MAX, nan, -0.0]);
    assert_eq!(
        tensor![f16::ONE].nextafter(f16::MAX),
        tensor![f16::ONE + f16::EPSILON]
    );
}

#[test]
fn results_that_fit_are_given() {
    assert_eq!(tensor![3e38f32, -3e38].std(), 3e38);
    assert_eq!(
        tensor![[1e3f32, -1e3]]
            .astype::<f16>()
            .std_axis::<1>()
            .astype::<f32>(),
        tensor![1e3]
    );
    assert_eq!(Tensor::<f32, Shape![1000]>::full(0.1).std(), 0.0);
    assert!(tensor![1.0f32].var_corrected(1.0).is_nan());

    let (large, small) = (2f64.powi(1000), 2f64.powi(-1000));
    let products = tensor![large, large, small, small, 0.0, large].cumprod::<0>();
    assert_eq!(
        products,
        tensor![large, f64::INFINITY, large, 1.0, 0.0, 0.0]
    );
    let long =
        Tensor::<f64, Shape![3000, 2]>::from_fn(|[i, _]| [1.5, 1.0 / 1.5][i % 2]).cumprod::<0>();
    long.index_axis::<0>(2999).assert_allclose(1.0, 1e-12, 0.0);
    assert_eq!(
        Tensor::<f64, Shape![3]>::linspace(-f64::MAX, f64::MAX),
        tensor![-f64::MAX, 0.0, f64::MAX]
    );
}

#[test]
fn bands_diagonals_and_repeats_agree_with_their_indices() {
    for (rows, columns) in [(0, 3), (3, 0), (1, 1), (2, 5), (5, 3)] {
        let whole = Tensor::<i32, _>::arange_shaped(shape![2, _ = columns, _ = rows]) + 1;
        let x = whole.t().flip::<0>();
        for offset in [isize::MIN, -4, -1, 0, 2, 5, isize::MAX] {
            let band = |keep: fn(isize, isize) -> bool| {
                Tensor::from_fn_shaped(x.shape(), |at @ [_, i, j]| {
                    x[at] * i32::from(keep(j as isize - i as isize, offset))
                })
            };
            assert_eq!(x.tril(offset), band(|diagonal, offset| diagonal <= offset));
            assert_eq!(x.triu(offset), band(|diagonal, offset| diagonal >= offset));
            let on = band(|diagonal, offset| diagonal == offset);
            assert!(
                x.diagonal_at(offset)
                    .iter()
                    .eq(on.iter().filter(|&cell| cell != 0))
            );
        }
        for times in [0, 1, 3] {
            let shape = shape![2, _ = rows * times, _ = columns];
            assert_eq!(
                x.tile::<1>(times),
                Tensor::from_fn_shaped(shape, |[b, i, j]| x[[b, i % rows, j]])
            );
            assert_eq!(
                x.repeat::<1>(times),
                Tensor::from_fn_shaped(shape, |[b, i, j]| x[[b, i / times, j]])
            );
        }
        assert_eq!(x.diag_embed().diagonal(), x);
        assert_eq!(x.diff::<1>().sizes(), [2, rows.saturating_sub(1), columns]);
    }
    assert_eq!(
        tensor![(1, true), (2, false)].tile_const::<0, 2>().get([2]),
        (1, true)
    );
}

#[test]
fn several_axes_reduce_in_any_layout() {
    let x = Tensor::<i64, Shape![2, 3, 4, 5]>::arange().square() % 23;
    for x in [x.view().into_strided(), x.view().flip::<2>()] {
        assert_eq!(
            reduce!(x, "n c h w -> c", sum),
            x.sum_axis::<3>().sum_axis::<2>().sum_axis::<0>()
        );
        assert_eq!(
            reduce!(x, "n c h w -> w n", max),
            x.max_axis::<1>().max_axis::<1>().t()
        );
        assert_eq!(
            reduce!(x, "n c h w -> n c 1 1", min),
            x.min_keep::<2>().min_keep::<3>()
        );
        assert_eq!(reduce!(x, "n c h w ->", sum).item(), x.sum());
        assert_eq!(reduce!(x, "n c h w -> n c h w", sum), x);
        assert_eq!(
            reduce!(x, "n c h w -> (w n)", sum),
            x.sum_axis::<1>().sum_axis::<1>().t().to_dense().flatten()
        );
    }
    let y = x.astype::<f64>();
    let first = y.view().index_axis::<1>(0).std_corrected(1.0);
    assert!((reduce!(y, "n c h w -> c", std_corrected(1.0))[[0]] - first).abs() < 1e-13);
    assert_eq!(
        reduce!(Tensor::<u8, Shape![0, 2, 3]>::zeros(), "a b c -> b", sum),
        tensor![0, 0]
    );
}

#[test]
fn closeness_and_its_message() {
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    let close =
        tensor![inf, inf, 1.0, nan, 3e38].isclose(tensor![inf, -inf, inf, nan, -3e38], 0.5, 1.0);
    assert_eq!(close, tensor![true, false, false, false, false]);
    tensor![nan, 1.0].assert_allclose(tensor![nan, 1.0], 0.0, 0.0);
    assert_panics(
        "2 of 4 cells are not close (rtol 0.01, atol 0.0). The worst is at [1, 0]: expected 1.0, found 3.0",
        || tensor![[1.0, 2.1], [3.0, 2.0]].assert_allclose(tensor![1.0, 2.0], 0.01, 0.0),
    );
    assert_panics(
        "1 of 1 cells are not close (rtol 1.0, atol 1.0). The worst is at [0]: expected 1.0, found NaN",
        || tensor![nan].assert_allclose(1.0, 1.0, 1.0),
    );
}

#[test]
fn mistakes_at_run_time_are_named() {
    let wide = Matrix::<u8>::zeros_shaped(shape![_ = 2, _ = 3]);
    assert_panics("expected a square matrix, found the shape [2, 3]", || {
        wide.view().diagonal().len()
    });
    assert_panics("cannot repeat position 1 -2 times", || {
        tensor![7, 8].repeat_each::<0>(tensor![1, -2])
    });
    assert_panics(
        "the last 1 axes of [2, 3] are not the first 1 of [2, 3]",
        || wide.tensordot::<1, _>(&wide),
    );
}
