//! Fits a linear regression, and tracks a moving point with a Kalman filter.
//!
//! ```sh
//! cargo run --features linalg --example estimation
//! ```

use tensor::{linalg, prelude::*, random::Rng};

struct Samples;

/// The intercept and the three slopes that noisy samples were made with, by least squares.
pub fn regression() -> Result<Tensor<f64, Shape![4]>, linalg::Error> {
    let (mut rng, samples) = (Rng::new(1), Dyn::<Samples>::new(2000));
    let x = rng.normal(shape![(samples), 3]);
    let y = x.matmul(tensor![1.5, -2.0, 0.5]) + 4.0 + rng.normal(shape![(samples)]) * 0.5;

    let design = x.pad_const::<1, 1, 0>(1.0);
    linalg::lstsq(design, y)
}

/// A belief about a position and a velocity in the plane.
struct Filter {
    mean: Array<f64, Shape![4]>,
    covariance: Array<f64, Shape![4, 4]>,
}

/// The standard deviations of a change of velocity, and of a measured position.
const JOLT: f64 = 0.02;
const BLUR: f64 = 1.0;

impl Filter {
    /// Moves on by one step, and takes in a measured position. It allocates nothing.
    fn step(&mut self, measured: Array<f64, Shape![2]>) -> Result<(), linalg::Error> {
        let motion = Array::from([
            [1.0, 0.0, 1.0, 0.0],
            [0.0, 1.0, 0.0, 1.0],
            [0.0, 0.0, 1.0, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ]);
        let jolts =
            Array::<f64, Shape![4, 4]>::eye() * Array::from([0.0, 0.0, JOLT * JOLT, JOLT * JOLT]);
        let sensor = Array::<f64, Shape![2, 4]>::eye();

        let mean = motion.matmul(self.mean);
        let covariance = motion.matmul(self.covariance).matmul(motion.t()) + jolts;
        let seen = sensor.matmul(covariance);
        let surprise = seen.matmul(sensor.t()) + Array::<f64, Shape![2, 2]>::eye() * BLUR * BLUR;
        let gain = linalg::solve(surprise, seen)?.t();
        self.mean = mean + gain.matmul(measured - sensor.matmul(mean));
        self.covariance = covariance - gain.matmul(seen);
        Ok(())
    }
}

/// The typical error of the measured positions, and that of the filtered ones.
pub fn tracking() -> Result<(f64, f64), linalg::Error> {
    let mut rng = Rng::new(2);
    let velocities = (rng.normal(shape![500, 2]) * JOLT).cumsum::<0>() + tensor![1.0, 0.5];
    let path = velocities.cumsum::<0>();
    let measured = &path + rng.normal(path.shape()) * BLUR;

    let mut filter = Filter {
        mean: Array::zeros(),
        covariance: Array::<f64, _>::eye() * 100.0,
    };
    let mut filtered = Tensor::zeros_shaped(path.shape());
    for (mut estimate, position) in filtered
        .view_mut()
        .iter_axis::<0>()
        .zip(measured.view().iter_axis::<0>())
    {
        filter.step(position.to_array())?;
        estimate.assign(slice!(filter.mean.view(), [..2]));
    }
    let error =
        |estimates: Tensor<f64, Shape![500, 2]>| linalg::vector_norm(estimates - &path, 2.0).mean();
    Ok((error(measured), error(filtered)))
}

fn main() -> Result<(), linalg::Error> {
    println!("intercept and slopes: {:.2}", regression()?);
    let (measured, filtered) = tracking()?;
    println!("mean error of a position: {measured:.2} as measured, {filtered:.2} filtered");
    Ok(())
}
