//! The streams, which no release may change, and the distributions.

use tensor::random::{Rng, WeightError};
use tensor::sharded::{Sharded, Team};
use tensor::{futhark, prelude::*};
use tests::assert_panics;

const SEED: u64 = 0x0123_4567_89ab_cdef;

/// `peers/streams.py 81985529216486895` prints these.
#[test]
fn the_first_values_follow_the_definition() {
    let mut rng = Rng::new(SEED);
    assert_eq!(
        rng.uniform::<f32, _>(shape![4]).astype::<f64>(),
        tensor![
            0.7199727296829224,
            0.7716779708862305,
            0.08068275451660156,
            0.4785918593406677
        ]
    );
    assert_eq!(
        rng.uniform::<f64, _>(shape![4]),
        tensor![
            0.4221270261283435,
            0.02174374540616153,
            0.5571074904738671,
            0.19249983774892865
        ]
    );
    rng.normal::<f32, _>(shape![4])
        .astype::<f64>()
        .assert_allclose(
            tensor![
                0.926078361533627,
                0.41603159036639376,
                0.01932139644203009,
                0.3422856224874888
            ],
            3e-7,
            0.0,
        );
    rng.normal::<f64, _>(shape![4]).assert_allclose(
        tensor![
            0.5921704560705546,
            0.4893501103578684,
            -0.8881755386676622,
            1.306214511990853
        ],
        1e-15,
        0.0,
    );
    assert_eq!(rng.integers(shape![4], -50..50), tensor![-4, 39, 41, -34]);
}

/// A checksum of every bit of each kind of draw.
#[test]
fn the_streams_are_pinned() {
    fn sum<T: Scalar>(x: Tensor<T, impl Shape>) -> u64 {
        let bits = x
            .astype::<f64>()
            .iter()
            .map(f64::to_bits)
            .collect::<Vec<_>>();
        bits.iter().fold(0, |sum: u64, &bits| {
            (sum.rotate_left(29) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
    let (mut rng, n, weights) = (
        Rng::new(SEED),
        shape![5000],
        Tensor::<f32, Shape![700]>::arange(),
    );
    let sums = [
        sum(rng.uniform::<f16, _>(n)),
        sum(rng.uniform::<bf16, _>(n)),
        sum(rng.uniform::<f32, _>(n)),
        sum(rng.uniform::<f64, _>(n)),
        sum(rng.normal::<f16, _>(n)),
        sum(rng.normal::<f32, _>(n)),
        sum(rng.normal::<f64, _>(n)),
        sum(rng.integers(n, -3..=90i8)),
        sum(rng.integers(n, 5..1u64 << 50)),
        sum(rng.bernoulli(n, 0.3)),
        sum(rng.permutation(n)),
        sum(rng.weighted(n, &weights).unwrap()),
        sum(rng.weighted_distinct(shape![300], &weights).unwrap()),
        sum(rng.fork().uniform::<f32, _>(n)),
    ];
    assert_eq!(
        sums,
        [
            9541789289685339764,
            15146573942916297605,
            8696878339090986855,
            1942163794501733071,
            14205625291710129854,
            98421041380677068,
            7578925127667856647,
            462964742239319625,
            15853479222782003090,
            2469393234112255785,
            13657683105744037446,
            14111915409166242954,
            15398699243319238453,
            16467298859125500590
        ]
    );
}

/// Each count is within five standard deviations of its share.
#[track_caller]
fn assert_shares(counts: &[i64], shares: &[f64]) {
    let total = counts.iter().sum::<i64>() as f64;
    assert_eq!(counts.len(), shares.len());
    for (&count, share) in counts.iter().zip(shares) {
        let deviation = (total * share * (1.0 - share)).sqrt();
        assert!(
            (count as f64 - total * share).abs() <= 5.0 * deviation,
            "{counts:?} for {shares:?}"
        );
    }
}

#[test]
fn normal_values_fill_their_tails_and_are_unrelated() {
    fn check<T: Float>() {
        // SciPy's `norm.sf` at each edge.
        let edges = [0.0, 0.01, 0.5, 1.0, 2.0, 3.0, 4.0, 4.5];
        let beyond = [
            0.5,
            0.496_010_6,
            0.308_537_5,
            0.158_655_3,
            0.022_750_13,
            1.349_898e-3,
            3.167_124e-5,
            3.397_673e-6,
        ];
        let x = Rng::new(3).normal::<T, _>(shape![1_000_000, 2]);
        let mut counts = [[0; 8]; 2];
        for &x in x.astype::<f64>().as_slice() {
            counts[usize::from(x < 0.0)][edges.partition_point(|&edge| edge <= x.abs()) - 1] += 1;
        }
        let shares: [f64; 8] =
            std::array::from_fn(|bin| beyond[bin] - beyond.get(bin + 1).unwrap_or(&0.0));
        assert_shares(counts.as_flattened(), [shares; 2].as_flattened());
        let x = x.slice::<0>(..100_000).astype::<f64>();
        (x.t().matmul(&x) / 1e5).assert_allclose(Tensor::<f64, Shape![2, 2]>::eye(), 0.0, 0.02);
        let squares = x.square();
        assert!((squares.t().matmul(&squares)[[0, 1]] / 1e5 - 1.0).abs() < 0.045);
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn uniform_values_are_even_and_below_one() {
    fn check<T: Float>(len: usize) {
        let x = Rng::new(4).uniform::<T, _>(shape![_ = len]).astype::<f64>();
        assert!(x.min() >= 0.0 && x.max() < 1.0);
        assert_shares(
            (x * 16.0).astype::<i64>().bincount(0).as_slice(),
            &[1.0 / 16.0; 16],
        );
    }
    check::<f16>(1_000_000);
    check::<bf16>(1_000_000);
    check::<f32>(100_000);
    check::<f64>(100_000);
}

#[test]
fn discrete_draws_have_their_shares() {
    let (mut rng, n) = (Rng::new(5), shape![60_000]);
    assert_shares(
        (rng.integers(n, -2..=4i64) + 2).bincount(0).as_slice(),
        &[1.0 / 7.0; 7],
    );
    assert_shares(
        (rng.integers(n, 0..3u64 << 62) >> 62)
            .bincount(0)
            .as_slice(),
        &[1.0 / 3.0; 3],
    );
    let bytes = rng.integers::<i8, _>(n, ..);
    assert_eq!((bytes.min(), bytes.max()), (-128, 127));
    assert_shares(
        rng.integers::<i64, _>(n, ..)
            .less(0)
            .astype::<u8>()
            .bincount(0)
            .as_slice(),
        &[0.5; 2],
    );
    assert_shares(
        rng.bernoulli(n, 0.01).astype::<u8>().bincount(0).as_slice(),
        &[0.99, 0.01],
    );
    assert!(rng.bernoulli(n, 1.0).all() && !rng.bernoulli(n, 0.0).any());
    let huge = tensor![0.0, 0.5e308, 0.0, 1.5e308, 0.0];
    assert_shares(
        rng.weighted(n, huge).unwrap().bincount(5).as_slice(),
        &[0.0, 0.25, 0.0, 0.75, 0.0],
    );

    // The first two of three fix the order.
    let (mut shuffles, mut pairs) = ([0; 9], [0; 9]);
    for _ in 0..6000 {
        let (order, pair) = (
            rng.permutation(shape![3]),
            rng.weighted_distinct(shape![2], tensor![1, 2, 3]).unwrap(),
        );
        shuffles[(3 * order[[0]] + order[[1]]) as usize] += 1;
        pairs[(3 * pair[[0]] + pair[[1]]) as usize] += 1;
    }
    assert_shares(
        &shuffles,
        &[0, 1, 1, 1, 0, 1, 1, 1, 0].map(|sixths| f64::from(sixths) / 6.0),
    );
    assert_shares(
        &pairs,
        &[0, 4, 6, 5, 0, 15, 10, 20, 0].map(|sixtieths| f64::from(sixtieths) / 60.0),
    );
}

#[test]
fn a_weight_of_zero_is_never_drawn() {
    let (mut rng, weights) = (Rng::new(6), tensor![0.0, 0.5, 0.0, 0.5]);
    for _ in 0..100 {
        assert_eq!(
            rng.weighted_distinct(shape![2], &weights)
                .unwrap()
                .sort::<0>(),
            tensor![1, 3]
        );
    }
    assert_eq!(
        rng.weighted_distinct(shape![2], tensor![5e-324, 0.0, 1e308]),
        Ok(tensor![2, 0])
    );
    let before = rng.clone();
    assert_eq!(
        rng.weighted_distinct(shape![3], weights),
        Err(WeightError::TooFew {
            expected: 3,
            found: 2
        })
    );
    let error = rng.weighted(shape![1], tensor![1.0, f32::NAN]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "weight 1: expected a finite number that is not negative, found NaN"
    );
    assert_eq!(rng, before);
    assert_panics("cannot draw integers from the empty range 3..3", || {
        Rng::new(0).integers(shape![1], 3..3)
    });
    assert_panics("expected a probability from 0 to 1, found 1.5", || {
        Rng::new(0).bernoulli(shape![1], 1.5)
    });
}

#[test]
fn a_saved_generator_goes_on_where_it_was() {
    let mut rng = Rng::new(7);
    let first = rng.uniform::<f32, _>(shape![2, 3]);
    assert_eq!(
        futhark::to_text(&rng)
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>(),
        ["1u64", "7u64"]
    );
    let mut loaded: Rng = futhark::from_slice(&futhark::to_binary(&rng).unwrap()).unwrap();
    let second = loaded.uniform::<f32, _>(shape![2, 3]);
    assert!(second != first && second.as_slice() == rng.uniform::<f32, _>(shape![6]).as_slice());
}

#[test]
fn shards_have_the_bits_of_the_whole() {
    let whole = Rng::new(8).normal::<f32, _>(shape![3, 7, 5]);
    for ranks in [1, 2, 4] {
        Team::threads(ranks, |team| {
            assert_eq!(
                Sharded::<f32, _, 0>::normal(team, &mut Rng::new(8), whole.shape()).all_gather(),
                whole
            );
            assert_eq!(
                Sharded::<f32, _, 1>::normal(team, &mut Rng::new(8), whole.shape()).all_gather(),
                whole
            );
            assert_eq!(
                Sharded::<f32, _, 2>::normal(team, &mut Rng::new(8), whole.shape()).all_gather(),
                whole
            );
        });
    }
}

#[test]
#[cfg(feature = "rayon")]
fn threads_change_no_bit() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| Rng::new(9).normal::<f32, _>(shape![200_001]))
    };
    assert!(on(1) == on(3));
}
