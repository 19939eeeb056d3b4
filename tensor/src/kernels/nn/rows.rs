//! Functions of whole rows, each of which is read from memory once.

use super::for_native;
use super::layers::at_level;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::folds::Variance;
use crate::kernels::layer_norm::{Scaling, carefully, smallest_variance};
use crate::kernels::matrix::Matrix;
use crate::kernels::reduce::{dot, fold_dense};
use crate::kernels::softmax::{accumulate, max, sum};
use crate::kernels::uninit::{Slots, Writer, fill_in_parallel};
use crate::kernels::vector::Native;
use crate::scalar::function::{ExpOfNegative, Function, Ln};
use crate::scalar::{Real, cast, is_nan};
use pulp::{Simd, WithSimd};

type LogSumExp<T> = fn(&[T]) -> [T; 2];

/// The greatest of a row that is not empty, and the logarithm of the sum of `exp(x - greatest)`. Apart,
/// they keep the digits of the second. That is NaN if the first is not finite.
#[inline]
pub(crate) fn log_sum_exp<T: Real>(row: &[T]) -> [T; 2] {
    fn native<T: Native>(row: &[T]) -> [T; 2] {
        dispatch::log_sum_exp(Row(row))
    }
    for_native!(T, LogSumExp, native)(row)
}

struct Row<'a, T>(&'a [T]);

impl<T: Native> WithSimd for Row<'_, T> {
    type Output = [T; 2];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [T; 2] {
        const BLOCK: usize = 256;
        let (greatest, mut terms) = (max(simd, self.0), [T::ZERO; BLOCK]);
        let (mut total, mut excess) = (T::ZERO, T::ZERO);
        for block in self.0.chunks(BLOCK) {
            for (term, &x) in terms.iter_mut().zip(block) {
                *term = at_level::<ExpOfNegative, T, S>(x - greatest);
            }
            accumulate(&mut total, &mut excess, sum(simd, &terms[..block.len()]));
        }
        [greatest, Ln::anywhere(total)]
    }
}

/// A row of at least this length fills vectors by itself.
pub(crate) const LONG_ROW: usize = 64;
/// So many shorter rows are worked on side by side.
pub(crate) const SIDE: usize = 32;

type ShortLogSumExp<T> = fn(&[T], usize) -> [[T; SIDE]; 2];

/// [`log_sum_exp`] of each of the first [`SIDE`] rows of `values`, which may have fewer.
#[inline]
pub(crate) fn short_log_sum_exp<T: Real>(values: &[T], len: usize) -> [[T; SIDE]; 2] {
    fn native<T: Native>(values: &[T], len: usize) -> [[T; SIDE]; 2] {
        dispatch::log_sum_exp(ShortRows(&values[..values.len().min(SIDE * len)], len))
    }
    for_native!(T, ShortLogSumExp, native)(values, len)
}

struct ShortRows<'a, T>(&'a [T], usize);

impl<T: Native> WithSimd for ShortRows<'_, T> {
    type Output = [[T; SIDE]; 2];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [[T; SIDE]; 2] {
        let (Self(values, len), [mut greatest, mut totals, mut column]) =
            (self, [[T::ZERO; SIDE]; 3]);
        let rows = values.chunks_exact(len);
        for (greatest, row) in greatest.iter_mut().zip(rows.clone()) {
            *greatest = max(simd, row);
        }
        for at in 0..len {
            for (x, row) in column.iter_mut().zip(rows.clone()) {
                *x = row[at];
            }
            for ((total, &x), &greatest) in totals.iter_mut().zip(&column).zip(&greatest) {
                *total += at_level::<ExpOfNegative, T, S>(x - greatest);
            }
        }
        for total in &mut totals {
            *total = at_level::<Ln, T, S>(*total);
        }
        [greatest, totals]
    }
}

/// Has `f` append the result of each row of `values`.
fn each_row<'a, T: Real>(
    output: &'a mut Slots<T>,
    values: &[T],
    len: usize,
    f: impl Fn(&mut Writer<'_, T>, &[T]) + Sync,
) -> &'a mut [T] {
    if values.is_empty() {
        return &mut [];
    }
    fill_in_parallel(
        output,
        len,
        size_of_val(values).saturating_mul(4),
        |start, part| {
            let (rows, mut output) = (
                values[start..][..part.len()].chunks_exact(len),
                Writer::new(part),
            );
            rows.for_each(|row| f(&mut output, row));
            output.finish()
        },
    )
}

/// The rows must not be empty.
pub(crate) fn log_softmax<'a, T: Real>(
    output: &'a mut Slots<T>,
    values: &[T],
    len: usize,
) -> &'a mut [T] {
    if len < LONG_ROW {
        let mut output = Writer::new(output);
        for group in values.chunks(SIDE * len) {
            let [greatest, rest] = short_log_sum_exp(group, len);
            let rows = output.extend_from_slice(group).chunks_exact_mut(len);
            for ((row, greatest), rest) in rows.zip(greatest).zip(rest) {
                row.iter_mut().for_each(|x| *x = *x - greatest - rest);
            }
        }
        return output.finish();
    }
    each_row(output, values, len, |output, row| {
        let [centre, offset] = log_sum_exp(row);
        dispatch::normalise_row(Normalise {
            output,
            row,
            scaling: Scaling {
                centre,
                offset,
                factor: T::ONE,
            },
            affine: [&[]; 2],
        });
    })
}

/// Layer normalisation of each row, times a scale and plus a shift that are as long.
pub(crate) fn layer_norm<'a, T: Real>(
    output: &'a mut Slots<T>,
    values: &[T],
    affine: [&[T]; 2],
    epsilon: f64,
) -> &'a mut [T] {
    each_row(output, values, affine[0].len(), |output, row| {
        let scaling = Scaling::new(
            fold_dense::<T, Variance>(row),
            epsilon,
            smallest_variance::<T>(),
        );
        if !is_nan(scaling.factor) {
            return dispatch::normalise_row(Normalise {
                output,
                row,
                scaling,
                affine,
            });
        }
        let row = &mut row.to_vec();
        carefully(row, 1, epsilon);
        dispatch::normalise_row(Normalise {
            output,
            row,
            scaling: Scaling::IDENTITY,
            affine,
        });
    })
}

/// Each row divided by the root of its mean square plus `epsilon`, times a `scale` that is as long.
pub(crate) fn rms_norm<'a, T: Real>(
    output: &'a mut Slots<T>,
    values: &[T],
    scale: &[T],
    epsilon: f64,
) -> &'a mut [T] {
    let (affine, len, smallest) = ([scale, &[]], scale.len() as f64, smallest_variance::<T>());
    each_row(output, values, scale.len(), |output, row| {
        let line = Matrix::from_slice(row, [1, row.len()]).row(0);
        let square = cast::<_, f64>(dot(line, line)) / len + epsilon;
        if (smallest..=smallest.recip()).contains(&square) {
            let scaling = Scaling {
                factor: cast(square.sqrt().recip()),
                ..Scaling::IDENTITY
            };
            return dispatch::normalise_row(Normalise {
                output,
                row,
                scaling,
                affine,
            });
        }
        // A square has overflowed or underflowed.
        let wide = || row.iter().map(|&x| cast::<T, f64>(x));
        let unit = wide().fold(f64::MIN_POSITIVE, |most, x| most.max(x.abs()));
        let root = (wide().map(|x| (x / unit).powi(2)).sum::<f64>() / len)
            .sqrt()
            .hypot(epsilon.sqrt() / unit);
        let row =
            &Vec::from_iter(wide().map(|x| cast(if root == 0.0 { x } else { x / unit / root })));
        dispatch::normalise_row(Normalise {
            output,
            row,
            scaling: Scaling::IDENTITY,
            affine,
        });
    })
}

struct Normalise<'a, 'o, T> {
    output: &'a mut Writer<'o, T>,
    row: &'a [T],
    scaling: Scaling<T>,
    /// The scale and the shift. One that is empty is left out.
    affine: [&'a [T]; 2],
}

impl<T: Real> Loop for Normalise<'_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let Self {
            output,
            row,
            scaling,
            affine,
        } = self;
        let len = row.len();
        match affine {
            [[], _] => output.extend_with(
                len,
                #[inline(always)]
                |at| [scaling.of(row[at])],
            ),
            [scale, []] => output.extend_with(
                len,
                #[inline(always)]
                |at| [scaling.of(row[at]) * scale[..len][at]],
            ),
            [scale, shift] => output.extend_with(
                len,
                #[inline(always)]
                |at| [scaling.of(row[at]) * scale[..len][at] + shift[..len][at]],
            ),
        }
    }
}
