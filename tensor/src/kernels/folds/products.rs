//! Products.

use super::Fold;
use crate::scalar::{Arithmetic, Number, Scalar, cast, join_exponent, split_exponent};
use pulp::Simd;

/// The product of integers, which wraps.
pub(crate) struct WrappingProduct;

impl<T: Number> Fold<T> for WrappingProduct {
    type Partial = T::Wide;

    #[inline(always)]
    fn empty() -> T::Wide {
        T::Wide::ONE
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> T::Wide {
        cast(x)
    }
    #[inline(always)]
    fn combine(a: T::Wide, b: T::Wide) -> T::Wide {
        Arithmetic::times(a, b)
    }
}

/// `fraction × 2^exponent`. Each factor less than doubles the fraction.
#[derive(Clone, Copy)]
pub(crate) struct Unbounded {
    fraction: f64,
    exponent: i64,
}

impl Unbounded {
    #[inline(always)]
    fn new(x: f64, scale: i64) -> Self {
        let (fraction, exponent) = split_exponent(x);
        Self {
            fraction,
            exponent: exponent.wrapping_add(scale),
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self {
            fraction: self.fraction * other.fraction,
            exponent: self.exponent.wrapping_add(other.exponent),
        }
    }

    pub(crate) fn to_words(self) -> [u64; 2] {
        [self.fraction.to_bits(), self.exponent as u64]
    }

    /// Undoes [`to_words`](Self::to_words), and brings the fraction back into range.
    pub(crate) fn from_words([fraction, exponent]: [u64; 2]) -> Self {
        Self::new(f64::from_bits(fraction), exponent as i64)
    }

    #[inline(always)]
    pub(crate) fn value(self) -> f64 {
        join_exponent(self.fraction, self.exponent)
    }
}

/// The product of floats. Exponents are added apart, so that no order of the factors overflows or
/// underflows on the way.
pub(crate) struct FloatProduct;

impl<T: Number> Fold<T> for FloatProduct {
    type Partial = Unbounded;
    const ROUNDS: bool = true;

    #[inline(always)]
    fn empty() -> Unbounded {
        Unbounded::new(1.0, 0)
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> Unbounded {
        Unbounded::new(cast(x), 0)
    }
    #[inline(always)]
    fn combine(a: Unbounded, b: Unbounded) -> Unbounded {
        let product = a.times(b);
        Unbounded::new(product.fraction, product.exponent)
    }
    /// A stretch of a column is too short for the fraction to overflow.
    #[inline(always)]
    fn absorb(partial: Unbounded, x: T, index: usize) -> Unbounded {
        partial.times(Self::lift(x, index))
    }
    #[inline(always)]
    fn run<S: Simd>(_: S, values: &[T]) -> Unbounded {
        // A stretch then gives each lane at most 512 factors.
        const LANES: usize = 16;
        let (blocks, tail) = values.as_chunks::<LANES>();
        let mut product = <Self as Fold<T>>::empty();
        for &x in tail {
            product = Self::absorb(product, x, 0);
        }
        if blocks.is_empty() {
            return product;
        }
        let (mut fractions, mut exponents) = ([1.0; LANES], [0; LANES]);
        for block in blocks {
            for lane in 0..LANES {
                let (fraction, exponent) = split_exponent(cast(block[lane]));
                fractions[lane] *= fraction;
                exponents[lane] += exponent;
            }
        }
        for lane in 0..LANES {
            product = product.times(Unbounded::new(fractions[lane], exponents[lane]));
        }
        product
    }
}
