//! The variance, in one pass over memory.
//!
//! A stretch that fits the first cache is read twice: for its mean, then for the distances from
//! it. The mean is taken of the distances from the first value, so that it is exact for equal
//! values, and the nearest float for close ones. Stretches are merged by the formula of Chan, Golub and LeVeque.

use super::Fold;
use crate::kernels::matrix::Matrix;
use crate::kernels::vector::{Native, Vector};
use crate::scalar::{Arithmetic, Float, Scalar, cast, cast_slice};
use pulp::Simd;

/// The mean is `centre + offset`. Apart, they keep the digits in which close means differ.
#[derive(Clone, Copy)]
pub(crate) struct Moments {
    count: f64,
    centre: f64,
    offset: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Moments {
    /// From the sums of the distances from `centre`, and of their squares.
    #[inline(always)]
    fn around<W: Scalar>(centre: W, count: usize, [sum, squares]: [W; 2]) -> Self {
        let (count, sum, squares) = (count as f64, cast::<W, f64>(sum), cast::<W, f64>(squares));
        let offset = sum * count.recip();
        let excess = sum * offset;
        Self {
            count,
            centre: cast(centre),
            offset,
            squares: if excess > squares && excess.is_finite() {
                0.0
            } else {
                squares - excess
            },
        }
    }

    /// The nearest `T` to the mean, and what the mean has beyond that.
    #[inline(always)]
    pub(crate) fn mean<T: Float>(self) -> [T; 2] {
        let nearest: T = cast(self.centre + self.offset);
        [
            nearest,
            cast(self.centre - cast::<T, f64>(nearest) + self.offset),
        ]
    }

    /// The mean squared distance from the mean.
    #[inline(always)]
    pub(crate) fn variance(self) -> f64 {
        self.squares / self.count
    }
}

/// The [`Moments`] of the values.
pub(crate) struct Variance;

impl<T: Float> Fold<T> for Variance {
    type Partial = Moments;
    const ROUNDS: bool = true;
    const SLOW_START: bool = true;

    #[inline(always)]
    fn empty() -> Moments {
        Moments {
            count: 0.0,
            centre: 0.0,
            offset: 0.0,
            squares: 0.0,
        }
    }
    #[inline(always)]
    fn lift(x: T, _: usize) -> Moments {
        Moments::around(x, 1, [T::minus(x, x); 2])
    }
    #[inline(always)]
    fn combine(a: Moments, b: Moments) -> Moments {
        if a.count == 0.0 || b.count == 0.0 {
            return if a.count == 0.0 { b } else { a };
        }
        let (count, gap) = (
            a.count + b.count,
            (b.centre - a.centre) + (b.offset - a.offset),
        );
        let shift = gap * (b.count / count);
        Moments {
            count,
            centre: a.centre,
            offset: a.offset + shift,
            squares: a.squares + b.squares + gap * shift * a.count,
        }
    }
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &[T]) -> Moments {
        match (cast_slice::<_, f32>(values), cast_slice::<_, f64>(values)) {
            (Some(values), _) => on_vectors(simd, values),
            (_, Some(values)) => on_vectors(simd, values),
            _ => {
                // `f64` has digits to spare for the distances of 16-bit floats from any one of them.
                let first: f64 = cast(values[0]);
                let sums = values
                    .iter()
                    .fold([0.0; 2], |sums, &x| add(sums, cast(x), first));
                Moments::around(first, values.len(), sums)
            }
        }
    }
    #[inline(always)]
    fn run_columns(partials: &mut [Moments], rows: Matrix<'_, T>) {
        const WIDTH: usize = 256;
        let (zero, count): (T::Wide, T::Wide) = (Scalar::ZERO, cast(rows.height() as u64));
        for (strip, partials) in partials.chunks_mut(WIDTH).enumerate() {
            let rows = rows.columns(strip * WIDTH, partials.len());
            let (mut centres, mut sums, mut squares) =
                ([zero; WIDTH], [zero; WIDTH], [zero; WIDTH]);
            // Each column's first value, and the sum of the distances from it.
            let firsts = &rows.row_slice(0)[..partials.len()];
            for row in 1..rows.height() {
                for ((sum, &x), &first) in centres.iter_mut().zip(rows.row_slice(row)).zip(firsts) {
                    *sum = Arithmetic::plus(*sum, Arithmetic::minus(cast(x), cast(first)));
                }
            }
            for (centre, &first) in centres.iter_mut().zip(firsts) {
                *centre = Arithmetic::plus(cast(first), Arithmetic::divide(*centre, count));
            }
            for row in 0..rows.height() {
                let columns = sums.iter_mut().zip(&mut squares).zip(&centres);
                for (((sum, squares), &centre), &x) in columns.zip(rows.row_slice(row)) {
                    [*sum, *squares] = add([*sum, *squares], cast(x), centre);
                }
            }
            for (j, partial) in partials.iter_mut().enumerate() {
                *partial = Moments::around(centres[j], rows.height(), [sums[j], squares[j]]);
            }
        }
    }
}

#[inline(always)]
fn add<W: Arithmetic>([sum, squares]: [W; 2], x: W, centre: W) -> [W; 2] {
    let distance = W::minus(x, centre);
    [
        W::plus(sum, distance),
        W::plus(squares, W::times(distance, distance)),
    ]
}

#[inline(always)]
fn on_vectors<T: Native, S: Simd>(simd: S, values: &[T]) -> Moments {
    // The compiler drops the first pass's squares, which are not used.
    let [sum, _] = distances(simd, values, values[0]);
    let centre = values[0] + sum / cast(values.len() as u64);
    Moments::around(centre, values.len(), distances(simd, values, centre))
}

/// The sums of the distances from `centre`, and of their squares.
#[inline(always)]
fn distances<T: Native, S: Simd>(simd: S, values: &[T], centre: T) -> [T; 2] {
    let centres = T::Vector::<S>::splat(simd, centre);
    let mut chains = [[T::Vector::<S>::splat(simd, T::ZERO); 2]; 4];
    let blocks = values.chunks_exact(chains.len() * T::Vector::<S>::WIDTH);
    let tail = blocks.remainder();
    for block in blocks {
        for (i, [sum, squares]) in chains.iter_mut().enumerate() {
            let distance = T::Vector::<S>::load(simd, block, i).sub(centres);
            (*sum, *squares) = (sum.add(distance), distance.mul_add(distance, *squares));
        }
    }
    let ([a, b, c, d], mut sums) = (chains, [T::ZERO; 2]);
    for &x in tail {
        sums = add(sums, x, centre);
    }
    for (i, sum) in sums.iter_mut().enumerate() {
        *sum = T::plus(*sum, a[i].add(b[i]).add(c[i].add(d[i])).reduce_sum());
    }
    sums
}
