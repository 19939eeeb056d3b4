//! A Python extension module that takes and returns tensors. `demo.py` uses it.

#[cfg(feature = "probes")]
mod probes;

use pyo3::prelude::*;
use tensor::{Shared, Strided, prelude::*, python};

/// Names the number of points.
struct Points;

#[derive(Element, Clone, Copy)]
struct Particle {
    kind: u8,
    mass: f32,
}

#[derive(Data)]
struct Cloud {
    positions: Tensor<f32, Shape![dyn Points, 3]>,
    weights: Tensor<f32, Shape![dyn Points]>,
}

/// Moves the points so that their mean is the origin.
#[pyfunction]
fn centre(points: Tensor<f32, Shape![_, 3]>) -> Tensor<f32, Shape![_, 3]> {
    let mean = points.mean_axis::<0>();
    points - mean
}

/// Doubles the mass of each particle of one kind.
#[pyfunction]
fn grow(mut particles: Tensor<Particle, Shape![_]>, kind: u8) -> Tensor<Particle, Shape![_]> {
    particles.for_each_mut(|particle| {
        if particle.kind == kind {
            particle.mass *= 2.0;
        }
    });
    particles
}

/// Scales the weights so that they sum to 1.
#[pyfunction]
fn normalise(mut cloud: Cloud) -> Cloud {
    let total = cloud.weights.sum();
    cloud.weights /= total;
    cloud
}

/// Sums a matrix where it lies. No other thread may write or resize it meanwhile.
#[pyfunction]
#[allow(unsafe_code)]
fn total(matrix: &Bound<'_, PyAny>) -> PyResult<f32> {
    // SAFETY: the tensor is dropped before this thread runs Python again, and the caller answers
    // for the other threads.
    let matrix: Tensor<f32, Shape![_, _], Shared, Strided> = unsafe { python::share(matrix) }?;
    Ok(matrix.sum())
}

#[pymodule]
mod tensor_example {
    #[cfg(feature = "probes")]
    #[pymodule_export]
    use super::probes::probes;
    #[pymodule_export]
    use super::{centre, grow, normalise, total};
}
