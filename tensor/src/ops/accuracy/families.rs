//! Lanes on which careless arithmetic goes wrong, and the layouts in which they are tried.

use crate::scalar::{Float, ScalarType, cast};
use crate::shape::{Dyn, Strided};
use crate::tensor::{Tensor, View};
use fastrand::Rng;

/// The spacing of `T` at one, its least positive value, and its greatest finite one.
pub(super) fn limits(scalar: ScalarType) -> [f64; 3] {
    match scalar {
        ScalarType::F16 => [0.5f64.powi(10), 0.5f64.powi(24), 65504.0],
        ScalarType::Bf16 => [0.5f64.powi(7), 0.5f64.powi(133), half::bf16::MAX.into()],
        ScalarType::F32 => [f32::EPSILON, f32::from_bits(1), f32::MAX].map(f64::from),
        _ => [f64::EPSILON, f64::from_bits(1), f64::MAX],
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Family {
    Constant,
    HugeConstant,
    /// A large offset, and a spread of a few last places.
    Offset,
    /// As `Offset`, after one value that lies far off.
    Outlier,
    /// Up to the greatest finite value, with either sign.
    Huge,
    /// About the root of the greatest, where squares overflow.
    HugeSquares,
    /// About the least normal value, and below.
    Tiny,
    /// Where squares underflow.
    TinySquares,
    /// Huge and tiny in turns.
    AlternatingSizes,
    /// A huge value and its negation in turns.
    AlternatingSigns,
    /// Two and a half in turns.
    AlternatingFactors,
    NearOne,
    /// Large factors, and then a zero.
    ZeroLast,
    /// Of any magnitude.
    Scattered,
}

impl Family {
    pub(super) const ALL: [Self; 14] = {
        use Family::*;
        [
            Constant,
            HugeConstant,
            Offset,
            Outlier,
            Huge,
            HugeSquares,
            Tiny,
            TinySquares,
            AlternatingSizes,
            AlternatingSigns,
            AlternatingFactors,
            NearOne,
            ZeroLast,
            Scattered,
        ]
    };

    pub(super) fn lane<T: Float>(self, len: usize, rng: &mut Rng) -> Vec<T> {
        let [epsilon, least, greatest] = limits(T::TYPE);
        let (normal, base) = (least / epsilon, 0.5 + 0.49 * rng.f64());
        let value = |i: usize| {
            let (random, is_even) = (2.0 * rng.f64() - 1.0, i.is_multiple_of(2));
            let either = |even: f64, odd: f64| if is_even { even } else { odd };
            match self {
                Self::Constant => 12345.678 * base,
                Self::HugeConstant => greatest * base,
                Self::Outlier if i == 0 => 0.0,
                Self::Offset | Self::Outlier => base / epsilon + 2.0 * random,
                Self::Huge => greatest * random,
                Self::HugeSquares => 1.5 * greatest.sqrt() * random,
                Self::Tiny => 4.0 * normal * random,
                Self::TinySquares => least.sqrt() * random,
                Self::AlternatingSizes => either(greatest * base, 1.0 / (greatest * base)),
                Self::AlternatingSigns => greatest * either(base, -base),
                Self::AlternatingFactors => either(2.0, 0.5),
                Self::NearOne => 1.0 + 8.0 * epsilon * random,
                Self::ZeroLast => (len - 1 - i).min(1) as f64 * greatest.sqrt(),
                Self::Scattered => random * greatest.powf(2.0 * rng.f64() - 1.0),
            }
        };
        (0..len).map(value).map(cast).collect()
    }
}

/// A matrix, each of whose columns is the lane.
pub(super) type Columns<'a, T> = View<'a, T, (Dyn, Dyn), Strided>;

/// Calls `test` with each layout and its name. There are fewer of a long lane.
pub(super) fn in_each_layout<T: Float>(lane: &[T], mut test: impl FnMut(Columns<'_, T>, &str)) {
    let len = lane.len();
    let matrix = |rows: usize, columns: usize, at: &dyn Fn(usize, usize) -> usize| {
        let shape: (Dyn, Dyn) = crate::shape::from_sizes(&[rows, columns]);
        Tensor::from_fn_shaped(shape, |[i, j]| lane[at(i, j)])
    };
    test(matrix(1, len, &|_, j| j).t(), "contiguous");
    test(
        matrix(len, 2, &|i, _| i).view().into_strided(),
        "two columns",
    );
    if len > 5000 {
        return;
    }
    test(matrix(5, len, &|_, j| j).t(), "five rows");
    test(
        matrix(len, 19, &|i, _| i).view().into_strided(),
        "many columns",
    );
    test(
        matrix(1, len, &|_, j| len - 1 - j).t().flip::<0>(),
        "reversed",
    );
    test(
        matrix(len, 6, &|i, _| i).view().step_by::<1>(2),
        "scattered",
    );
}
