//! Bins, wide sums and sums that skip, beside plain loops.

use crate::{Column, on_views, trades};
use tensor::prelude::*;
use tests::assert_panics;

#[test]
fn bins_count_what_a_loop_does() {
    on_views::<u8>(1, |x, _| {
        let len = x
            .iter()
            .map(|cell| usize::from(cell) + 1)
            .fold(3, usize::max);
        let (mut counts, mut sums) = (vec![0; len], vec![0.0; len]);
        for cell in x.iter() {
            counts[usize::from(cell)] += 1;
            sums[usize::from(cell)] += f32::from(cell);
        }
        assert_eq!(x.bincount(3).to_vec(), counts);
        assert_eq!(x.bincount_weighted(x.astype::<f32>(), 3).to_vec(), sums);
        assert_eq!(x.sum_as::<u64>(), x.iter().map(u64::from).sum::<u64>());
        let rows = x
            .to_nested()
            .into_iter()
            .map(|row| row.into_iter().map(i32::from).sum::<i32>());
        assert!(x.t().sum_axis_as::<0, i32>().iter().eq(rows));
    });
    assert_panics("one is -1", || tensor![1, -1].bincount(0));
    assert_panics("cannot count into", || tensor![u64::MAX].bincount(0));
}

#[test]
fn a_cell_is_in_the_bin_whose_edges_hold_it() {
    let check = |x: Column<f64>, bins, range| {
        let (counts, edges) = x.histogram(bins, range);
        let holds = |bin: usize, x: f64| {
            let high = edges[[bin + 1]];
            edges[[bin]] <= x && (x < high || (x == high && bin + 1 == bins))
        };
        assert!(
            counts
                .iter()
                .eq((0..bins).map(|bin| x.iter().filter(|&x| holds(bin, x)).count() as i64))
        );
        assert_eq!(x.histogram_with_edges(&edges), counts);
    };
    on_views::<f64>(2, |x, rng| {
        check(x.iter().collect(), rng.usize(1..12), -50.0..=1.0)
    });
    // Each cell is on an edge, or within a rounding of one.
    check(
        (0..=70).map(|i| f64::from(i) * 0.1).collect(),
        70,
        0.0..=7.0,
    );
    assert_panics("0 bins", || tensor![1.0].histogram(0, 0.0..=1.0));
    assert_panics("NaN", || tensor![1.0].histogram(1, 0.0..=f64::NAN));
    assert_panics("edge 1 is 0.0 after 1.0", || {
        tensor![1.0].histogram_with_edges(tensor![1.0, 0.0])
    });
}

#[test]
fn sums_skip_nan_and_none() {
    on_views::<i16>(3, |x, _| {
        let holes = x.map(|cell| if cell % 3 == 0 { f64::NAN } else { cell.into() });
        let (sums, means) = (holes.t().nansum_axis::<0>(), holes.nanmean_axis::<1>());
        for (i, row) in x.to_nested().into_iter().enumerate() {
            let kept = Vec::from_iter(row.into_iter().filter(|cell| cell % 3 != 0).map(f64::from));
            let sum: f64 = kept.iter().sum();
            assert_eq!(sums[[i]], sum);
            assert!(
                means[[i]] == sum / kept.len() as f64 || (kept.is_empty() && means[[i]].is_nan())
            );
        }
    });
    let table = trades(7);
    let sizes = table.fields().size;
    assert_eq!((sizes.sum_some(), sizes.mean_some()), (14, 2.8));
    assert_eq!(sizes.flip::<0>().drop_none().as_slice(), [5, 4, 3, 2, 0]);
}
