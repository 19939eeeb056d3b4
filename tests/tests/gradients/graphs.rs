//! Seeded random programs, whose values are shared, consumed, cut up and left unused.

use crate::{check_slopes, flat};
use tensor::{prelude::*, random::Rng};

type Square = Tensor<f64, Shape![4, 4]>;

fn run(params: &[Square; 3], seed: u64) -> Square {
    let (mut choices, mut values) = (fastrand::Rng::with_seed(seed), params.to_vec());
    values.push(Square::arange() * 0.1);
    for _ in 0..choices.usize(1..20) {
        // An operand that is passed by value may give its memory to the result.
        let at = choices.usize(..values.len());
        let a = if choices.bool() && values.len() > 2 {
            values.swap_remove(at)
        } else {
            values[at].clone()
        };
        let b = values[choices.usize(..values.len())].view();
        let b = match choices.u8(..4) {
            0 => b.transpose(),
            1 => b.flip::<0>(),
            _ => b.into_strided(),
        };
        let result = match choices.u8(..14) {
            0 => a + b,
            1 => b - a,
            2 => a * b,
            3 => a / (b.square() + 1.0),
            4 => a.matmul(b) * 0.3,
            5 => a.tanh(),
            6 => a.sin() * b.index_axis::<1>(choices.usize(..4)),
            7 => a.softmax::<0>() - b.mean_keep::<1>(),
            8 => a.layer_norm::<1>(0.1).gelu(),
            9 => a.take::<1>(Tensor::<u8, Shape![4]>::from_fn(|_| choices.u8(..4))),
            10 => a.transpose().into_dense().cumsum::<0>() * 0.5,
            11 => {
                let (top, bottom) = a.split_at::<0>(choices.usize(..=4));
                (bottom * 0.5)
                    .sigmoid()
                    .concat::<0>(-top)
                    .try_into_shape()
                    .unwrap()
            }
            12 => &a * &a * b.mean_all(),
            _ => a.into_shared().clone().attention(b, b),
        };
        values.push(result);
    }
    values.pop().unwrap() + &values[0] * &params[0]
}

#[test]
fn random_programs_match_finite_differences() {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let params = [(); 3].map(|()| rng.uniform::<f64, _>(shape![4, 4]) * 2.0 - 1.0);
        check_slopes(&format!("seed {seed}"), &params, &|params| {
            flat(run(params, seed))
        });
    }
}
