//! Operators, reductions and products. Integers wrap, so their results are exact in any order.

use crate::{Cell, State, random_cube, split};
use fastrand::Rng;
use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};

pub fn check(team: &Team, rng: &mut Rng) {
    let whole = random_cube::<i32>(rng);
    let ([a, b, c], x) = (whole.sizes(), split::<1, _, _>(team, &whole));
    assert_eq!(
        (x.sort::<0>().all_gather(), x.sort::<1>().all_gather()),
        (whole.sort::<0>(), whole.sort::<1>())
    );
    // Long lanes with many ties, which are merged one by one.
    let (shape, spread) = (
        shape![_ = rng.usize(..300), _ = rng.usize(1..3)],
        rng.i8(1..),
    );
    let ties = Tensor::from_fn_shaped(shape, |_| {
        [f32::NAN, f32::from(rng.i8(..) % spread)][usize::from(rng.u8(..9) > 0)]
    });
    split::<0, _, _>(team, &ties)
        .sort::<0>()
        .all_gather()
        .assert_allclose(ties.sort::<0>(), 0.0, 0.0);
    let mut matrix =
        |rows, columns| Tensor::from_fn_shaped(shape![_ = rows, _ = columns], |_| i32::random(rng));
    let (left, right) = (matrix(a, b), matrix(b, c));
    assert_eq!(
        (-(&x * &x) + &right - 3).all_gather(),
        -(&whole * &whole) + &right - 3
    );

    assert_eq!(
        (x.sum(), (&x | 1).prod()),
        (whole.sum(), (&whole | 1).prod())
    );
    if !whole.is_empty() {
        assert_eq!((x.min(), x.max()), (whole.min(), whole.max()));
        let (floats, expected) = (x.astype::<f64>(), whole.astype::<f64>());
        assert_eq!(
            (floats.sum(), floats.mean()),
            (expected.sum(), expected.mean())
        );
        assert!((floats.var() - expected.var()).abs() <= 1e-13 * expected.var());
    }
    assert_eq!(x.sum_axis::<0>().all_gather(), whole.sum_axis::<0>());
    assert_eq!(x.sum_axis::<1>(), whole.sum_axis::<1>());
    assert_eq!(x.sum_axis::<-1>().all_gather(), whole.sum_axis::<-1>());
    assert_eq!(
        x.map_local(|block| block.sum_axis::<2>()).all_gather(),
        whole.sum_axis::<2>()
    );
    assert_eq!(
        x.to_device(tensor::Device::cpu())
            .unwrap()
            .to_host()
            .unwrap()
            .all_gather(),
        whole
    );

    let (product, rows) = (left.matmul(&right), split::<0, _, _>(team, &right));
    assert_eq!(
        split::<0, _, _>(team, &left).matmul(&right).all_gather(),
        product
    );
    assert_eq!(
        split::<0, _, _>(team, &left).matmul(&rows).all_gather(),
        product
    );
    assert_eq!(split::<1, _, _>(team, &left).matmul(&rows), product);
}

fn vector(team: &Team, values: &[f64]) -> Sharded<f64, Shape![_], 0> {
    Sharded::from_fn_shaped(team, shape![_ = values.len()], |[i]| values[i])
}

#[test]
fn uneven_and_empty_shards_weigh_as_they_should() {
    for ranks in [2, 7] {
        Team::threads(ranks, |team| {
            for offset in [0.0, 1e15] {
                let x = vector(
                    team,
                    &[1.0, 2.0, 3.0, 4.0, 20.0].map(|value| value + offset),
                );
                assert_eq!(x.mean(), 6.0 + offset);
                assert!((x.var() - 50.0).abs() < 1e-12, "{}", x.var());
            }
        });
    }
}

#[test]
fn a_partial_result_may_overflow() {
    for ranks in 1..=5 {
        Team::threads(ranks, |team| {
            assert_eq!(vector(team, &[1e308, 1e308, -1e308, -1e308]).sum(), 0.0);
            assert_eq!(vector(team, &[1e308; 4]).mean(), 1e308);
            assert_eq!(vector(team, &[1e308; 4]).var(), 0.0);
            assert_eq!(vector(team, &[1e300, 1e300, 1e300, 0.0]).prod(), 0.0);
            assert_eq!(vector(team, &[1e308, -1e308]).var(), f64::INFINITY);
            assert_eq!(
                vector(team, &[1e308, 1e308, -1e308, -5e307])
                    .sum_axis::<0>()
                    .get([]),
                5e307
            );
            for (values, sum) in [
                ([6e4, 6e4, -6e4, -6e4], 0.0),
                ([2048.0, 1.0, 1.0, 0.0], 2050.0),
            ] {
                let halves = vector(team, &values).astype::<tensor::f16>();
                assert_eq!(halves.sum_axis::<0>().get([]).to_f64(), sum);
            }
            assert!(vector(team, &[1.0, f64::INFINITY]).var().is_nan());
            let with_nan = vector(team, &[1.0, 2.0, f64::NAN]);
            assert!(with_nan.max().is_nan() && with_nan.sum().is_nan() && with_nan.var().is_nan());
            assert!(vector(team, &[]).mean().is_nan());
        });
    }
}

#[test]
fn operands_that_were_cut_at_different_places_are_paired_by_position() {
    Team::threads(2, |team| {
        let x = Sharded::<i32, Shape![6], 0>::from_fn(team, |[i]| (i * i) as i32);
        let (local, own) = (x.local(), x.block());
        let within = |start: usize, end: usize| {
            let piece =
                local.slice::<0>(start.max(own.start) - own.start..end.min(own.end) - own.start);
            Sharded::<_, _, 0>::from_local(team, shape![5], piece).unwrap()
        };
        assert_eq!(
            (within(1, 6) - within(0, 5)).all_gather(),
            tensor![1, 3, 5, 7, 9]
        );
    });
}

#[test]
fn a_model_is_added_up_in_the_order_of_the_ranks() {
    #[derive(Debug, PartialEq, Data)]
    struct Model {
        layers: Vec<Tensor<f32, Shape![2]>>,
        states: Tensor<State, Shape![1]>,
        steps: u8,
        is_frozen: bool,
        names: Vec<String>,
        #[tensor(skip)]
        cache: u8,
    }
    let model = |x, speed, steps| Model {
        layers: vec![tensor![x, speed]],
        states: Tensor::full(State::Moving { speed }),
        steps,
        is_frozen: true,
        names: vec!["adam".into()],
        cache: 0,
    };
    Team::threads(3, |team| {
        let own = model([1e8, -1e8, 1.0][team.rank()], 2.0, 100);
        assert_eq!(team.all_sum(own), model(1.0, 6.0, 44));
        let cached = (team.rank() == 0).then(|| Model {
            cache: 9,
            ..model(1.0, 2.0, 3)
        });
        assert_eq!(team.broadcast(0, cached), model(1.0, 2.0, 3));
    });
}
