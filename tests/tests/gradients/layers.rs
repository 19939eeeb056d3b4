//! The layers at sizes where their rules work in several blocks.

use crate::{check_slopes, flat};
use tensor::{nn::Window, prelude::*, random::Rng};

#[test]
fn convolutions_of_many_rows() {
    let mut rng = Rng::new(1);
    for [n, c, h, w, o, k] in [
        [3, 2, 21, 19, 4, 3],
        [1, 2, 2, 1100, 2, 2],
        [40, 8, 4, 3, 18, 4],
        [2, 2, 1, 1, 2, 1],
    ] {
        let model = (
            rng.normal::<f64, _>(shape![_ = n, _ = c, _ = h, _ = w]),
            rng.normal::<f64, _>(shape![_ = o, _ = c, _ = k, _ = k]),
        );
        check_slopes("plain", &model, &|(x, w)| flat(x.conv2d::<1, 1>(w)));
        check_slopes("only the images", &model.0, &|x| {
            flat(x.conv2d::<2, 2>(&model.1))
        });
        let grouped = Window::new().pad::<3, 3>().dilation::<2, 1>().groups::<2>();
        check_slopes("only the filters", &model.1, &|w| {
            flat(model.0.conv2d_with(w.view().slice::<1>(..c / 2), grouped))
        });
    }
}

#[test]
fn attention_of_many_queries() {
    let mut rng = Rng::new(2);
    for [queries, keys] in [[55, 55], [7, 60], [101, 9]] {
        let model = [queries, keys, keys].map(|len| rng.normal::<f64, _>(shape![2, _ = len, 3]));
        let bias = rng.normal::<f64, _>(shape![_ = queries, _ = keys]);
        check_slopes("causal", &model, &|[q, k, v]| {
            flat(q.causal_attention(k, v))
        });
        check_slopes("masked", &model, &|[q, k, v]| {
            flat(q.masked_attention(k, v, bias.greater(1.0)))
        });
        check_slopes("only the bias", &bias, &|bias| {
            flat(model[0].biased_attention(&model[1], &model[2], bias))
        });
    }
}
