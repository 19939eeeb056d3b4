//! Trains a small convolutional network on handwritten digits, with no gradient written by hand.
//!
//! Run it with `cargo run --release --features grad --example convnet`.

use std::{error::Error, f64::consts::PI};
use tensor::grad::{AdamW, Params, grad};
use tensor::{futhark, prelude::*, random::Rng};

const DIGITS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/digits.data");
const BATCH: usize = 32;
const EPOCHS: usize = 20;

struct Rows;

#[derive(Data)]
struct Digits {
    images: Tensor<u8, Shape![dyn Rows, 8, 8]>,
    labels: Tensor<u8, Shape![dyn Rows]>,
}

type Images<B> = Tensor<f32, Shape![(B), 1, 8, 8]>;

#[derive(Params)]
struct Network {
    first: Tensor<f32, Shape![16, 1, 3, 3]>,
    first_bias: Tensor<f32, Shape![16, One, One]>,
    second: Tensor<f32, Shape![32, 16, 3, 3]>,
    second_bias: Tensor<f32, Shape![32, One, One]>,
    head: Tensor<f32, Shape![512, 10]>,
    head_bias: Tensor<f32, Shape![10]>,
}

impl Network {
    fn random(rng: &mut Rng) -> Self {
        Self {
            first: rng.normal(shape![16, 1, 3, 3]) * 0.4,
            first_bias: Tensor::zeros(),
            second: rng.normal(shape![32, 16, 3, 3]) * 0.1,
            second_bias: Tensor::zeros(),
            head: rng.normal(shape![512, 10]) * 0.04,
            head_bias: Tensor::zeros(),
        }
    }

    /// The same code serves training and testing.
    fn scores<B: Dim>(&self, x: &Images<B>) -> Tensor<f32, Shape![(B), 10]> {
        let x = (x.conv2d::<1, 1>(&self.first) + &self.first_bias).relu();
        let x = (x.conv2d::<1, 1>(&self.second) + &self.second_bias)
            .relu()
            .max_pool2d::<2, 2>();
        rearrange!(x, "b c h w -> b (c h w)").matmul(&self.head) + &self.head_bias
    }
}

/// Moves each image by up to a pixel each way, since other writers place their digits differently.
fn shifted(x: &Images<Const<BATCH>>, rng: &mut Rng) -> Images<Const<BATCH>> {
    let (moves, framed) = (
        rng.uniform::<f32, _>(shape![BATCH, 2]),
        x.pad::<2>(1, 1, 0.0).pad::<3>(1, 1, 0.0),
    );
    let start = |image, axis| {
        usize::from(moves[[image, axis]] > 0.2) + usize::from(moves[[image, axis]] > 0.8)
    };
    Tensor::from_fn(|[image, _, row, column]| {
        framed[[image, 0, row + start(image, 0), column + start(image, 1)]]
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let Digits { images, labels } = futhark::load(DIGITS)?;
    let x = reshape!(images.astype::<f32>(), [dyn Rows, 1, 8, 8]) / 16.0;

    // The first four fifths train the network, and the rest test it.
    let split = labels.len() * 4 / 5;
    let (held_out, answers) = (
        x.view().slice::<0>(split..).to_dense(),
        labels.view().slice::<0>(split..).astype::<i64>(),
    );
    let mut rng = Rng::new(1);
    let mut network = Network::random(&mut rng);
    let mut adam = AdamW::new(&network, 0.0);
    let mut accuracy = 0.0;
    for epoch in 0..EPOCHS {
        adam.rate = 0.005 * (1.0 + (PI * epoch as f64 / EPOCHS as f64).cos());
        let (order, mut total) = (rng.permutation(shape![_ = split]), 0.0);
        for rows in order.view().chunks_exact::<0, BATCH>().0 {
            let (batch, classes) = (
                shifted(&x.take::<0>(rows), &mut rng),
                labels.take::<0>(rows),
            );
            let (loss, gradient) = grad(&mut network, |network| {
                network.scores(&batch).cross_entropy(&classes).mean_all()
            });
            adam.step(&mut network, &gradient);
            total += loss;
        }
        accuracy = 100.0
            * network
                .scores(&held_out)
                .argmax_axis::<1>()
                .equal(&answers)
                .astype::<f32>()
                .mean();
        println!(
            "epoch {:2}: loss {:.4}, {accuracy:.1}% of the held-out digits",
            epoch + 1,
            total / (split / BATCH) as f32
        );
    }
    if accuracy < 95.0 {
        return Err(format!("expected an accuracy of at least 95%, found {accuracy:.1}%").into());
    }
    Ok(())
}
