//! Attention, and its cache.

use tensor::{nn::KeyValueCache, prelude::*, random::Rng};
use tests::assert_panics;

type Heads<T = f64> = Tensor<T, Shape![2, _, _]>;

/// `bias` is -∞ for a key that a query does not see.
fn by_loops(q: &Heads, k: &Heads, v: &Heads, bias: impl Fn(usize, usize) -> f64) -> Heads {
    let ([_, queries, depth], [_, keys, width]) = (q.sizes(), v.sizes());
    let (q, k, v, mut cells) = (q.as_slice(), k.as_slice(), v.as_slice(), Vec::new());
    for (head, i) in (0..2 * queries).map(|row| (row / queries, row % queries)) {
        let dot = |j: usize| {
            (0..depth)
                .map(|d| q[(head * queries + i) * depth + d] * k[(head * keys + j) * depth + d])
                .sum::<f64>()
        };
        let weights =
            Vec::from_iter((0..keys).map(|j| (dot(j) / (depth as f64).sqrt() + bias(i, j)).exp()));
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        cells.extend((0..width).map(|e| {
            (0..keys)
                .map(|j| weights[j] * v[(head * keys + j) * width + e])
                .sum::<f64>()
                / total
        }));
    }
    Tensor::from_vec_shaped(shape![2, _ = queries, _ = width], cells).unwrap()
}

#[test]
fn each_mask_agrees_for_any_lengths() {
    let mut rng = Rng::new(1);
    for [queries, keys, depth, width] in [
        [1, 1, 1, 1],
        [1, 40, 16, 20],
        [0, 3, 2, 2],
        [3, 0, 2, 2],
        [7, 4, 3, 5],
        [100, 103, 4, 2],
    ] {
        let mut draw = |rows, columns| rng.normal::<f64, _>(shape![2, _ = rows, _ = columns]);
        let (q, k, v, bias) = (
            draw(queries, depth),
            draw(keys, depth),
            draw(keys, width),
            draw(queries, keys).index_axis::<0>(0),
        );
        let hidden = |is_seen: bool| if is_seen { 0.0 } else { f64::NEG_INFINITY };
        let plain = by_loops(&q, &k, &v, |_, _| 0.0);
        q.attention(k.t().to_dense().t(), &v)
            .assert_allclose(&plain, 0.0, 1e-13);
        q.astype::<f16>()
            .attention(k.astype(), v.astype())
            .astype::<f64>()
            .assert_allclose(plain, 0.0, 0.01);
        q.causal_attention(&k, &v).assert_allclose(
            by_loops(&q, &k, &v, |i, j| hidden(j + queries <= i + keys)),
            0.0,
            1e-13,
        );
        q.masked_attention(&k, &v, bias.greater(0.7))
            .assert_allclose(
                by_loops(&q, &k, &v, |i, j| hidden(bias[[i, j]] > 0.7)),
                0.0,
                1e-13,
            );
        q.biased_attention(&k, &v, &bias).assert_allclose(
            by_loops(&q, &k, &v, |i, j| bias[[i, j]]),
            0.0,
            1e-13,
        );
        let (shared, both) = (k.view().index_axis::<0>(1), k.take::<0>(tensor![1, 1]));
        assert_eq!(q.attention(shared, shared), q.attention(&both, &both));
    }
}

#[test]
fn a_cache_gives_what_one_pass_does_and_seldom_moves() {
    let x = Rng::new(2).normal::<f64, _>(shape![2, _ = 200, 3]);
    let (whole, mut cache, mut places) = (
        x.causal_attention(&x, -&x),
        KeyValueCache::new(Const::<2>, Const::<3>),
        Vec::new(),
    );
    for at in (0..200).step_by(2) {
        let part = x.view().slice::<1>(at..at + 2);
        cache.append(part, -part);
        part.causal_attention(cache.keys(), cache.values())
            .assert_allclose(whole.view().slice::<1>(at..at + 2), 0.0, 1e-13);
        places.push(cache.keys().strides());
    }
    places.dedup();
    assert!(places.len() <= 7, "{places:?}");
}

#[test]
fn run_time_lengths_are_compared() {
    let x = Heads::<f32>::zeros_shaped(shape![2, _ = 3, _ = 4]);
    assert_panics(
        "cannot attend to keys of shape [2, 3, 4] and values of shape [2, 4, 3]",
        || x.attention(&x, x.t()),
    );
    assert_panics("their run-time lengths differ", || {
        x.masked_attention(&x, &x, x.greater(0.0))
    });
}
