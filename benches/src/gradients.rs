//! Whole training steps with SGD: the loss, its gradient and the update.

#[path = "../../tests/tests/gradients/gpt.rs"]
mod gpt;

use crate::harness::{Contender, Suite, measures_memory, peak};
use crate::python;
use tensor::grad::{Params, Sgd, grad};
use tensor::{prelude::*, random::Rng};

/// `benches/steps.py` has these and the rate too.
mod sizes {
    pub const TOKENS: usize = 256;
    pub const CONTEXT: usize = 128;
    pub const WIDTH: usize = 128;
    pub const HEADS: usize = 4;
    pub const BLOCKS: usize = 4;
}
const RATE: f64 = 0.01;

type Flat = Tensor<f32, Shape![_]>;

pub fn rows(suite: &mut Suite) {
    perceptron::<64, 64, 32>(suite, "step 64-64-10, 100 batches of 32", 1.2, 100);
    perceptron::<784, 512, 128>(suite, "step 784-512-10, 4 batches of 128", 1.05, 4);

    let (name, mut rng) = ("step CNN, 64 images", Rng::new(0));
    if suite.wants(name) {
        let (x, classes) = (
            rng.normal::<f32, _>(shape![64, 1, 28, 28]),
            rng.integers::<i64, _>(shape![64], 0..10),
        );
        let first = (
            rng.normal::<f32, _>(shape![16, 1, 3, 3]) * 0.3,
            Tensor::<f32, Shape![16, One, One]>::zeros(),
        );
        let second = (
            rng.normal::<f32, _>(shape![32, 16, 3, 3]) * 0.1,
            Tensor::<f32, Shape![32, One, One]>::zeros(),
        );
        let model = (
            first,
            second,
            rng.normal::<f32, _>(shape![10, 1568]) * 0.02,
            Tensor::<f32, Shape![10]>::zeros(),
        );
        let inputs = (cells(&model), &x, &classes);
        row(
            suite,
            name,
            1.2,
            (model, 1),
            &inputs,
            &[("PyTorch", "steps.torch_steps(steps.cnn, a, b, c)")],
            |(first, second, head, bias), _| {
                let x = (x.conv2d::<1, 1>(&first.0) + &first.1)
                    .relu()
                    .max_pool2d::<2, 2>();
                let x = (x.conv2d::<1, 1>(&second.0) + &second.1)
                    .relu()
                    .max_pool2d::<2, 2>();
                (reshape!(x, [64, 1568]).matmul(head.t()) + bias)
                    .cross_entropy(&classes)
                    .mean_all()
            },
        );
    }
    let name = "step GPT, 8 texts of 128";
    if suite.wants(name) {
        let (model, texts) = (
            gpt::Gpt::new(&mut rng),
            rng.integers::<i64, _>(shape![_ = 8, 129], 0..256),
        );
        let inputs = (cells(&model), &texts, &texts);
        row(
            suite,
            name,
            1.2,
            (model, 1),
            &inputs,
            &[("PyTorch", "steps.torch_steps(steps.gpt, a, b, c)")],
            |model, _| model.loss(texts.view()),
        );
    }
}

/// JAX runs all the batches in one compiled `scan`, which is its fastest way.
fn perceptron<const I: usize, const H: usize, const B: usize>(
    suite: &mut Suite,
    name: &str,
    target: f64,
    batches: usize,
) {
    if !suite.wants(name) {
        return;
    }
    let mut rng = Rng::new(0);
    let (x, classes) = (
        rng.normal::<f32, _>(shape![_ = batches, B, I]),
        rng.integers::<i64, _>(shape![_ = batches, B], 0..10),
    );
    let hidden = (
        rng.normal::<f32, _>(shape![I, H]) / (I as f32).sqrt(),
        Tensor::<f32, Shape![H]>::zeros(),
    );
    let model = (
        hidden,
        rng.normal::<f32, _>(shape![H, 10]) / (H as f32).sqrt(),
        Tensor::<f32, Shape![10]>::zeros(),
    );
    let inputs = (cells(&model), &x, &classes);
    let peers = [
        ("PyTorch", "steps.torch_steps(steps.perceptron, a, b, c)"),
        ("JAX", "steps.jax_steps(a, b, c)"),
    ];
    row(
        suite,
        name,
        target,
        (model, batches),
        &inputs,
        &peers,
        |(hidden, weight, bias), batch| {
            let x = (x.view().index_axis::<0>(batch).matmul(&hidden.0) + &hidden.1).relu();
            (x.matmul(weight) + bias)
                .cross_entropy(classes.view().index_axis::<0>(batch))
                .mean_all()
        },
    );
}

fn cells(model: &impl Params<f32>) -> Flat {
    model.params().concat_all::<0>()
}

/// The contenders must agree on how far their first steps move each parameter.
fn row<M: Params<f32>>(
    suite: &mut Suite,
    name: &str,
    target: f64,
    (mut model, batches): (M, usize),
    inputs: &impl Data,
    peers: &[(&'static str, &str)],
    loss: impl Fn(&M, usize) -> Tensor<f32, ()>,
) {
    let (before, mut sgd) = (cells(&model), Sgd::new(&model, RATE));
    let mut steps = |model: &mut M| {
        for batch in 0..batches {
            let (_, gradient) = grad(model, |model| loss(model, batch));
            sgd.step(model, &gradient);
        }
    };
    steps(&mut model);
    let moved = (cells(&model) - before).astype::<f64>().to_vec();
    if measures_memory() {
        let theirs = python::contenders(inputs, "", &format!("steps.peak(lambda: {})", peers[0].1));
        return suite.memory_row(name, peak(|| steps(&mut model)), &theirs[0]);
    }
    suite.row(
        name,
        target,
        Contender::timed("tensor", moved, || steps(&mut model)),
        python::contenders_of(inputs, peers),
    );
}
