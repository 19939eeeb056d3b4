//! Sums and moments in which no step overflows. They take one value at a time, so they run only
//! where a fast kernel has overflowed.

use crate::scalar::{power_of_two, split_exponent};

/// A sum, with what rounding has taken from it.
#[derive(Clone, Copy, Default)]
struct Compensated {
    sum: f64,
    error: f64,
}

impl Compensated {
    fn add(&mut self, x: f64) {
        let sum = self.sum + x;
        let part = sum - self.sum;
        self.error += (self.sum - (sum - part)) + (x - part);
        self.sum = sum;
    }

    fn total(self) -> f64 {
        self.sum + self.error
    }
}

/// The sum of the products of `pairs`, divided by `divisor`.
pub(crate) fn sum_of_products(pairs: impl Iterator<Item = (f64, f64)>, divisor: f64) -> f64 {
    /// Any number of terms below this add up to a finite sum.
    const LARGE: f64 = power_of_two(900);
    /// Each factor of a large term is divided by this, which brings any product below `2^950`.
    const UNIT: f64 = power_of_two(550);
    let (mut small, mut large) = (Compensated::default(), Compensated::default());
    let mut not_finite = 0f64;
    for (a, b) in pairs {
        if (a * b).abs() < LARGE {
            small.add(a * b);
        } else if a.is_finite() && b.is_finite() {
            large.add((a / UNIT) * (b / UNIT));
        } else {
            not_finite += a * b;
            if not_finite.is_nan() {
                break;
            }
        }
    }
    if not_finite != 0.0 {
        return not_finite;
    }
    large.total() / divisor * UNIT * UNIT + small.total() / divisor
}

/// The mean and the variance of values that were first divided by `unit`, to bring the largest
/// near one. The mean is `centre + offset`.
pub(in crate::kernels) struct ScaledMoments {
    unit: f64,
    centre: f64,
    offset: f64,
    variance: f64,
}

impl ScaledMoments {
    /// `None` if there are no values, or one is not finite.
    pub(in crate::kernels) fn of(
        values: impl ExactSizeIterator<Item = f64> + Clone,
    ) -> Option<Self> {
        let largest = values.clone().try_fold(f64::MIN_POSITIVE, |largest, x| {
            x.is_finite().then(|| x.abs().max(largest))
        })?;
        let (unit, count) = (power_of_two(split_exponent(largest).1), values.len() as f64);
        let around = |centre: f64| {
            let mut sums = [Compensated::default(); 2];
            for distance in values.clone().map(|x| x / unit - centre) {
                sums[0].add(distance);
                sums[1].add(distance * distance);
            }
            sums.map(|sum| sum.total() / count)
        };
        let first = values.clone().next()? / unit;
        let centre = first + around(first)[0];
        let [offset, squares] = around(centre);
        Some(Self {
            unit,
            centre,
            offset,
            variance: (squares - offset * offset).max(0.0),
        })
    }

    pub(in crate::kernels) fn variance(&self) -> f64 {
        self.variance * self.unit * self.unit
    }

    pub(super) fn deviation(&self) -> f64 {
        self.variance.sqrt() * self.unit
    }

    /// The function `(x - mean) / √(variance + epsilon)`, which is zero at the mean.
    pub(in crate::kernels) fn standardiser(self, epsilon: f64) -> impl Fn(f64) -> f64 {
        let deviation = self.variance.sqrt().hypot(epsilon.sqrt() / self.unit);
        move |x| match x / self.unit - self.centre - self.offset {
            0.0 => 0.0,
            distance => distance / deviation,
        }
    }
}
