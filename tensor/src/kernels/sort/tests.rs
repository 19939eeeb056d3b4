use super::keys::Key;
use super::top::candidates;
use crate::kernels::testing::at_every_level;
use crate::scalar::cast;

/// Inputs that trouble a quicksort, at lengths around each size of the network.
fn inputs() -> impl Iterator<Item = Vec<i32>> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..300)
        .chain([511, 1000, 4099, 30_000])
        .flat_map(move |len: i32| {
            [
                (0..len).map(|_| rng.i32(..)).collect(),
                (0..len).map(|_| rng.i32(-1..2)).collect(),
                (0..len)
                    .map(|_| [i32::MIN, i32::MAX, 0][rng.usize(..3)])
                    .collect(),
                (0..len).map(|i| i.min(len - i)).collect(),
                (0..len).map(|i| i % 16).collect(),
                (0..len)
                    .map(|i| if rng.u8(..) == 0 { 0 } else { -i })
                    .collect(),
            ]
        })
}

fn sorts_as_std_does<K: Key>() {
    for (mut expected, seed) in inputs().zip(0..) {
        let mut keys: Vec<K> = expected.iter().map(|&x| cast(x)).collect();
        let mut part = keys.clone();
        expected.sort_unstable();
        let expected: Vec<K> = expected.into_iter().map(cast).collect();
        K::sort(&mut keys);
        assert_eq!(keys, expected);

        let start = fastrand::Rng::with_seed(seed).usize(..=keys.len());
        let wanted = start..(start + 2).min(keys.len());
        K::sort_part(&mut part, wanted.clone());
        assert_eq!(part[wanted.clone()], expected[wanted]);
    }
}

#[test]
fn each_key_sorts_at_every_level() {
    at_every_level(|| {
        sorts_as_std_does::<i32>();
        sorts_as_std_does::<i64>();
        sorts_as_std_does::<f64>();
    });
}

#[test]
fn the_candidates_include_the_greatest_at_every_level() {
    at_every_level(|| {
        for (values, k) in inputs()
            .filter(|values| values.len() >= 256)
            .zip((1..=16).cycle())
        {
            let mut positions = Vec::new();
            assert!(candidates(&values, k, &mut positions));
            let mut all: Vec<_> = (0..values.len()).collect();
            all.sort_by_key(|&at| !values[at]);
            assert!(positions.is_sorted() && all[..k].iter().all(|at| positions.contains(at)));
        }
    });
}
