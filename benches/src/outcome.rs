//! Results of any library as plain numbers, to compare.

use tensor::{Shape, Tensor};

/// The result of a row's work.
pub trait Outcome {
    /// Its numbers, in row-major order.
    fn values(&self) -> Vec<f64>;
}

impl Outcome for f32 {
    fn values(&self) -> Vec<f64> {
        vec![f64::from(*self)]
    }
}

impl<T: tensor::Scalar + Into<f64>, S: Shape> Outcome for Tensor<T, S> {
    fn values(&self) -> Vec<f64> {
        self.as_slice().iter().map(|&x| x.into()).collect()
    }
}

impl<T: Copy + Into<f64>, D: ndarray::Dimension> Outcome for ndarray::Array<T, D> {
    fn values(&self) -> Vec<f64> {
        self.iter().map(|&x| x.into()).collect()
    }
}

/// The first difference that a different order of rounding does not explain.
pub fn disagreement(ours: &[f64], theirs: &[f64]) -> Option<String> {
    if ours.len() != theirs.len() {
        return Some(format!("{} values against {}", ours.len(), theirs.len()));
    }
    let tolerance = 1e-3 * theirs.iter().fold(0.0, |max, x| x.abs().max(max));
    let close = |i: usize| (ours[i] - theirs[i]).abs() <= tolerance;
    let i = (0..ours.len()).find(|&i| !close(i))?;
    Some(format!("value {i} is {} against {}", ours[i], theirs[i]))
}
