//! Trains a 64-32-10 network on handwritten digits, saves it, and scores the saved copy.
//!
//! Run it with `cargo run --release --example digits [FILE]`.

use std::{env, error::Error, fs, path::PathBuf, process::ExitCode};
use tensor::{SimdLevel, futhark, prelude::*};

const BUNDLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/digits.data");
const MODEL: &str = "target/digits.model";
const BATCH: usize = 32;
const EPOCHS: usize = 60;
const RATE: f32 = 0.2;

struct Rows;

/// Loading checks the types, the 8×8, and that both `Rows` agree.
#[derive(Data)]
struct Digits {
    images: Tensor<u8, Shape![dyn Rows, 8, 8]>,
    labels: Tensor<u8, Shape![dyn Rows]>,
}

/// `N` columns for each of `B` digits, where `B` may be a static length or a run-time one.
type Batch<B, const N: usize> = Tensor<f32, Shape![(B), N]>;

#[derive(Data)]
struct Layer<const I: usize, const O: usize> {
    weight: Tensor<f32, Shape![I, O]>,
    bias: Tensor<f32, Shape![O]>,
}

impl<const I: usize, const O: usize> Layer<I, O> {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let bound = (6.0 / (I + O) as f32).sqrt();
        let weight = Tensor::from_fn(|_| bound * (2.0 * rng.f32() - 1.0));
        Self {
            weight,
            bias: Tensor::zeros(),
        }
    }

    fn forward<B: Dim>(&self, x: &Batch<B, I>) -> Batch<B, O> {
        x.matmul(&self.weight) + &self.bias
    }

    fn descend<B: Dim>(&mut self, x: &Batch<B, I>, gradient: &Batch<B, O>) {
        self.weight -= RATE * x.t().matmul(gradient);
        self.bias -= RATE * gradient.sum_axis::<0>();
    }
}

#[derive(Data)]
struct Network {
    hidden: Layer<64, 32>,
    output: Layer<32, 10>,
}

impl Network {
    fn predict<B: Dim>(&self, x: &Batch<B, 64>) -> Tensor<i64, Shape![(B)]> {
        let hidden = self.hidden.forward(x).relu();
        self.output.forward(&hidden).argmax_axis::<1>()
    }

    /// Takes one step of gradient descent, and gives the batch's summed cross-entropy.
    fn learn<B: Dim>(&mut self, x: Batch<B, 64>, target: Batch<B, 10>) -> f32 {
        let hidden = self.hidden.forward(&x).relu();
        let guess = self.output.forward(&hidden).softmax::<1>();
        let loss = -(&guess * &target).sum_axis::<1>().ln().sum();

        let at_output = (guess - target) / BATCH as f32;
        let at_hidden = at_output.matmul(self.output.weight.t()) * hidden.view().relu_derivative();
        self.output.descend(&hidden, &at_output);
        self.hidden.descend(&x, &at_hidden);
        loss
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).map_or(BUNDLED.into(), PathBuf::from);
    let Digits { images, labels } = futhark::load(&path)?;
    if labels.len() < 2 {
        return Err(format!(
            "{}: expected at least 2 digits, found {}",
            path.display(),
            labels.len()
        )
        .into());
    }
    let x = reshape!(images.astype::<f32>(), [dyn Rows, 64]) / 16.0;
    let classes = Tensor::<u8, Shape![10]>::arange();
    let one_hot = labels
        .view()
        .unsqueeze::<1>()
        .equal(classes)
        .astype::<f32>();

    // Four fifths train the network, which is 1,437 of the bundled digits. The rest test it.
    let split = labels.len() * 4 / 5;
    println!(
        "training on {split} digits, with {} kernels",
        SimdLevel::current()
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let mut network = Network {
        hidden: Layer::random(&mut rng),
        output: Layer::random(&mut rng),
    };
    let mut order = Tensor::<u32, _>::arange_shaped(shape![_ = split]);
    for epoch in 1..=EPOCHS {
        rng.shuffle(order.as_mut_slice());
        let (batches, rest) = order.view().chunks_exact::<0, BATCH>();
        let mut loss = 0.0;
        for rows in batches {
            loss += network.learn(x.take::<0>(rows), one_hot.take::<0>(rows));
        }
        loss += network.learn(x.take::<0>(rest), one_hot.take::<0>(rest));
        if epoch == 1 || epoch % 10 == 0 {
            println!("epoch {epoch:2}: loss {:.4}", loss / split as f32);
        }
    }

    fs::create_dir_all("target")?;
    futhark::save(MODEL, &network)?;
    let network: Network = futhark::load(MODEL)?;
    println!("saved and reloaded {MODEL}");

    let predictions = network.predict(&x.slice::<0>(split..).into_dense());
    let labels = labels.slice::<0>(split..).astype::<i64>();
    let shades = Tensor::<u8, Shape![17]>::from(*b"  ..::--=+**##%@@");
    for (i, image) in images
        .slice::<0>(split..)
        .iter_axis::<0>()
        .take(3)
        .enumerate()
    {
        let wide = shades.take::<0>(
            image
                .minimum(16)
                .unsqueeze::<2>()
                .broadcast_to(shape![8, 8, 2]),
        );
        println!();
        for line in wide.merge_axes::<1>().iter_axis::<0>() {
            print!("\n{}", str::from_utf8(line.as_slice())?);
        }
        print!("  predicted {}, labelled {}", predictions[[i]], labels[[i]]);
    }
    let accuracy = predictions.equal(labels).astype::<f32>().mean();
    println!("\n\naccuracy: {:.1}%", 100.0 * accuracy);
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
