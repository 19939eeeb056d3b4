//! Masks, lookups and scatters, beside plain loops.

use crate::{Column, Order, OrderVariant, assert_same, hostile, nan_last, on_views, trades};
use tensor::prelude::*;
use tests::assert_panics;

#[test]
fn masks_pick_what_a_filter_does() {
    on_views::<f32>(1, |x, rng| {
        let share = [0.0, 0.5, 1.0][rng.usize(..3)];
        let mask = Column::from_iter((0..x.sizes()[1]).map(|_| rng.f32() < share));
        let mask = mask.view().flip::<0>();
        let kept = |row: &Vec<f32>| {
            row.iter()
                .zip(mask.iter())
                .filter(|pair| pair.1)
                .map(|pair| *pair.0)
                .collect()
        };
        let expected: Vec<Vec<_>> = x.to_nested().iter().map(kept).collect();
        assert_same(&x.compress::<1>(mask).to_nested(), &expected);
        assert_same(&x.t().compress::<0>(mask).t().to_nested(), &expected);

        let [rows, columns] = x.nonzero();
        let found = rows
            .iter()
            .zip(columns.iter())
            .map(|(i, j)| [i as usize, j as usize]);
        assert!(
            found.eq(x
                .indexed_iter()
                .filter(|cell| cell.1 != 0.0)
                .map(|cell| cell.0))
        );

        let mut y = Tensor::full_shaped(x.shape(), 7.0);
        y.assign_where(mask, x);
        let expected = x
            .indexed_iter()
            .map(|([_, j], cell)| if mask[[j]] { cell } else { 7.0 });
        assert_same(y.to_vec(), expected.collect());
    });
}

#[test]
fn records_are_filtered_and_overwritten_whole() {
    let mut table = trades(1003);
    let (mask, mut rows) = (table.fields().price.greater(9.0), table.to_vec());
    let kept = rows.iter().copied().filter(|t| t.price > 9.0);
    assert!(table.compress::<0>(&mask).iter().eq(kept));

    let first = rows[0];
    table.assign_where(&mask, first);
    rows.iter_mut()
        .filter(|t| t.price > 9.0)
        .for_each(|t| *t = first);
    assert_eq!(table.to_vec(), rows);
    assert_panics("1003", || table.compress::<0>(Column::from_iter([true])));
}

#[test]
fn enums_are_counted_and_unpacked() {
    let table = trades(10);
    let orders = table.fields().order;
    let counts = [
        (OrderVariant::Market, 4),
        (OrderVariant::Limit, 3),
        (OrderVariant::Stop, 3),
    ];
    assert_eq!(orders.count_variants(), counts);
    assert!(
        orders
            .variants()
            .iter()
            .map(|cell| cell.0)
            .eq(orders.iter().map(|order| tensor::Enum::variant(&order)))
    );
    let stops = orders.filter_map(|order| match order {
        Order::Stop(_, code) => Some(code),
        _ => None,
    });
    assert_eq!(stops.as_slice(), [1, 5, 9]);
}

fn check_unique<T: Element + PartialOrd + std::fmt::Debug, S: Shape>(x: View<T, S, Strided>) {
    let (cells, groups) = (x.to_vec(), x.unique_all());
    let mut values = cells.clone();
    values.sort_by(nan_last);
    values.dedup_by(|a, b| nan_last(a, b).is_eq());
    assert_same(&groups.values.to_vec(), &values);

    let group = |cell| {
        values
            .binary_search_by(|value| nan_last(value, cell))
            .unwrap()
    };
    let (mut firsts, mut counts) = (vec![0; values.len()], vec![0; values.len()]);
    for (at, cell) in cells.iter().enumerate().rev() {
        (firsts[group(cell)], counts[group(cell)]) = (at as i64, counts[group(cell)] + 1);
    }
    assert!(
        groups
            .inverse
            .iter()
            .eq(cells.iter().map(|cell| group(cell) as i64))
    );
    assert_eq!(
        (groups.indices.to_vec(), groups.counts.to_vec()),
        (firsts, counts)
    );
}

#[test]
fn unique_groups_equal_cells() {
    on_views::<f32>(2, |x, _| check_unique(x));
    on_views::<i64>(3, |x, _| check_unique(x));
    check_unique(trades(500).fields().order.into_strided());
    check_unique(trades(500).fields().venue.into_strided());

    let groups = tensor![3.0, f32::NAN, 1.0, 3.0, f32::NAN, -0.0, 0.0].unique_all();
    assert_eq!(groups.values.as_slice()[..3], [0.0, 1.0, 3.0]);
    assert!(groups.values[[3]].is_nan());
    assert_eq!(groups.counts.as_slice(), [2, 1, 2, 2]);
}

#[test]
fn lookups_agree_with_a_scan() {
    fn check<T: Scalar>() {
        on_views::<T>(4, |x, rng| {
            let len = rng.usize(..40);
            let mut known = hostile::<T>(rng, len);
            known.extend(x.iter().step_by(50));
            let sorted = known.sort::<0>();
            let count = |cell, test: fn(_) -> bool| {
                known.iter().filter(|x| test(nan_last(x, &cell))).count() as i64
            };
            assert!(
                sorted
                    .searchsorted(x)
                    .iter()
                    .eq(x.iter().map(|cell| count(cell, |order| order.is_lt())))
            );
            assert!(
                sorted
                    .searchsorted_right(x)
                    .iter()
                    .eq(x.iter().map(|cell| count(cell, |order| order.is_le())))
            );
            assert!(
                x.isin(&known)
                    .iter()
                    .eq(x.iter().map(|cell| known.as_slice().contains(&cell)))
            );
        });
    }
    check::<f32>();
    check::<i64>();
}

#[test]
fn scatters_write_each_index_in_turn() {
    on_views::<i64>(5, |x, rng| {
        let rows = x.sizes()[0];
        let indices = Tensor::from_fn_shaped(x.shape(), |_| rng.i8(-6..6));
        let mut put = Tensor::<i64, _>::zeros_shaped(shape![_ = 6, _ = rows]);
        let (mut added, mut expected) = (put.clone(), [put.clone(), put.clone()]);
        put.view_mut().transpose().put_along_axis::<1>(&indices, x);
        let along = Column::from_iter((0..x.sizes()[1]).map(|_| rng.i8(-6..6)));
        added.index_add::<0>(&along, x.t());
        for ([i, j], cell) in x.indexed_iter() {
            expected[0][[indices[[i, j]].rem_euclid(6) as usize, i]] = cell;
            let total = &mut expected[1][[along[[j]].rem_euclid(6) as usize, i]];
            *total = total.wrapping_add(cell);
        }
        assert_eq!([put, added], expected);
    });

    let mut x = Tensor::<i32, Shape![4]>::zeros();
    x.index_add::<0>(tensor![3, 0, 3], tensor![5, 6, 7]);
    assert_panics("index 4", || x.index_add::<0>(tensor![0, 4], 1));
    assert_panics("index -5", || x.put_along_axis::<0>(tensor![0, -5], 1));
    assert_eq!(x, tensor![6, 0, 0, 12]);
}
