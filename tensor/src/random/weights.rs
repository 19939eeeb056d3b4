//! Draws in proportion to weights.

use crate::kernels::DynView;
use crate::kernels::random::{Stream, log_arrival};
use crate::scalar::{Number, cast};
use crate::shape::Dyn;
use crate::tensor::Tensor;
use std::fmt;

/// Weights that cannot be drawn from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WeightError {
    /// A weight is negative, infinite or NaN.
    Invalid {
        /// Its position.
        index: usize,
        /// Its value.
        weight: f64,
    },
    /// Too few weights are above zero.
    TooFew {
        /// How many the draw needs.
        expected: usize,
        /// How many there are.
        found: usize,
    },
}

impl fmt::Display for WeightError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { index, weight } => write!(
                f,
                "weight {index}: expected a finite number that is not negative, found {weight}"
            ),
            Self::TooFew { expected, found } => write!(
                f,
                "expected at least {expected} weights above zero, found {found}"
            ),
        }
    }
}

impl std::error::Error for WeightError {}

/// The weights, if they are valid and at least `expected` are positive.
pub(super) fn checked<T: Number>(
    weights: &DynView<'_, T>,
    expected: usize,
) -> Result<Vec<f64>, WeightError> {
    let weights: Vec<f64> = weights.values().map(cast).collect();
    if let Some(index) = weights
        .iter()
        .position(|weight| !(0.0..f64::INFINITY).contains(weight))
    {
        return Err(WeightError::Invalid {
            index,
            weight: weights[index],
        });
    }
    match weights.iter().filter(|&&weight| weight > 0.0).count() {
        found if found < expected => Err(WeightError::TooFew { expected, found }),
        _ => Ok(weights),
    }
}

/// For each weight, the share of the total that it and those before it have. The last is exactly 1.
pub(super) fn running_shares(mut weights: Vec<f64>) -> Vec<f64> {
    let (greatest, mut total) = (weights.iter().copied().fold(0.0, f64::max), 0.0);
    for weight in &mut weights {
        total += *weight / greatest;
        *weight = total;
    }
    weights.iter_mut().for_each(|share| *share /= total);
    weights
}

/// The first `count` positions, if each arrives at random with its weight as its rate.
pub(super) fn first_arrivals(weights: &[f64], count: usize, stream: Stream) -> Tensor<i64, (Dyn,)> {
    let earliness = Tensor::generate((Dyn::<()>::new(weights.len()),), |at| match weights[at] {
        0.0 => f64::NEG_INFINITY,
        weight => -log_arrival(stream.block(at as u64), weight),
    });
    earliness.top_k_dyn::<0>(count).1
}
