//! Factorisations whose size is a constant. They have no branches and no loops, so they can be inlined
//! into a caller, or vectorised across a batch.

use super::Fault;
use crate::scalar::function::{Function, Sqrt};
use crate::scalar::{Precision, Real, cast, is_finite, join_exponent, split_exponent};

/// The most rows.
pub(crate) const LARGEST: usize = 6;

/// Repeats `$body` for each `$K` below `$N`.
macro_rules! unrolled {
    ($K:ident < $N:ident => $body:expr) => { unrolled!($K, $N, $body, 0 1 2 3 4 5) };
    ($K:ident, $N:ident, $body:expr, $($k:literal)*) => {
        $(if const { $k < $N } {
            let $K: usize = $k;
            $body
        })*
    };
}

pub(crate) type Rows<T, const N: usize> = [[T; N]; N];

/// Whether a pivot is finite, and more than the rounding error of the terms that were subtracted to get
/// it. `subtracted` is the sum of their magnitudes.
#[inline(always)]
fn is_sound<T: Real>(pivot: T, subtracted: T) -> bool {
    let epsilon = if const { T::TYPE.has(Precision::Single) } {
        f32::EPSILON.into()
    } else {
        f64::EPSILON
    };
    (T::magnitude(pivot) > subtracted * cast(0.75 * epsilon))
        & (T::magnitude(pivot) < cast(f64::INFINITY))
}

pub(super) fn check_pivot<T: Real>(number: usize, pivot: T, subtracted: T) -> Result<(), Fault> {
    match is_sound(pivot, subtracted) {
        true => Ok(()),
        false if is_finite(pivot) => Err(Fault::Singular { pivot: number }),
        false => Err(Fault::Overflow { pivot: number }),
    }
}

#[inline(always)]
fn exchange_if<T: Copy>(condition: bool, [a, b]: [T; 2]) -> [T; 2] {
    [if condition { b } else { a }, if condition { a } else { b }]
}

/// Gaussian elimination in which each row is exchanged with the pivot's if it would be a better one.
#[derive(Clone, Copy)]
pub(crate) struct Lu<T, const N: usize> {
    pub(super) factors: Rows<T, N>,
    /// At `[k][i]`, above zero if step `k` exchanged row `i`.
    pub(super) exchanges: Rows<T, N>,
}

impl<T: Real, const N: usize> Lu<T, N> {
    #[inline(always)]
    pub(crate) fn of(mut a: Rows<T, N>) -> Self {
        let mut exchanges = [[T::ZERO; N]; N];
        unrolled!(k < N => {
            for i in k + 1..N {
                let is_better = T::magnitude(a[i][k]) > T::magnitude(a[k][k]);
                exchanges[k][i] = cast(is_better);
                unrolled!(j < N => [a[k][j], a[i][j]] = exchange_if(is_better, [a[k][j], a[i][j]]));
            }
            for i in k + 1..N {
                a[i][k] /= a[k][k];
                for j in k + 1..N {
                    a[i][j] -= a[i][k] * a[k][j];
                }
            }
        });
        Self {
            factors: a,
            exchanges,
        }
    }

    #[inline(always)]
    fn subtracted(&self, k: usize) -> T {
        (0..k).fold(T::ZERO, |sum, j| {
            sum + T::magnitude(self.factors[k][j] * self.factors[j][k])
        })
    }

    /// Whether the matrix has an inverse. A cell that is not finite always reaches a pivot.
    #[inline(always)]
    pub(crate) fn is_invertible(&self) -> bool {
        let mut sound = true;
        unrolled!(k < N => sound &= is_sound(self.factors[k][k], self.subtracted(k)));
        sound
    }

    /// Why `a` has no inverse.
    #[cold]
    pub(crate) fn fault(a: Rows<T, N>) -> Fault {
        let lu = Self::of(a);
        let pivot = |k: usize| check_pivot(k, lu.factors[k][k], lu.subtracted(k)).err();
        not_finite(a)
            .or((0..N).find_map(pivot))
            .expect("the matrix has no inverse")
    }

    #[inline(always)]
    pub(crate) fn solve(&self, mut x: [T; N]) -> [T; N] {
        unrolled!(k < N => for i in k + 1..N {
            [x[k], x[i]] = exchange_if(self.exchanges[k][i] > T::ZERO, [x[k], x[i]]);
        });
        unrolled!(i < N => for j in 0..i {
            x[i] -= self.factors[i][j] * x[j];
        });
        unrolled!(back < N => {
            let i = N - 1 - back;
            for j in (i + 1..N).rev() {
                x[i] -= self.factors[i][j] * x[j];
            }
            x[i] /= self.factors[i][i];
        });
        x
    }
}

fn not_finite<T: Real, const N: usize>(a: Rows<T, N>) -> Option<Fault> {
    let at = a.as_flattened().iter().position(|&x| !is_finite(x))?;
    Some(Fault::NotFinite {
        row: at / N,
        column: at % N,
    })
}

#[inline(always)]
fn all_finite<T: Real, const N: usize>(a: Rows<T, N>) -> bool {
    a.as_flattened().iter().fold(true, |all, &x| {
        all & (T::magnitude(x) < cast(f64::INFINITY))
    })
}

/// See [`write_determinant`].
#[inline(always)]
pub(crate) fn determinant<T: Real, const N: usize>(a: Rows<T, N>, outputs: [&mut [T]; 3]) {
    let lu = Lu::of(a);
    let is_odd = lu
        .exchanges
        .as_flattened()
        .iter()
        .fold(false, |odd, &exchange| odd ^ (exchange > T::ZERO));
    let pivot = |k: usize| {
        if all_finite(a) {
            lu.factors[k][k]
        } else {
            cast(f64::NAN)
        }
    };
    write_determinant(std::array::from_fn::<T, N, _>(pivot), is_odd, outputs);
}

/// Writes whichever have an output, of the determinant, its sign, and the logarithm of its magnitude.
#[inline(always)]
pub(super) fn write_determinant<T: Real>(
    pivots: impl IntoIterator<Item = T>,
    is_odd: bool,
    [value, sign, logarithm]: [&mut [T]; 3],
) {
    let (mut fraction, mut exponent) = (if is_odd { -1.0 } else { 1.0 }, 0);
    for pivot in pivots {
        // Elimination has divided by this pivot, so the later ones mean nothing.
        if pivot == T::ZERO {
            fraction = 0.0;
            break;
        }
        let (factor, shift) = split_exponent(cast(pivot));
        let (product, carry) = split_exponent(fraction * factor);
        (fraction, exponent) = (product, exponent + shift + carry);
    }
    value.fill(cast(join_exponent(fraction, exponent)));
    sign.fill(cast(if fraction == 0.0 {
        0.0
    } else {
        fraction.signum()
    }));
    if let [logarithm] = logarithm {
        // Near 1, the two terms below would cancel.
        let near = exponent.clamp(-1000, 1000);
        *logarithm = cast(
            join_exponent(fraction.abs(), near).ln()
                + (exponent - near) as f64 * std::f64::consts::LN_2,
        );
    }
}

/// The Cholesky factor of the lower triangle.
#[inline(always)]
pub(crate) fn cholesky<T: Real, const N: usize>(a: Rows<T, N>) -> Result<Rows<T, N>, Fault> {
    if !all_finite(a) {
        return Err(not_finite(a).expect("a cell is not finite"));
    }
    let mut lower = [[T::ZERO; N]; N];
    unrolled!(k < N => {
        let rest = |i: usize, lower: &Rows<T, N>| (0..k).fold(a[i][k], |rest, j| rest - lower[i][j] * lower[k][j]);
        lower[k][k] = Sqrt::anywhere(rest(k, &lower));
        if lower[k][k].partial_cmp(&T::ZERO) != Some(std::cmp::Ordering::Greater) {
            return Err(Fault::Indefinite { pivot: k });
        }
        for i in k + 1..N {
            lower[i][k] = rest(i, &lower) / lower[k][k];
        }
    });
    Ok(lower)
}
