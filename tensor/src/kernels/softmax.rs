//! Softmax along the middle axis of dense values of shape `[_, len, inner]`.
#![allow(unsafe_code)]

use super::dispatch::{Loop, dispatch, dispatch_loop};
use super::lanes::{Lanes, Native, prefetch};
use super::parallel::{self, Shared};
use crate::scalar::function::{ExpOfNegative, Function};
use crate::scalar::{Float, ScalarType, cast};
use pulp::{Simd, WithSimd};
use std::mem::MaybeUninit;

/// Short rows are taken this many values at a time, so that `exp` runs on whole vectors.
const GROUP: usize = 1024;
/// A row at least this long fills vectors by itself.
const LONG_ROW: usize = 128;

/// Replaces `values` by their softmax.
pub(crate) fn softmax<T: Float>(values: &mut [T], len: usize, inner: usize) {
    let first = values.as_mut_ptr();
    // SAFETY: the values are ours alone.
    unsafe { share_out(first, first, values.len(), len, inner) }
}

/// Fills `output` with the softmax of as many `values`.
pub(crate) fn softmax_into<T: Float>(
    output: &mut [MaybeUninit<T>],
    values: &[T],
    len: usize,
    inner: usize,
) {
    assert_eq!(output.len(), values.len());
    // SAFETY: the slices are equally long, and one is borrowed mutably.
    unsafe {
        share_out(
            values.as_ptr(),
            output.as_mut_ptr().cast(),
            values.len(),
            len,
            inner,
        )
    }
}

/// # Safety
/// `count` values must be readable at `from` and writable at `to`, which is the same place or
/// does not overlap it.
unsafe fn share_out<T: Float>(from: *const T, to: *mut T, count: usize, len: usize, inner: usize) {
    if count == 0 {
        return;
    }
    let plane = len * inner;
    assert_eq!(count % plane, 0);
    // SAFETY: each thread has planes of its own.
    let pointers = unsafe { Shared::new((from, to)) };
    parallel::for_each(count / plane, count.saturating_mul(16), |planes| {
        let (start, count) = (planes.start * plane, planes.len() * plane);
        let (from, to) = pointers.get();
        let (from, to) = (from.wrapping_add(start), to.wrapping_add(start));
        match T::TYPE {
            ScalarType::F32 => single(Planes {
                from: from.cast(),
                to: to.cast(),
                count,
                len,
                inner,
            }),
            ScalarType::F64 => double(Planes {
                from: from.cast(),
                to: to.cast(),
                count,
                len,
                inner,
            }),
            _ => widened(Planes {
                from,
                to,
                count,
                len,
                inner,
            }),
        }
    });
}

/// Whole planes, at pointers that are as [`share_out`] demands.
struct Planes<T> {
    from: *const T,
    to: *mut T,
    count: usize,
    len: usize,
    inner: usize,
}

impl<T> Planes<T> {
    /// The start and the length of each group of planes.
    #[inline(always)]
    fn groups(&self) -> impl Iterator<Item = (usize, usize)> {
        let (plane, count) = (self.len * self.inner, self.count);
        let group = plane * (GROUP / plane).max(1);
        (0..count)
            .step_by(group)
            .map(move |start| (start, group.min(count - start)))
    }
}

// Not generic, so that they are compiled once, in this crate.
fn single(planes: Planes<f32>) {
    dispatch(planes);
}

fn double(planes: Planes<f64>) {
    dispatch(planes);
}

/// The 16-bit floats go through `f32`, a group at a time.
fn widened<T: Float>(planes: Planes<T>) {
    struct Convert<T, U>(*const T, *mut U, usize);

    impl<T: Float, U: Float> Loop for Convert<T, U> {
        #[inline(always)]
        fn run<Level>(self) {
            for i in 0..self.2 {
                // SAFETY: both uses below give a group and a buffer of its length.
                unsafe { self.1.add(i).write(cast(self.0.add(i).read())) };
            }
        }
    }

    let mut wide = Vec::new();
    for (start, count) in planes.groups() {
        wide.resize(count, 0f32);
        dispatch_loop(Convert(
            planes.from.wrapping_add(start),
            wide.as_mut_ptr(),
            count,
        ));
        softmax(&mut wide, planes.len, planes.inner);
        dispatch_loop(Convert(wide.as_ptr(), planes.to.wrapping_add(start), count));
    }
}

impl<T: Native> WithSimd for Planes<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            from,
            to,
            len,
            inner,
            ..
        } = self;
        let width = if inner == 1 { 0 } else { inner };
        let (mut across, mut excess) = (vec![T::ZERO; width], vec![T::ZERO; width]);
        for (start, count) in self.groups() {
            // SAFETY: the group lies within both, and is initialised before it is borrowed.
            let group = unsafe {
                if from != to {
                    to.add(start)
                        .copy_from_nonoverlapping(from.add(start), count);
                }
                std::slice::from_raw_parts_mut(to.add(start), count)
            };
            let next = [from, to].map(|first| first.wrapping_add(start + count));
            match (len, inner) {
                (2, 1) => tiny_rows::<T, S, 2>(group),
                (3, 1) => tiny_rows::<T, S, 3>(group),
                (4, 1) => tiny_rows::<T, S, 4>(group),
                (..LONG_ROW, 1) => short_rows(simd, group, len),
                (_, 1) => {
                    for (i, row) in group.chunks_exact_mut(len).enumerate() {
                        long_row(simd, row, next.map(|first| first.wrapping_add(i * len)));
                    }
                }
                _ => columns::<T, S>(group, len, &mut across, &mut excess),
            }
        }
    }
}

/// Replaces each `x` by `exp(x - max)`. No value may be above `max`.
#[inline(always)]
fn exponentiate<T: Native, S: Simd>(values: &mut [T], max: T) {
    for x in values {
        // Every level with vectors has fused multiply-add.
        *x = if T::Lanes::<S>::WIDTH > 1 {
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
fn max<T: Native, S: Simd>(simd: S, row: &[T]) -> T {
    let width = T::Lanes::<S>::WIDTH;
    if row.len() < width {
        return row.iter().copied().fold(row[0], greater);
    }
    // The last vector may overlap the one before it.
    let mut most = [T::Lanes::<S>::load(simd, &row[row.len() - width..], 0); 4];
    let mut blocks = row.chunks_exact(4 * width);
    for block in &mut blocks {
        for (i, most) in most.iter_mut().enumerate() {
            *most = most.max(Lanes::load(simd, block, i));
        }
    }
    for vector in blocks.remainder().chunks_exact(width) {
        most[0] = most[0].max(Lanes::load(simd, vector, 0));
    }
    most[0].max(most[1]).max(most[2].max(most[3])).reduce_max()
}

/// The sum of a few hundred values at most.
#[inline(always)]
fn sum<T: Native, S: Simd>(simd: S, values: &[T]) -> T {
    let mut vectors = values.chunks_exact(T::Lanes::<S>::WIDTH);
    let mut total = T::Lanes::<S>::splat(simd, T::ZERO);
    for vector in &mut vectors {
        total = total.add(Lanes::load(simd, vector, 0));
    }
    let rest = vectors.remainder().iter().fold(T::ZERO, |sum, &x| sum + x);
    total.reduce_sum() + rest
}

/// A step of Kahan's summation, whose error does not grow with the number of terms.
#[inline(always)]
fn accumulate<T: Float>(total: &mut T, excess: &mut T, x: T) {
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

/// Fetches the rows at `next` while it computes.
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

/// `across` and `excess` have room for one value of each column.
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
