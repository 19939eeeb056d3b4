//! Each kernel against a plain loop, at every level.
#![allow(unsafe_code)]

use super::elementwise::{self, Cells};
use super::folds::{ArgMax, CountTrue, Max, Sum};
use super::matmul::{Matrix, matmul};
use super::reduce::{fold_all, fold_axis, fold_dense};
use super::softmax::softmax;
use super::testing::{LENGTHS, at_every_level, whole_numbers};
use super::walk::Walk;
use crate::scalar::{Elementary, Float, Number, Scalar, cast};
use half::f16;
use std::mem::MaybeUninit;

/// What `fill` leaves in `len` cells that start as 77.
fn filled<T: Scalar>(len: usize, fill: impl FnOnce(&mut [MaybeUninit<T>])) -> Vec<T> {
    let mut cells = vec![MaybeUninit::new(cast(77)); len];
    fill(&mut cells);
    // SAFETY: the cells start initialised, and kernels write only values.
    cells
        .iter()
        .map(|cell| unsafe { cell.assume_init() })
        .collect()
}

fn map<T: Scalar>(values: &[T], f: impl Fn(T) -> T + Sync) -> Vec<T> {
    filled(values.len(), |output| {
        let operands = [
            output.as_mut_ptr().cast(),
            values.as_ptr().cast_mut().cast(),
        ];
        // SAFETY: both operands are as long as `values`.
        unsafe { elementwise::map(operands, Cells::Dense(values.len()), |(x,)| f(x)) }
    })
}

/// The first index, and the strides, of `rows × columns` cells in `4 × rows × columns` values:
/// dense, transposed, gapped, stepped, flipped, and last the two that repeat cells.
fn layouts(rows: usize, columns: usize) -> [(usize, [isize; 2]); 7] {
    let (r, c) = (rows as isize, columns as isize);
    let last = (rows * columns).saturating_sub(1);
    [
        (0, [c, 1]),
        (0, [1, r]),
        (0, [c + 1, 1]),
        (0, [4 * c, 2]),
        (last, [-c, -1]),
        (0, [0, 1]),
        (0, [1, 0]),
    ]
}

fn index((first, strides): (usize, [isize; 2]), i: usize, j: usize) -> usize {
    (first as isize + i as isize * strides[0] + j as isize * strides[1]) as usize
}

#[test]
fn elementwise_at_every_length() {
    at_every_level(|| {
        for len in LENGTHS {
            let values = &whole_numbers::<i8>(len + 1, 1)[1..];
            assert!(
                map(values, |x| x * 3)
                    .into_iter()
                    .eq(values.iter().map(|x| x * 3))
            );
            let values = &whole_numbers::<f32>(len + 1, 1)[1..];
            assert!(
                map(values, f32::exp_of)
                    .into_iter()
                    .eq(values.iter().map(|&x| f32::exp_of(x)))
            );
        }
    });
}

#[test]
fn elementwise_updates_any_layout_from_any_layout() {
    at_every_level(|| {
        for (rows, columns) in [
            (0, 3),
            (1, 1),
            (7, 3),
            (90, 10),
            (3, 127),
            (3, 128),
            (2, 700),
        ] {
            let layouts = layouts(rows, columns);
            let input = whole_numbers::<i16>(4 * rows * columns, 1);
            for (&to, from) in layouts[..5]
                .iter()
                .flat_map(|to| layouts.map(|from| (to, from)))
            {
                let mut found = whole_numbers::<f64>(input.len(), 2);
                let mut expected = found.clone();
                for (i, j) in (0..rows * columns).map(|n| (n / columns, n % columns)) {
                    expected[index(to, i, j)] += f64::from(input[index(from, i, j)]);
                }
                let walk = Walk::new(&[rows, columns], [&to.1, &from.1]);
                let operands = [
                    found[to.0..].as_mut_ptr().cast(),
                    input[from.0..].as_ptr().cast_mut().cast(),
                ];
                // SAFETY: the layouts lie within the vectors, and the output repeats no cell.
                unsafe {
                    elementwise::update(
                        operands,
                        Cells::Strided(&walk),
                        |old: f64, (x,): (i16,)| old + f64::from(x),
                    );
                }
                assert_eq!(found, expected, "{rows}×{columns} to {to:?} from {from:?}");
            }
        }
    });
}

/// The sum, and the first greatest value with its index.
fn plain_folds<T: Number>(values: impl Iterator<Item = T>) -> (f64, (T, usize)) {
    values
        .enumerate()
        .fold((0.0, (T::LOWEST, 0)), |(sum, best), (i, x)| {
            (
                sum + cast::<T, f64>(x),
                if x > best.0 { (x, i) } else { best },
            )
        })
}

fn check_dense_folds<T: Number>() {
    for len in LENGTHS.chain([5000, 20_001]) {
        let mut values = whole_numbers::<T>(len + 1, len as u64);
        values[len * 7 / 8] = cast(50);
        let values = &values[1..];
        let (sum, best) = plain_folds(values.iter().copied());
        assert_eq!(cast::<_, f64>(fold_dense::<T, Sum>(values)), sum, "{len}");
        assert_eq!(fold_dense::<T, Max>(values), best.0, "{len}");
        assert_eq!(fold_dense::<T, ArgMax>(values), best, "{len}");
    }
}

#[test]
fn folds_at_every_length() {
    at_every_level(|| {
        check_dense_folds::<f32>();
        check_dense_folds::<f64>();
        check_dense_folds::<f16>();
        check_dense_folds::<i32>();
        for values in LENGTHS.map(|len| whole_numbers::<bool>(len, 1)) {
            assert_eq!(
                fold_dense::<_, CountTrue>(&values),
                values.iter().filter(|&&x| x).count()
            );
        }
    });
}

#[test]
fn the_first_nan_is_the_maximum_wherever_it_is() {
    at_every_level(|| {
        for (len, at) in (1..150).flat_map(|len| (0..len).map(move |at| (len, at))) {
            let mut values = whole_numbers::<f32>(len, 1);
            values[0] = f32::INFINITY;
            values[at] = f32::NAN;
            assert!(fold_dense::<_, Max>(&values).is_nan(), "{at} of {len}");
            values[len - 1] = f32::NAN;
            assert_eq!(fold_dense::<_, ArgMax>(&values).1, at);
        }
    });
}

#[test]
fn folds_over_any_layout() {
    at_every_level(|| {
        let narrow = (0..70).map(|columns| (3, columns));
        for (rows, columns) in narrow.chain([(0, 4), (64, 5), (65, 5), (450, 3), (130, 600)]) {
            let values = whole_numbers::<f32>(4 * rows * columns, 3);
            for layout @ (first, strides) in layouts(rows, columns) {
                let first = values.as_ptr().wrapping_add(first);
                let at = |i, j| values[index(layout, i, j)];
                let (all, kept) = (
                    Walk::new(&[rows, columns], [&strides]),
                    Walk::new(&[columns], [&strides[1..]]),
                );
                let axis = (rows, strides[0]);
                // SAFETY: the layouts lie within `values`.
                let (whole, sums, places) = unsafe {
                    (
                        (
                            fold_all::<_, Sum>(first, all).into(),
                            fold_all::<_, ArgMax>(first, all),
                        ),
                        filled(columns, |out| {
                            fold_axis::<_, Sum, _>(out, first, kept, axis, f64::from)
                        }),
                        filled(columns, |out| {
                            fold_axis::<_, ArgMax, _>(out, first, kept, axis, |p| p.1 as u64)
                        }),
                    )
                };
                assert_eq!(
                    whole,
                    plain_folds((0..rows * columns).map(|n| at(n / columns, n % columns)))
                );
                for j in 0..columns {
                    let (sum, (_, place)) = plain_folds((0..rows).map(|i| at(i, j)));
                    assert_eq!(
                        (sums[j], places[j]),
                        (sum, place as u64),
                        "{rows}×{columns} {layout:?}"
                    );
                }
            }
        }
    });
}

fn check_matmul<T: Number>(sizes @ [m, k, n]: [usize; 3], kinds: &[(usize, usize)]) {
    let (a, b) = (
        whole_numbers::<T>(4 * m * k, 1),
        whole_numbers::<T>(4 * k * n, 2),
    );
    let matrix = |values: &[T], (first, [row_stride, column_stride]): (usize, [isize; 2])| Matrix {
        first: values.as_ptr().wrapping_add(first),
        row_stride,
        column_stride,
    };
    for (x, y) in kinds
        .iter()
        .map(|&(x, y)| (layouts(m, k)[x], layouts(k, n)[y]))
    {
        // SAFETY: the layouts lie within the vectors.
        let found = filled(m * n, |c| unsafe {
            matmul(c, matrix(&a, x), matrix(&b, y), sizes)
        });
        for (i, j) in (0..m * n).map(|cell| (cell / n, cell % n)) {
            let terms = (0..k)
                .map(|p| cast::<T, f64>(a[index(x, i, p)]) * cast::<T, f64>(b[index(y, p, j)]));
            assert_eq!(
                found[i * n + j],
                cast(terms.sum::<f64>()),
                "{sizes:?} {x:?} {y:?} at {i}, {j}"
            );
        }
    }
}

#[test]
fn matmul_at_every_edge() {
    let kinds = [
        (0, 0),
        (1, 0),
        (0, 1),
        (2, 2),
        (3, 4),
        (4, 3),
        (5, 6),
        (6, 5),
    ];
    at_every_level(|| {
        for (m, n) in (0..15).flat_map(|m| (0..135).map(move |n| (m, n))) {
            check_matmul::<f32>([m, 3, n], &kinds[..3]);
            check_matmul::<f64>([m, 2, n], &kinds[..3]);
        }
        let deep = (0..70).map(|k| [2, k, 1]);
        for sizes in deep.chain([[1, 300, 70], [40, 300, 1], [5, 530, 19], [13, 270, 291]]) {
            check_matmul::<f32>(sizes, &kinds);
            check_matmul::<f64>(sizes, &kinds);
        }
        check_matmul::<i32>([5, 40, 70], &kinds);
        check_matmul::<f16>([5, 400, 70], &kinds);
    });
}

/// Checks `ours` to within `limit` units in the last place of `exact`.
fn check_ulps<T: Float>(
    inputs: &[T],
    ours: impl Fn(T) -> T,
    exact: fn(f64) -> f64,
    next: fn(T) -> T,
    limit: f64,
) {
    for (&x, found) in inputs.iter().zip(map(inputs, ours)) {
        let (exact, found) = (exact(cast(x)), cast::<T, f64>(found));
        let near: T = cast(exact.abs());
        let ulp = cast::<T, f64>(next(near)) - cast::<T, f64>(near);
        let same = found == cast(cast::<f64, T>(exact)) || found.is_nan() && exact.is_nan();
        assert!(
            same || (found - exact).abs() <= limit * ulp,
            "at {x}: {found} for {exact}"
        );
    }
}

#[test]
fn exp_and_ln_are_within_two_ulps() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut doubles = vec![
        0.0,
        -0.0,
        1.0,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
        5e-324,
        f64::MAX,
    ];
    for scale in [4.0, 220.0, 1500.0] {
        doubles.extend((0..30_000).map(|_| (rng.f64() - 0.5) * scale));
    }
    let spread = (0..=u32::MAX).step_by(40_009).map(f32::from_bits);
    let singles: Vec<f32> = doubles.iter().map(|&x| x as f32).chain(spread).collect();
    doubles.extend((0..100_000).map(|_| f64::from_bits(rng.u64(..))));
    at_every_level(|| {
        check_ulps(&singles, f32::exp_of, f64::exp, f32::next_up, 2.0);
        check_ulps(&singles, f32::ln_of, f64::ln, f32::next_up, 2.0);
        check_ulps(&doubles, f64::exp_of, f64::exp, f64::next_up, 2.0);
        check_ulps(&doubles, f64::ln_of, f64::ln, f64::next_up, 2.0);
    });
}

fn check_softmax<T: Float>(tolerance: f64) {
    for (len, inner) in LENGTHS
        .map(|len| (len, 1))
        .chain([(1500, 1), (7, 3), (5, 35)])
    {
        let values = whole_numbers::<T>(5 * len * inner, 1);
        let mut found = values.clone();
        softmax(&mut found, len, inner);
        let exp = |at: usize| cast::<T, f64>(values[at]).exp();
        for start in (0..5 * inner).map(|lane| lane / inner * len * inner + lane % inner) {
            let lane = (0..len).map(|i| start + i * inner);
            let total: f64 = lane.clone().map(exp).sum();
            for at in lane {
                assert!(
                    (cast::<T, f64>(found[at]) - exp(at) / total).abs() < tolerance,
                    "{len}×{inner}"
                );
            }
        }
    }
}

#[test]
fn softmax_at_every_length() {
    at_every_level(|| {
        check_softmax::<f16>(1e-3);
        check_softmax::<f32>(1e-6);
        check_softmax::<f64>(1e-14);
    });
}
