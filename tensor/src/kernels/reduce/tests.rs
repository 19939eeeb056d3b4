//! Each reduction against a plain loop, at every level.

use super::{cumsum, dot, fold_all, fold_axis, fold_dense};
use crate::kernels::DynView;
use crate::kernels::folds::{
    All, Any, ArgMax, ArgMin, CountTrue, Fold, Max, Min, Sum, Variance, WrappingProduct,
};
use crate::kernels::testing::{LENGTHS, at_every_level, filled, whole_numbers};
use crate::kernels::tests::{index, layouts};
use crate::scalar::{Float, Number, Scalar, cast};
use half::f16;

/// Checks `finish` of a fold against `plain`: whole, and down the columns of every layout.
fn check<T: Scalar, F: Fold<T>>(
    make: impl Fn(usize) -> Vec<T>,
    finish: fn(F::Partial) -> f64,
    plain: fn(&[f64]) -> f64,
    tolerance: f64,
) {
    let agree = |found: f64, values: Vec<f64>| {
        let expected = if values.is_empty() {
            finish(F::empty())
        } else {
            plain(&values)
        };
        (found - expected).abs() <= tolerance * expected.abs()
            || found.total_cmp(&expected).is_eq()
            || found.is_nan() && expected.is_nan()
    };
    for len in LENGTHS.chain([5000, 70_001]) {
        let values = &make(len + 1)[1..];
        let found = finish(fold_dense::<T, F>(values));
        assert!(
            agree(found, values.iter().map(|&x| cast(x)).collect()),
            "{found} for {len}"
        );
    }
    let short = (1..6).flat_map(|rows| [1, 2, 7, 33].map(|columns| (rows, columns)));
    for (rows, columns) in short.chain([(0, 4), (4, 0), (65, 5), (6001, 3), (70, 300), (3, 6001)]) {
        let values = make(4 * rows * columns);
        for layout @ (first, strides) in layouts(rows, columns) {
            let at = |i, j| cast::<T, f64>(values[index(layout, i, j)]);
            let view = DynView::strided(&values, first, &[rows, columns], &strides);
            let whole = finish(fold_all::<T, F>(&view));
            let each = filled(columns, |out| fold_axis::<T, F, _>(out, &view, 0, finish));
            let cells = (0..rows * columns).map(|n| at(n / columns, n % columns));
            assert!(agree(whole, cells.collect()), "{rows}×{columns} {layout:?}");
            for (j, &found) in each.iter().enumerate() {
                assert!(
                    agree(found, (0..rows).map(|i| at(i, j)).collect()),
                    "column {j} of {rows}×{columns} {layout:?}"
                );
            }
        }
    }
}

/// Whole numbers with many ties, and a few that stand out late.
fn numbers<T: Scalar>(len: usize) -> Vec<T> {
    let mut values = whole_numbers::<T>(len, len as u64);
    for (at, x) in [
        (len / 5, 50),
        (len / 6, -50),
        (len * 7 / 8, 50),
        (len * 6 / 7, -50),
    ] {
        if let Some(value) = values.get_mut(at) {
            *value = cast(x);
        }
    }
    values
}

fn first_greatest(values: &[f64], sign: f64) -> usize {
    (0..values.len()).fold(0, |best, i| {
        if sign * values[i] > sign * values[best] {
            i
        } else {
            best
        }
    })
}

fn check_numbers<T: Number>() {
    check::<T, Sum>(numbers, cast, |x| x.iter().sum(), 0.0);
    check::<T, Max>(numbers, cast, |x| x[first_greatest(x, 1.0)], 0.0);
    check::<T, Min>(numbers, cast, |x| x[first_greatest(x, -1.0)], 0.0);
    check::<T, ArgMax>(
        numbers,
        |(_, at)| at as f64,
        |x| first_greatest(x, 1.0) as f64,
        0.0,
    );
    check::<T, ArgMin>(
        numbers,
        |(_, at)| at as f64,
        |x| first_greatest(x, -1.0) as f64,
        0.0,
    );
    let signs = |len| {
        numbers::<i8>(len)
            .iter()
            .map(|&x| cast(if x < 0 { -1 } else { 1 }))
            .collect()
    };
    check::<T, WrappingProduct>(signs, cast, |x| x.iter().product(), 0.0);
}

fn check_variance<T: Float>(tolerance: f64) {
    let plain = |x: &[f64]| {
        let mean = x.iter().sum::<f64>() / x.len() as f64;
        x.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / x.len() as f64
    };
    check::<T, Variance>(numbers, |moments| moments.variance(), plain, tolerance);
}

#[test]
fn folds_of_numbers() {
    at_every_level(|| {
        check_numbers::<f32>();
        check_numbers::<f64>();
        check_numbers::<f16>();
        check_numbers::<i32>();
        check_variance::<f32>(1e-5);
        check_variance::<f64>(1e-11);
        check_variance::<f16>(1e-5);
    });
}

#[test]
fn folds_of_bool() {
    let rare = |what: bool| {
        move |len| {
            numbers::<i8>(len)
                .iter()
                .map(|&x| (x == 50) == what)
                .collect()
        }
    };
    at_every_level(|| {
        check::<bool, CountTrue>(numbers, |count| count as f64, |x| x.iter().sum(), 0.0);
        check::<bool, Any>(rare(true), cast, |x| cast(x.contains(&1.0)), 0.0);
        check::<bool, All>(rare(false), cast, |x| cast(!x.contains(&0.0)), 0.0);
    });
}

#[test]
fn the_first_nan_is_the_extreme_wherever_it_is() {
    at_every_level(|| {
        for (len, at) in (2..150).flat_map(|len| (0..len).map(move |at| (len, at))) {
            let mut values = whole_numbers::<f32>(len, 1);
            (values[0], values[len / 2]) = (f32::INFINITY, f32::NEG_INFINITY);
            assert_eq!(
                fold_dense::<_, ArgMin>(&values),
                (f32::NEG_INFINITY, len / 2)
            );
            values[at] = f32::NAN;
            assert!(fold_dense::<_, Max>(&values).is_nan(), "{at} of {len}");
            assert!(fold_dense::<_, Min>(&values).is_nan(), "{at} of {len}");
            values[len - 1] = f32::NAN;
            assert_eq!(fold_dense::<_, ArgMax>(&values).1, at);
            assert_eq!(fold_dense::<_, ArgMin>(&values).1, at);
        }
    });
}

fn check_sums_of<T: Number>() {
    for len in LENGTHS.chain([5000, 70_001]) {
        let (a, b) = (
            whole_numbers::<T>(5 * len + 1, 1),
            whole_numbers::<T>(len + 1, 2),
        );
        for (start, stride) in [(1, 1), (len, -1), (0, 0), (0, 2), (0, 3), (0, 5)] {
            let term = |i: usize| {
                cast::<T, f64>(a[index((start, [stride, 0]), i, 0)]) * cast::<T, f64>(b[1 + i])
            };
            let line =
                |values, start, stride| DynView::strided(values, start, &[len], &[stride]).line();
            let found = dot(line(&a, start, stride), line(&b, 1, 1));
            assert_eq!(
                cast::<_, f64>(found),
                (0..len).map(term).sum::<f64>(),
                "{len} by {stride}"
            );
        }
    }
    for (len, inner) in [(0, 3), (301, 1), (7, 3), (5, 601)] {
        let mut found = whole_numbers::<T>(2 * len * inner + 1, 3);
        let mut expected = found[1..].to_vec();
        for at in (0..expected.len()).filter(|at| at / inner % len > 0) {
            expected[at] = T::plus(expected[at], expected[at - inner]);
        }
        cumsum(&mut found[1..], len, inner, &|| unreachable!());
        assert_eq!(found[1..], expected);
    }
}

#[test]
fn dot_products_and_running_sums() {
    at_every_level(|| {
        check_sums_of::<f32>();
        check_sums_of::<f64>();
        check_sums_of::<f16>();
        check_sums_of::<i32>();
    });
}
