//! Folds values that lie evenly spaced.
#![allow(unsafe_code)]

use super::fold_dense;
use crate::kernels::dispatch::{Loop, dispatch_loop};
use crate::kernels::folds::Fold;
use crate::scalar::Scalar;
use pulp::Simd;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

/// Room in which scattered values are gathered.
pub(super) type Stage<T> = [MaybeUninit<T>; STAGE];
pub(super) const STAGE: usize = 512;

/// Like a slice, but with a stride.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a, T> {
    first: *const T,
    len: usize,
    stride: isize,
    borrow: PhantomData<&'a T>,
}

// SAFETY: a line only reads, like a shared slice.
unsafe impl<T: Sync> Send for Line<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Line<'_, T> {}

impl<'a, T: Scalar> Line<'a, T> {
    /// # Safety
    /// The `len` values that lie `stride` apart from `first` must be readable for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(first: *const T, len: usize, stride: isize) -> Self {
        Self {
            first,
            len,
            stride,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.len
    }

    pub(super) fn iter(self) -> impl Iterator<Item = T> {
        // SAFETY: `i` is below the line's length.
        (0..self.len).map(move |i| unsafe { *self.first.offset(i as isize * self.stride) })
    }

    /// At most `len` values, from number `start` on.
    #[inline(always)]
    pub(super) fn part(self, start: usize, len: usize) -> Self {
        Self {
            first: self.first.wrapping_offset(start as isize * self.stride),
            len: len.min(self.len.saturating_sub(start)),
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn as_slice(self) -> Option<&'a [T]> {
        // SAFETY: the values are readable and adjacent, and there are some.
        (self.stride == 1 && self.len > 0)
            .then(|| unsafe { slice::from_raw_parts(self.first, self.len) })
    }

    /// The values, copied to `stage` unless they are adjacent. They must fit.
    #[inline(always)]
    pub(super) fn gather<'b>(self, stage: &'b mut Stage<T>) -> &'b [T]
    where
        'a: 'b,
    {
        self.as_slice().unwrap_or_else(|| self.copy_to(stage))
    }

    /// Copies the values to the start of `room`.
    pub(super) fn copy_to(self, room: &mut [MaybeUninit<T>]) -> &[T] {
        let room = &mut room[..self.len];
        dispatch_loop(Gather(self, room));
        // SAFETY: each cell has just been written.
        unsafe { slice::from_raw_parts(room.as_ptr().cast(), room.len()) }
    }

    #[inline]
    pub(super) fn fold<F: Fold<T>>(self) -> F::Partial {
        if let Some(values) = self.as_slice() {
            return fold_dense::<T, F>(values);
        }
        let (mut stage, mut pairs) = ([MaybeUninit::uninit(); STAGE], Pairs::<T, F>::new());
        for start in (0..self.len).step_by(STAGE) {
            let partial = fold_dense::<T, F>(self.part(start, STAGE).copy_to(&mut stage));
            pairs.push(F::renumber(partial, start, 1));
        }
        pairs.finish()
    }
}

/// A line, and room of its length. It is a kernel of its own so that all folds share it.
struct Gather<'a, T>(Line<'a, T>, &'a mut [MaybeUninit<T>]);

impl<T: Scalar> Loop for Gather<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let Self(line, room) = self;
        macro_rules! copy {
            ($stride:expr) => {
                for (i, cell) in room.iter_mut().enumerate() {
                    // SAFETY: `i` is below the line's length.
                    cell.write(unsafe { *line.first.offset((i as isize).wrapping_mul($stride)) });
                }
            };
        }
        // A constant stride is read with whole vectors and shuffles.
        match line.stride {
            -1 => copy!(-1),
            2 => copy!(2),
            3 => copy!(3),
            4 => copy!(4),
            stride => copy!(stride),
        }
    }
}

/// Folds `values`, for a kernel that has been dispatched already.
#[inline(always)]
pub(super) fn fold_slice<T: Scalar, F: Fold<T>, S: Simd>(simd: S, values: &[T]) -> F::Partial {
    if !F::ROUNDS {
        return F::run(simd, values);
    }
    // Sixty-four additions for each accumulator.
    let stretch = 512 * S::F32_LANES;
    let mut pairs = Pairs::<T, F>::new();
    for part in values.chunks(stretch) {
        let partial = F::run(simd, part);
        if values.len() <= stretch {
            return partial;
        }
        pairs.push(partial);
    }
    pairs.finish()
}

/// Results that await a partner of their own size: one for each set bit of `count`.
pub(super) struct Pairs<T: Scalar, F: Fold<T>> {
    waiting: [MaybeUninit<F::Partial>; usize::BITS as usize],
    count: usize,
}

impl<T: Scalar, F: Fold<T>> Pairs<T, F> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            waiting: [const { MaybeUninit::uninit() }; _],
            count: 0,
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mut partial: F::Partial) {
        let carries = self.count.trailing_ones() as usize;
        for earlier in &self.waiting[..carries] {
            // SAFETY: this entry's bit is set.
            partial = F::combine(unsafe { earlier.assume_init() }, partial);
        }
        self.waiting[carries].write(partial);
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn finish(&self) -> F::Partial {
        let (mut total, mut bits) = (F::empty(), self.count);
        while bits != 0 {
            let earlier = self.waiting[bits.trailing_zeros() as usize];
            // SAFETY: this entry's bit is set.
            total = F::combine(unsafe { earlier.assume_init() }, total);
            bits &= bits - 1;
        }
        total
    }
}
