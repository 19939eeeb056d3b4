//! Plain loops in arithmetic of about 100 bits, with an exponent that cannot overflow.

use std::ops::{Add, Mul, Sub};

/// `(high + low) × 2^exponent`, where `high` is zero or of a magnitude from 1 to 2.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precise {
    high: f64,
    low: f64,
    exponent: i64,
}

/// `x × 2^exponent`.
fn scaled(x: f64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-2040, 2040);
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    x * power(exponent / 2) * power(exponent - exponent / 2)
}

impl Precise {
    pub(super) const ZERO: Self = Self {
        high: 0.0,
        low: 0.0,
        exponent: i64::MIN / 4,
    };

    /// `(a + b) × 2^exponent`.
    fn new(a: f64, b: f64, exponent: i64) -> Self {
        let high = a + b;
        if high == 0.0 {
            return Self::ZERO;
        }
        let low = (a - (high - (high - a))) + (b - (high - a));
        let shift = (high.abs().to_bits() >> 52) as i64 - 1023;
        Self {
            high: scaled(high, -shift),
            low: scaled(low, -shift),
            exponent: exponent + shift,
        }
    }

    pub(super) fn of(x: f64) -> Self {
        assert!(x.is_finite());
        let lift = if x.abs() < 1.0 { 128 } else { 0 };
        Self::new(scaled(x, lift), 0.0, -lift)
    }

    pub(super) fn rounded(self) -> f64 {
        scaled(self.high, self.exponent)
    }

    pub(super) fn abs(self) -> Self {
        if self.high < 0.0 {
            self.negated()
        } else {
            self
        }
    }

    fn negated(self) -> Self {
        Self {
            high: -self.high,
            low: -self.low,
            ..self
        }
    }

    pub(super) fn is_positive(self) -> bool {
        self.high > 0.0
    }

    pub(super) fn over(self, divisor: Self) -> Self {
        let guess = |x: Self| Self::new(x.high / divisor.high, 0.0, x.exponent - divisor.exponent);
        guess(self) + guess(self - guess(self) * divisor)
    }

    /// Good to the digits of an `f64` only.
    pub(super) fn sqrt(self) -> Self {
        let root = scaled(self.high, self.exponent & 1).sqrt();
        Self::new(root, 0.0, self.exponent >> 1)
    }
}

impl Add for Precise {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (a, b) = if self.exponent < other.exponent {
            (other, self)
        } else {
            (self, other)
        };
        let gap = b.exponent - a.exponent;
        if gap < -200 {
            return a;
        }
        let [high, low] = [b.high, b.low].map(|x| scaled(x, gap));
        let sum = a.high + high;
        let error = (a.high - (sum - (sum - a.high))) + (high - (sum - a.high));
        Self::new(sum, error + a.low + low, a.exponent)
    }
}

impl Sub for Precise {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.negated())
    }
}

impl Mul for Precise {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let low =
            self.high.mul_add(other.high, -high) + self.high * other.low + self.low * other.high;
        Self::new(high, low, self.exponent + other.exponent)
    }
}

pub(super) fn sum(terms: impl Iterator<Item = Precise>) -> Precise {
    terms.fold(Precise::ZERO, Add::add)
}

/// The mean and the variance.
pub(super) fn moments(lane: &[Precise]) -> [Precise; 2] {
    let count = Precise::of(lane.len() as f64);
    let mean = lane[0] + sum(lane.iter().map(|&x| x - lane[0])).over(count);
    let squares = lane.iter().map(|&x| (x - mean) * (x - mean));
    [mean, sum(squares).over(count)]
}
