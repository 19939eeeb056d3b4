//! Rolling, padding and windows, beside plain loops.

use fastrand::Rng;
use tensor::prelude::*;
use tests::assert_panics;

type Cell = (u8, Option<f32>);

/// Runs `check` on flipped and transposed grids of records, some of them empty.
fn each_grid(mut check: impl FnMut(View<Cell, Shape![_, _], Strided>, &mut Rng)) {
    let mut rng = Rng::with_seed(9);
    for _ in 0..200 {
        let shape = shape![_ = rng.usize(..6), _ = rng.usize(..6)];
        let grid = Tensor::from_fn_shaped(shape, |_| (rng.u8(..), rng.bool().then(|| rng.f32())));
        check(grid.t().flip::<0>(), &mut rng);
    }
}

#[test]
fn rolling_wraps_any_shift() {
    each_grid(|x, rng| {
        let shift = rng
            .choice([isize::MIN, -7, -1, 0, 1, 2, 5, isize::MAX])
            .unwrap();
        let from = |j: usize| (j as i128 - shift as i128).rem_euclid(x.sizes()[1] as i128);
        let expected = Tensor::from_fn_shaped(x.shape(), |[i, j]| x.get([i, from(j) as usize]));
        assert_eq!(x.roll::<-1>(shift), expected);
    });
}

#[test]
fn padding_surrounds_the_cells() {
    each_grid(|x, rng| {
        let ([rows, columns], before, after) = (x.sizes(), rng.usize(..3), rng.usize(..3));
        let padded = x.pad::<1>(before, after, (7, None));
        assert_eq!(padded.sizes(), [rows, before + columns + after]);
        for ([i, j], value) in padded.indexed_iter() {
            let inside = j.checked_sub(before).filter(|&j| j < columns);
            assert_eq!(value, inside.map_or((7, None), |j| x.get([i, j])));
        }
    });
}

#[test]
fn windows_slide_by_one() {
    each_grid(|x, _| {
        let ([rows, columns], windows) = (x.sizes(), x.windows::<0, 3>());
        assert_eq!(windows.sizes(), [rows.saturating_sub(2), columns, 3]);
        for ([i, j, k], value) in windows.indexed_iter() {
            assert_eq!(value, x.get([i + k, j]));
        }
        assert_eq!(x.windows::<0, 0>().sizes(), [rows + 1, columns, 0]);
    });
}

#[test]
fn a_mask_selects_records() {
    each_grid(|x, _| {
        let (mask, other) = (x.map(|cell| cell.0 < 128), x.flip::<1>());
        let pick = |at| {
            if x.get(at).0 < 128 {
                x.get(at)
            } else {
                other.get(at)
            }
        };
        assert_eq!(
            mask.select(x, other),
            Tensor::from_fn_shaped(x.shape(), pick)
        );
    });
}

#[test]
fn results_that_are_too_large_are_refused() {
    let x = tensor![1u8];
    let long = x.broadcast_to(shape![_ = isize::MAX as usize]);
    assert_panics("is too large", || long.windows::<0, 3>());
    assert_panics("is too large", || x.pad::<0>(usize::MAX, usize::MAX, 0));
}
