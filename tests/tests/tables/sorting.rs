//! Sorts, beside the stable sort of a `Vec`.

use crate::{Column, Matrix, assert_same, hostile, nan_last, on_views, trade, trades};
use std::cmp::Reverse;
use tensor::prelude::*;
use tests::assert_panics;

fn order<T: Scalar>(lane: &[T], descending: bool) -> Vec<i64> {
    let mut order: Vec<_> = (0..lane.len() as i64).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = if descending { (b, a) } else { (a, b) };
        nan_last(&lane[a as usize], &lane[b as usize])
    });
    order
}

fn check<T: Scalar>(x: Matrix<T>, k: usize) {
    let orders =
        |descending| Vec::from_iter(x.to_nested().iter().map(|lane| order(lane, descending)));
    let pick = |orders: &[Vec<i64>]| -> Vec<Vec<T>> {
        let lane = |(row, order): (usize, &Vec<i64>)| {
            order.iter().map(|&at| x[[row, at as usize]]).collect()
        };
        orders.iter().enumerate().map(lane).collect()
    };
    let (up, mut down) = (orders(false), orders(true));
    assert_eq!(x.argsort::<1>().to_nested(), up);
    assert_eq!(x.t().argsort_descending::<0>().t().to_nested(), down);
    assert_same(x.t().sort::<0>().t().to_nested(), pick(&up));
    assert_same(x.sort_descending::<1>().to_nested(), pick(&down));

    let (values, indices) = x.top_k_dyn::<1>(k);
    down.iter_mut().for_each(|order| order.truncate(k));
    assert_eq!(indices.to_nested(), down);
    assert_same(values.to_nested(), pick(&down));
}

#[test]
fn each_type_sorts_as_a_vec_does() {
    macro_rules! each {
        ($($T:ty)*) => {$(on_views::<$T>(1, |x, rng| check(x, rng.usize(..=x.sizes()[1])));)*};
    }
    each!(bool u8 i16 u32 i64 u64 f16 f32 f64);
}

#[test]
fn long_lanes_in_any_order_sort_as_a_vec_does() {
    fn long<T: Scalar>() {
        let mut rng = fastrand::Rng::with_seed(2);
        for round in 0..6 {
            let random = hostile::<T>(&mut rng, 20_011);
            let x = match round % 3 {
                0 => random,
                1 => random.sort::<0>(),
                _ => random.sort_descending::<0>(),
            };
            check(
                View::from_slice_shaped(shape![_ = 1, _ = x.len()], x.as_slice())
                    .unwrap()
                    .into_strided(),
                50,
            );
        }
    }
    long::<f32>();
    long::<f64>();
    long::<i64>();
}

#[test]
fn every_nan_is_last() {
    let x = tensor![2.0, -f32::NAN, -f32::INFINITY, f32::NAN, 5.0];
    assert_eq!(x.argsort::<0>(), tensor![2, 0, 4, 1, 3]);
    let (values, indices) = x.top_k::<0, 3>();
    assert_same(values.to_vec(), vec![f32::NAN, f32::NAN, 5.0]);
    assert_eq!(indices, tensor![1, 3, 4]);
    assert_panics("top 6 along axis 0", || x.top_k_dyn::<0>(6));
}

#[test]
fn records_sort_by_several_columns() {
    for len in [0, 1, 50, 3000] {
        let (table, mut rows) = (trades(len), Vec::from_iter((0..len).map(trade)));
        rows.sort_by(|a, b| nan_last(&a.order, &b.order));
        assert_eq!(table.sort_by_key(|t| t.order).to_vec(), rows);

        let table = table.view().flip::<0>();
        let mut rows = table.to_vec();
        rows.sort_by_key(|t| {
            (
                t.side,
                Reverse(t.venue.id),
                t.size.map(|size| size % 3),
                t.time,
            )
        });
        let sorted = table.sort_by_key(|t| {
            let size = t.size.map(|size| size.map(|size| size % 3));
            (t.side, Reverse(t.venue.into_fields().id), size, t.time)
        });
        assert_eq!(sorted.to_vec(), rows);
    }
    assert_panics("3", || trades(3).sort_by_key(|_| Column::from_iter([1, 2])));
}

#[test]
fn quantiles_interpolate_between_sorted_cells() {
    on_views::<f64>(3, |x, rng| {
        let q = [0.0, 0.5, 1.0, rng.f64()][rng.usize(..4)];
        for (mut lane, found) in x
            .to_nested()
            .into_iter()
            .zip(x.quantile_axis::<1>(q).iter())
        {
            lane.sort_by(nan_last);
            if lane.last().is_none_or(|last| last.is_nan()) {
                assert!(found.is_nan());
                continue;
            }
            let at = q * (lane.len() - 1) as f64;
            let (low, high) = (lane[at.floor() as usize], lane[at.ceil() as usize]);
            if low == high {
                assert_eq!(found, low);
            } else if (high - low).is_finite() {
                let expected = low + (high - low) * at.fract();
                assert!((found - expected).abs() <= 1e-15 * (low.abs() + high.abs()) + 5e-324);
            }
        }
    });
    assert_eq!(tensor![f64::MAX, f64::MAX].median(), f64::MAX);
    assert_eq!(tensor![-f64::MAX, f64::MAX].median(), 0.0);
    assert_panics("from 0 to 1, but is 50.0", || tensor![1.0].quantile(50.0));
}
