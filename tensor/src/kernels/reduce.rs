//! The loops behind every reduction.
//!
//! Values are folded in short stretches, whose results are combined in pairs. The rounding error
//! of a sum therefore grows with the logarithm of its length, along any axis.
#![allow(unsafe_code)]

use super::dispatch::dispatch;
use super::folds::Fold;
use super::walk::Walk;
use crate::scalar::Scalar;
use pulp::{Simd, WithSimd};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

/// Folds `values`.
#[inline]
pub(crate) fn fold_dense<T: Scalar, F: Fold<T>>(values: &[T]) -> F::Partial {
    struct Dense<'a, T, F>(&'a [T], PhantomData<F>);

    impl<T: Scalar, F: Fold<T>> WithSimd for Dense<'_, T, F> {
        type Output = F::Partial;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> F::Partial {
            fold_slice::<T, F, S>(simd, self.0)
        }
    }
    dispatch(Dense::<T, F>(values, PhantomData))
}

/// Folds the cells of `walk`, which are numbered in row-major order.
///
/// # Safety
/// Each offset of `walk` from `first` must be readable.
pub(crate) unsafe fn fold_all<T: Scalar, F: Fold<T>>(
    first: *const T,
    mut walk: Walk<1>,
) -> F::Partial {
    const STAGE: usize = 512;
    let (len, [stride]) = walk.pop();
    if len > 0 && stride == 1 && walk.axes().is_empty() {
        // SAFETY: the walk is `len` contiguous cells.
        return fold_dense::<T, F>(unsafe { slice::from_raw_parts(first, len) });
    }
    let (mut stage, mut staged, mut done) = ([T::ZERO; STAGE], 0, 0);
    let mut pairs = Pairs::<T, F>::new();
    for [offset] in walk.offsets() {
        for i in 0..len as isize {
            // SAFETY: this is an offset of the walk.
            stage[staged] = unsafe { *first.offset(offset + i * stride) };
            staged += 1;
            if staged == STAGE {
                pairs.push(F::renumber(fold_dense::<T, F>(&stage), done));
                (staged, done) = (0, done + STAGE);
            }
        }
    }
    if staged > 0 {
        pairs.push(F::renumber(fold_dense::<T, F>(&stage[..staged]), done));
    }
    pairs.finish()
}

#[inline(always)]
pub(super) fn fold_slice<T: Scalar, F: Fold<T>, S: Simd>(simd: S, values: &[T]) -> F::Partial {
    // Sixty-four additions for each accumulator.
    let stretch = 512 * S::F32_LANES;
    if values.len() <= stretch {
        return F::run(simd, values);
    }
    let mut pairs = Pairs::<T, F>::new();
    for (i, values) in values.chunks(stretch).enumerate() {
        pairs.push(F::renumber(F::run(simd, values), i * stretch));
    }
    pairs.finish()
}

/// Results that await a partner of their own size: one for each set bit of `count`.
struct Pairs<T: Scalar, F: Fold<T>> {
    waiting: [F::Partial; usize::BITS as usize],
    count: usize,
}

impl<T: Scalar, F: Fold<T>> Pairs<T, F> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            waiting: [F::EMPTY; _],
            count: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, mut partial: F::Partial) {
        let carries = self.count.trailing_ones() as usize;
        for &earlier in &self.waiting[..carries] {
            partial = F::combine(earlier, partial);
        }
        self.waiting[carries] = partial;
        self.count += 1;
    }

    #[inline(always)]
    fn finish(&self) -> F::Partial {
        let (mut total, mut bits) = (F::EMPTY, self.count);
        while bits != 0 {
            total = F::combine(self.waiting[bits.trailing_zeros() as usize], total);
            bits &= bits - 1;
        }
        total
    }
}

/// For each offset of `kept`, folds the `len` cells that lie `stride` apart from there, and writes
/// `finish` of the result to `output`.
///
/// # Safety
/// All of those cells must be readable from `first`.
pub(crate) unsafe fn fold_axis<T: Scalar, F: Fold<T>, U>(
    output: &mut [MaybeUninit<U>],
    first: *const T,
    kept: Walk<1>,
    (len, stride): (usize, isize),
    finish: impl Fn(F::Partial) -> U,
) {
    assert_eq!(output.len(), kept.len());
    if len == 0 || output.is_empty() {
        return output.fill_with(|| MaybeUninit::new(finish(F::EMPTY)));
    }
    if stride == 1 || matches!(kept.axes().last(), Some((_, [1]))) {
        return dispatch(Along {
            output,
            first,
            kept,
            len,
            stride,
            finish,
            fold: PhantomData::<F>,
        });
    }
    let lane = Walk::new(&[len], [&[stride]]);
    for (cell, [offset]) in output.iter_mut().zip(kept.offsets()) {
        // SAFETY: the caller's promise.
        cell.write(finish(unsafe {
            fold_all::<T, F>(first.offset(offset), lane)
        }));
    }
}

/// The arguments of [`fold_axis`], when none is empty and either the folded axis or the last kept
/// one is contiguous.
struct Along<'a, T, F, U, G> {
    output: &'a mut [MaybeUninit<U>],
    first: *const T,
    kept: Walk<1>,
    len: usize,
    stride: isize,
    finish: G,
    fold: PhantomData<F>,
}

impl<T: Scalar, F: Fold<T>, U, G: Fn(F::Partial) -> U> WithSimd for Along<'_, T, F, U, G> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        /// Columns that are folded side by side.
        const STRIP: usize = 1024;
        /// Rows in one stretch.
        const ROWS: usize = 64;

        let Self {
            output,
            first,
            mut kept,
            len,
            stride,
            finish,
            ..
        } = self;
        if stride == 1 {
            for (cell, [offset]) in output.iter_mut().zip(kept.offsets()) {
                // SAFETY: the folded axis is contiguous and readable.
                let lane = unsafe { slice::from_raw_parts(first.offset(offset), len) };
                cell.write(finish(fold_slice::<T, F, S>(simd, lane)));
            }
            return;
        }

        let (columns, _) = kept.pop();
        let stretches = len.div_ceil(ROWS);
        let mut room = [MaybeUninit::uninit(); STRIP];
        let room = &mut room[..columns.min(STRIP)];
        room.fill(MaybeUninit::new(F::EMPTY));
        // SAFETY: it has just been filled.
        let partials = unsafe { &mut *(room as *mut [_] as *mut [F::Partial]) };
        // Like `Pairs`, with a row for each entry. One stretch needs none, and no allocation.
        let levels = (usize::BITS - (stretches - 1).leading_zeros()) as usize;
        let mut waiting = vec![F::EMPTY; levels * partials.len()];

        for (output, [offset]) in output.chunks_exact_mut(columns).zip(kept.offsets()) {
            for (strip, output) in output.chunks_mut(STRIP).enumerate() {
                let width = output.len();
                let partials = &mut partials[..width];
                for stretch in 0..stretches {
                    partials.fill(F::EMPTY);
                    let start = first.wrapping_offset(offset).wrapping_add(strip * STRIP);
                    let (mut index, end) = (stretch * ROWS, len.min((stretch + 1) * ROWS));
                    // SAFETY: the rows are below `len`, and the last kept axis is contiguous.
                    unsafe {
                        while index + 4 <= end {
                            fold_rows::<T, F, 4>(partials, start, stride, index);
                            index += 4;
                        }
                        for index in index..end {
                            fold_rows::<T, F, 1>(partials, start, stride, index);
                        }
                    }
                    // The last stretch takes in all that wait, the others only their partners.
                    let last = stretch + 1 == stretches;
                    let carries = stretch.trailing_ones() as usize;
                    for level in 0..if last { levels } else { carries } {
                        if stretch >> level & 1 == 1 {
                            for (partial, &earlier) in
                                partials.iter_mut().zip(&waiting[level * width..])
                            {
                                *partial = F::combine(earlier, *partial);
                            }
                        }
                    }
                    if !last {
                        waiting[carries * width..][..width].copy_from_slice(partials);
                    }
                }
                for (cell, &partial) in output.iter_mut().zip(&*partials) {
                    cell.write(finish(partial));
                }
            }
        }
    }
}

/// Folds `ROWS` rows, from number `index` on, into `partials`. Taking several at once saves loads
/// and stores of the partials.
///
/// # Safety
/// Those rows, which lie `stride` apart from `start`, must be readable and as long as `partials`.
#[inline(always)]
unsafe fn fold_rows<T: Scalar, F: Fold<T>, const ROWS: usize>(
    partials: &mut [F::Partial],
    start: *const T,
    stride: isize,
    index: usize,
) {
    for (column, partial) in partials.iter_mut().enumerate() {
        for row in 0..ROWS {
            // SAFETY: the caller's promise.
            let x = unsafe { *start.offset((index + row) as isize * stride).add(column) };
            *partial = F::combine(*partial, F::lift(x, index + row));
        }
    }
}
