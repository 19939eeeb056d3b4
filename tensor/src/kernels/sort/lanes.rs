//! Sorts and quantiles of each lane along an axis. Outputs are dense, and have the view's other axes.

use super::keys::{Key, fill_through_keys, with_key};
use super::order::order_rows;
use super::{Direction, top};
use crate::kernels::DynView;
use crate::kernels::search::any;
use crate::scalar::{Scalar, cast, is_nan};

pub(crate) fn sort<T: Scalar>(
    output: &mut [T],
    x: &DynView<'_, T>,
    axis: usize,
    direction: Direction,
) {
    with_key!(sort_as::<T>(output, x, axis, direction));
}

fn sort_as<T: Scalar, K: Key>(
    output: &mut [T],
    x: &DynView<'_, T>,
    axis: usize,
    direction: Direction,
) {
    let mut spare = Vec::<K>::new();
    x.map_lanes(axis, output, &mut |values, sorted| {
        fill_through_keys(sorted, &mut spare, |keys| {
            keys.iter_mut()
                .zip(values)
                .for_each(|(key, &x)| *key = K::of(x));
            K::sort(keys);
        });
        if const { T::TYPE.is_float() } {
            restore_ties(sorted, values, direction);
        }
        if direction == Direction::Descending {
            sorted.reverse();
        }
    });
}

/// Gives zeros and NaNs their own bits back, in the order that they had once `direction` is applied.
fn restore_ties<T: Scalar>(sorted: &mut [T], values: &[T], direction: Direction) {
    let restore = |ties: &mut [T], test: fn(T) -> bool| {
        let originals = values.iter().filter(|&&x| test(x));
        ties.iter_mut()
            .zip(originals)
            .for_each(|(tie, &x)| *tie = x);
        if direction == Direction::Descending {
            ties.reverse();
        }
    };
    let zeros = sorted.partition_point(|&x| x < T::ZERO)..sorted.partition_point(|&x| x <= T::ZERO);
    if !zeros.is_empty()
        && any(values, |x| {
            cast::<T, f64>(x).to_bits() == (-0.0f64).to_bits()
        })
    {
        restore(&mut sorted[zeros], |x| x == T::ZERO);
    }
    if !cast::<T, f64>(sorted[sorted.len() - 1]).is_finite() {
        let numbers = values.iter().filter(|&&x| !is_nan(x)).count();
        restore(&mut sorted[numbers..], is_nan);
    }
}

/// The first positions of each lane's stable order, as many as the output has room for.
pub(crate) fn argsort<T: Scalar>(
    output: &mut [i64],
    x: &DynView<'_, T>,
    axis: usize,
    direction: Direction,
) {
    let (mut positions, mut chosen, mut order) = (Vec::new(), Vec::new(), Vec::new());
    let order_of = |values: &[T], order: &mut [i64]| {
        let flip = direction.flip();
        order_rows(order, 1, move |_, row| i64::of(values[row]) ^ flip);
    };
    x.map_lanes(axis, output, &mut |values, firsts| {
        let k = firsts.len();
        if k == values.len() {
            order_of(values, firsts);
        } else if direction == Direction::Descending && top::candidates(values, k, &mut positions) {
            chosen.clear();
            chosen.extend(positions.iter().map(|&at| values[at]));
            order.resize(chosen.len(), 0);
            order_of(&chosen, &mut order);
            (firsts.iter_mut().zip(&order))
                .for_each(|(first, &at)| *first = positions[at as usize] as i64);
        } else {
            order.resize(values.len(), 0);
            order_of(values, &mut order);
            firsts.copy_from_slice(&order[..k]);
        }
    });
}

/// The quantile `q`, from 0 to 1, of each lane. It is NaN if the lane is empty or has a NaN.
pub(crate) fn quantiles<T: Scalar>(output: &mut [T], x: &DynView<'_, T>, axis: usize, q: f64) {
    with_key!(quantiles_as::<T>(output, x, axis, q));
}

fn quantiles_as<T: Scalar, K: Key>(output: &mut [T], x: &DynView<'_, T>, axis: usize, q: f64) {
    let mut keys = Vec::<K>::new();
    x.map_lanes(axis, output, &mut |values, result| {
        if values.is_empty() || any(values, is_nan) {
            return result.fill(cast(f64::NAN));
        }
        keys.clear();
        keys.extend(values.iter().map(|&x| K::of(x)));
        let place = q * (values.len() - 1) as f64;
        let (below, above) = (place.floor() as usize, place.ceil() as usize);
        K::sort_part(&mut keys, below..above + 1);
        let [low, high] = [below, above].map(|at| cast::<T, f64>(keys[at].value()));
        result.fill(cast(between(low, high, place.fract())));
    });
}

/// The point `part` of the way from `low` to `high`, which never lies outside them.
fn between(low: f64, high: f64, part: f64) -> f64 {
    match high - low {
        _ if low == high => low,
        span if !span.is_finite() => low * (1.0 - part) + high * part,
        span if part < 0.5 => low + span * part,
        span => high - span * (1.0 - part),
    }
}
