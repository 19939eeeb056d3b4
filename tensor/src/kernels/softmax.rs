//! Softmax along the middle axis of dense values of shape `[_, len, inner]`.

use super::convert::append_converted;
use super::uninit::{self, Slots, Writer};
use super::vector::{Native, Vector, prefetch};
use super::{dispatch, parallel};
use crate::scalar::function::{ExpOfNegative, Function};
use crate::scalar::{Float, Number, Precision, same_type};
use pulp::{Simd, WithSimd};

/// Short rows are taken this many values at a time, so that `exp` runs on whole vectors.
const GROUP: usize = 1024;
/// A row at least this long fills vectors by itself.
const LONG_ROW: usize = 128;

/// Replaces `values` by their softmax.
pub(crate) fn softmax<T: Float>(values: &mut [T], len: usize, inner: usize) {
    if values.is_empty() {
        return;
    }
    parallel::for_each_chunk_mut(values, len * inner, cost(values), |_, values| {
        let mut planes = Planes::new(len, inner);
        for group in values.chunks_mut(planes.group_len()) {
            planes.normalise(group.as_ptr_range().end, group);
        }
    });
}

/// Fills `output` with the softmax of as many `values`.
pub(crate) fn softmax_into<'a, T: Float>(
    output: &'a mut Slots<T>,
    values: &[T],
    len: usize,
    inner: usize,
) -> &'a mut [T] {
    if values.is_empty() {
        return &mut [];
    }
    uninit::fill_in_parallel(output, len * inner, cost(values), |start, part| {
        let (values, mut planes) = (&values[start..][..part.len()], Planes::new(len, inner));
        let mut output = Writer::new(part);
        for group in values.chunks(planes.group_len()) {
            planes.normalise(group.as_ptr_range().end, output.extend_from_slice(group));
        }
        output.finish()
    })
}

fn cost<T>(values: &[T]) -> usize {
    values.len().saturating_mul(16)
}

/// The shape of one plane, and the memory that the groups of planes use in turn.
struct Planes<W> {
    len: usize,
    inner: usize,
    /// Two values for each column, unless the lanes are rows.
    columns: Vec<W>,
    /// A group of 16-bit floats, as `f32`.
    widened: Vec<W>,
}

impl<W: Number> Planes<W> {
    fn new(len: usize, inner: usize) -> Self {
        let columns = vec![W::ZERO; if inner == 1 { 0 } else { 2 * inner }];
        Self {
            len,
            inner,
            columns,
            widened: Vec::new(),
        }
    }

    fn group_len(&self) -> usize {
        let plane = self.len * self.inner;
        plane * (GROUP / plane).max(1)
    }

    /// Replaces whole planes by their softmax. The next group will be read from `next`.
    #[inline(always)]
    fn normalise<T: Float<Wide = W>>(&mut self, next: *const T, group: &mut [T]) {
        type Kernel<W, T> = fn(&mut Planes<W>, *const T, &mut [T]);
        if const { T::TYPE.has(Precision::Single) } {
            same_type::<Kernel<f32, f32>, Kernel<W, T>>(softmax_f32)(self, next, group);
        } else if const { T::TYPE.has(Precision::Double) } {
            same_type::<Kernel<f64, f64>, Kernel<W, T>>(softmax_f64)(self, next, group);
        } else {
            same_type::<Kernel<f32, T>, Kernel<W, T>>(widened)(self, next, group);
        }
    }
}

// Not generic, so that they are compiled once, in this crate.
fn softmax_f32(planes: &mut Planes<f32>, next: *const f32, values: &mut [f32]) {
    dispatch::softmax(Group {
        planes,
        next,
        values,
    });
}

fn softmax_f64(planes: &mut Planes<f64>, next: *const f64, values: &mut [f64]) {
    dispatch::softmax(Group {
        planes,
        next,
        values,
    });
}

/// The 16-bit floats go through `f32`.
fn widened<T: Float>(planes: &mut Planes<f32>, _: *const T, values: &mut [T]) {
    let mut wide = std::mem::take(&mut planes.widened);
    wide.resize(values.len(), 0.0);
    append_converted(&mut Writer::over(&mut wide), values);
    softmax_f32(planes, wide.as_ptr(), &mut wide);
    append_converted(&mut Writer::over(values), &wide);
    planes.widened = wide;
}

struct Group<'a, T> {
    planes: &'a mut Planes<T>,
    next: *const T,
    values: &'a mut [T],
}

impl<T: Native> WithSimd for Group<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            planes,
            next,
            values,
        } = self;
        let (len, inner, next) = (planes.len, planes.inner, [next, values.as_ptr_range().end]);
        match (len, inner) {
            (2, 1) => tiny_rows::<T, S, 2>(values),
            (3, 1) => tiny_rows::<T, S, 3>(values),
            (4, 1) => tiny_rows::<T, S, 4>(values),
            (..LONG_ROW, 1) => short_rows(simd, values, len),
            (_, 1) => {
                for (i, row) in values.chunks_exact_mut(len).enumerate() {
                    long_row(simd, row, next.map(|first| first.wrapping_add(i * len)));
                }
            }
            _ => {
                let (across, excess) = planes.columns.split_at_mut(inner);
                columns::<T, S>(values, len, across, excess);
            }
        }
    }
}

/// Replaces each `x` by `exp(x - max)`. No value may be above `max`.
#[inline(always)]
fn exponentiate<T: Native, S: Simd>(values: &mut [T], max: T) {
    for x in values {
        // Every level with vectors has fused multiply-add.
        *x = if T::Vector::<S>::WIDTH > 1 {
            ExpOfNegative::of::<T, true>(*x - max)
        } else {
            ExpOfNegative::of::<T, false>(*x - max)
        };
    }
}

/// Either may be given if one is NaN: the NaN reaches its whole row through the sum.
#[inline(always)]
fn greater<T: Float>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn max<T: Native, S: Simd>(simd: S, row: &[T]) -> T {
    let width = T::Vector::<S>::WIDTH;
    if row.len() < width {
        return row.iter().copied().fold(row[0], greater);
    }
    // The last vector may overlap the one before it.
    let mut most = [T::Vector::<S>::load(simd, &row[row.len() - width..], 0); 4];
    let mut blocks = row.chunks_exact(4 * width);
    for block in &mut blocks {
        for (i, most) in most.iter_mut().enumerate() {
            *most = most.max(Vector::load(simd, block, i));
        }
    }
    for vector in blocks.remainder().chunks_exact(width) {
        most[0] = most[0].max(Vector::load(simd, vector, 0));
    }
    most[0].max(most[1]).max(most[2].max(most[3])).reduce_max()
}

/// The sum of a few hundred values at most.
#[inline(always)]
pub(super) fn sum<T: Native, S: Simd>(simd: S, values: &[T]) -> T {
    let mut vectors = values.chunks_exact(T::Vector::<S>::WIDTH);
    let mut total = T::Vector::<S>::splat(simd, T::ZERO);
    for vector in &mut vectors {
        total = total.add(Vector::load(simd, vector, 0));
    }
    let rest = vectors.remainder().iter().fold(T::ZERO, |sum, &x| sum + x);
    total.reduce_sum() + rest
}

/// A step of Kahan's summation, whose error does not grow with the number of terms.
#[inline(always)]
pub(super) fn accumulate<T: Float>(total: &mut T, excess: &mut T, x: T) {
    let term = x - *excess;
    let sum = *total + term;
    (*total, *excess) = (sum, (sum - *total) - term);
}

#[inline(always)]
fn scale<T: Float>(row: &mut [T], factor: T) {
    for x in row {
        *x *= factor;
    }
}

/// Prefetches the rows at `next` while it computes.
#[inline(always)]
fn long_row<T: Native, S: Simd>(simd: S, row: &mut [T], next: [*const T; 2]) {
    let max = max(simd, row);
    let (mut total, mut excess) = (T::ZERO, T::ZERO);
    for (i, block) in row.chunks_mut(LONG_ROW).enumerate() {
        for at in (0..LONG_ROW).step_by(64 / size_of::<T>()) {
            prefetch(next[0].wrapping_add(i * LONG_ROW + at));
            prefetch(next[1].wrapping_add(i * LONG_ROW + at));
        }
        exponentiate::<T, S>(block, max);
        accumulate(&mut total, &mut excess, sum(simd, block));
    }
    scale(row, T::ONE / total);
}

#[inline(always)]
fn short_rows<T: Native, S: Simd>(simd: S, group: &mut [T], len: usize) {
    for row in group.chunks_exact_mut(len) {
        let max = max(simd, row);
        for x in row {
            *x -= max;
        }
    }
    exponentiate::<T, S>(group, T::ZERO);
    for row in group.chunks_exact_mut(len) {
        scale(row, T::ONE / sum(simd, row));
    }
}

/// With a constant length, the compiler vectorises across the rows.
#[inline(always)]
fn tiny_rows<T: Native, S: Simd, const LEN: usize>(group: &mut [T]) {
    for row in group.as_chunks_mut::<LEN>().0 {
        let max = row[1..].iter().copied().fold(row[0], greater);
        for x in row {
            *x -= max;
        }
    }
    exponentiate::<T, S>(group, T::ZERO);
    for row in group.as_chunks_mut::<LEN>().0 {
        let total = row[1..].iter().fold(row[0], |sum, &x| sum + x);
        scale(row, T::ONE / total);
    }
}

/// `across` and `excess` have space for one value of each column.
#[inline(always)]
fn columns<T: Native, S: Simd>(group: &mut [T], len: usize, across: &mut [T], excess: &mut [T]) {
    let inner = across.len();
    for plane in group.chunks_exact_mut(len * inner) {
        across.fill(T::LOWEST);
        for row in plane.chunks_exact(inner) {
            for (max, &x) in across.iter_mut().zip(row) {
                *max = greater(*max, x);
            }
        }
        for row in plane.chunks_exact_mut(inner) {
            for (x, &max) in row.iter_mut().zip(&*across) {
                *x -= max;
            }
        }
    }
    exponentiate::<T, S>(group, T::ZERO);
    for plane in group.chunks_exact_mut(len * inner) {
        across.fill(T::ZERO);
        excess.fill(T::ZERO);
        for row in plane.chunks_exact(inner) {
            for ((total, excess), &x) in across.iter_mut().zip(&mut *excess).zip(row) {
                accumulate(total, excess, x);
            }
        }
        for total in &mut *across {
            *total = T::ONE / *total;
        }
        for row in plane.chunks_exact_mut(inner) {
            for (x, &factor) in row.iter_mut().zip(&*across) {
                *x *= factor;
            }
        }
    }
}
