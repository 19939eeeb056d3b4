//! Operations that move cells and compute nothing.

use crate::{Cell, Cube, Particle, random_cube, split};
use fastrand::Rng;
use tensor::prelude::*;
use tensor::sharded::{Edge, Sharded, Team};

pub fn check<T: Cell>(team: &Team, rng: &mut Rng) {
    let whole = random_cube::<T>(rng);
    let ([a, b, c], root) = (whole.sizes(), rng.usize(..team.size()));
    let x = Sharded::<T, Cube, 1>::scatter(team, root, (team.rank() == root).then(|| whole.view()));
    assert_eq!(
        x.local().len(),
        a * c * (b / team.size() + usize::from(team.rank() < b % team.size()))
    );
    assert!(
        x.local()
            .iter()
            .eq(whole.view().slice::<1>(x.block()).iter())
    );
    assert_eq!(x.gather(root), (team.rank() == root).then(|| whole.clone()));
    assert_eq!(x.clone().resplit::<0>().resplit::<2>().all_gather(), whole);
    assert_eq!(
        x.map(|cell| (cell, 1u8)).all_gather(),
        whole.map(|cell| (cell, 1u8))
    );

    let turned: Sharded<T, Cube, 2> = x.clone().permute::<2, 0, 1>();
    assert_eq!(
        turned.resplit::<0>().all_gather(),
        whole.view().permute::<2, 0, 1>()
    );

    let [first, second] = [[a * b, c], [a, b * c], [c, a * b], [1, a * b * c]][rng.usize(..4)];
    let matrix = shape![_ = first, _ = second];
    let expected = whole.clone().reshape_to(matrix).unwrap();
    assert_eq!(
        x.clone().reshape_to::<_, 0>(matrix).unwrap().all_gather(),
        expected
    );
    assert_eq!(
        x.clone().reshape_to::<_, 1>(matrix).unwrap().all_gather(),
        expected
    );
    assert!(
        x.clone()
            .reshape_to::<_, 0>(shape![_ = a * b * c + 1])
            .is_err()
    );

    let mut cuts: Vec<_> = (1..team.size())
        .map(|_| rng.usize(..=b))
        .chain([0, b])
        .collect();
    cuts.sort();
    let piece = whole
        .view()
        .slice::<1>(cuts[team.rank()]..cuts[team.rank() + 1]);
    assert_eq!(
        Sharded::<T, Cube, 1>::from_local(team, whole.shape(), piece)
            .unwrap()
            .all_gather(),
        whole
    );

    let (width, fill) = (rng.usize(..=2 * b + 1), T::random(rng));
    let wide = shape![_ = a, _ = x.block().len() + 2 * width, _ = c];
    let position = |j: usize| (x.block().start + j) as isize - width as isize;
    let filled = Tensor::from_fn_shaped(wide, |[i, j, k]| match usize::try_from(position(j)) {
        Ok(j) if j < b => whole.get([i, j, k]),
        _ => fill,
    });
    assert_eq!(x.halo(width, Edge::Fill(fill)), filled);
    if b > 0 {
        let wrapped =
            |[i, j, k]: [usize; 3]| whole.get([i, position(j).rem_euclid(b as isize) as usize, k]);
        assert_eq!(
            x.halo(width, Edge::Wrap),
            Tensor::from_fn_shaped(wide, wrapped)
        );
    }
    assert_eq!(
        team.broadcast(root, (team.rank() == root).then(|| whole.clone())),
        whole
    );
}

#[test]
fn uneven_columns_become_rows_in_order() {
    Team::threads(2, |team| {
        let x = Sharded::<i32, Shape![5, 3], 1>::from_fn(team, |[i, j]| (3 * i + j) as i32);
        assert_eq!(
            x.resplit::<0>().all_gather().as_slice(),
            Vec::from_iter(0..15)
        );
    });
}

#[test]
fn records_that_need_several_rounds_arrive_whole() {
    let rng = &mut Rng::with_seed(1);
    let whole = Tensor::from_fn_shaped(shape![_ = 701, _ = 3, _ = 131], |_| Particle::random(rng));
    Team::threads(2, |team| {
        assert!(split::<0, _, _>(team, &whole).resplit::<2>().all_gather() == whole)
    });
}

#[test]
fn a_reshape_copies_only_when_it_is_allowed_to() {
    Team::threads(2, |team| {
        let x = Sharded::<i32, Shape![4, 6], 0>::from_fn(team, |[i, j]| (6 * i + j) as i32);
        let address = x.local().as_slice().as_ptr();
        assert_ne!(
            x.to_reshaped::<Shape![24], 0>().local().as_slice().as_ptr(),
            address
        );
        let x = x.try_reshape::<Shape![3, 8], 0>().unwrap_err();
        let x = x
            .try_reshape::<Shape![1, 2, 12], 1>()
            .unwrap()
            .reshape::<Shape![24], 0>();
        assert_eq!(x.local().as_slice().as_ptr(), address);
        assert_eq!(
            x.reshape::<Shape![3, 8], 0>().all_gather().as_slice(),
            Vec::from_iter(0..24)
        );
    });
}
