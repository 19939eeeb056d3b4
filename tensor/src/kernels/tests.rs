//! Each kernel against a plain loop, at every level.

use super::softmax::softmax;
use super::testing::{LENGTHS, at_every_level, whole_numbers};
use super::{DynView, DynViewMut, elementwise};
use crate::scalar::function::{Exp, Function, Ln};
use crate::scalar::{Float, Scalar, cast};
use half::f16;

fn map<T: Scalar>(values: &[T], f: impl Fn(T) -> T + Sync) -> Vec<T> {
    let (mut output, sizes) = (vec![cast(77); values.len()], [values.len()]);
    let target = DynViewMut::strided(&mut output, 0, &sizes, &[1]);
    elementwise::update(target, (DynView::from_slice(values, &sizes),), |_, (x,)| {
        f(x)
    });
    output
}

/// The first index, and the strides, of `rows × columns` cells in `4 × rows × columns` values:
/// dense, transposed, gapped, stepped, flipped, and last the two that repeat cells.
pub(super) fn layouts(rows: usize, columns: usize) -> [(usize, [isize; 2]); 7] {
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

pub(super) fn index((first, strides): (usize, [isize; 2]), i: usize, j: usize) -> usize {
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
                map(values, Exp::anywhere)
                    .into_iter()
                    .eq(values.iter().map(|&x| Exp::anywhere(x)))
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
                elementwise::update(
                    DynViewMut::strided(&mut found, to.0, &[rows, columns], &to.1),
                    (DynView::strided(&input, from.0, &[rows, columns], &from.1),),
                    |old, (x,)| old + f64::from(x),
                );
                assert_eq!(found, expected, "{rows}×{columns} to {to:?} from {from:?}");
            }
        }
    });
}

/// Checks `ours` to within `limit` units in the last place of `exact`.
fn check_ulps<T: Float>(
    inputs: &[T],
    ours: impl Fn(T) -> T + Sync,
    exact: fn(f64) -> f64,
    next: fn(T) -> T,
    limit: f64,
) {
    for (&x, found) in inputs.iter().zip(map(inputs, ours)) {
        let (exact, found) = (exact(cast(x)), cast::<T, f64>(found));
        let near: T = cast(exact.abs());
        let ulp = cast::<T, f64>(next(near)) - cast::<T, f64>(near);
        let same =
            found == cast::<T, f64>(cast::<f64, T>(exact)) || found.is_nan() && exact.is_nan();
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
        check_ulps(&singles, Exp::anywhere, f64::exp, f32::next_up, 2.0);
        check_ulps(&singles, Ln::anywhere, f64::ln, f32::next_up, 2.0);
        check_ulps(&doubles, Exp::anywhere, f64::exp, f64::next_up, 2.0);
        check_ulps(&doubles, Ln::anywhere, f64::ln, f64::next_up, 2.0);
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
