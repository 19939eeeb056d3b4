//! Folds values that lie evenly spaced.

use super::{PIECE, middle};
use crate::kernels::folds::Fold;
use crate::kernels::matrix::Line;
use crate::kernels::{dispatch, parallel};
use crate::scalar::Scalar;
use pulp::{Simd, WithSimd};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// Scattered values are gathered this many at a time.
pub(super) const STAGE: usize = 512;

/// On whole cache lines, which no vector then straddles.
#[repr(align(64))]
struct Stage<T>([MaybeUninit<T>; STAGE]);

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
    if values.len() > PIECE {
        return fold_halves::<T, F>(values);
    }
    dispatch::fold(Dense::<T, F>(values, PhantomData))
}

#[inline(never)]
fn fold_halves<T: Scalar, F: Fold<T>>(values: &[T]) -> F::Partial {
    let (left, right) = values.split_at(middle(values.len()));
    let (a, b) = parallel::join(
        size_of_val(values),
        || fold_dense::<T, F>(left),
        || fold_dense::<T, F>(right),
    );
    F::combine(a, F::renumber(b, left.len(), 1))
}

/// Folds `line`, which has at most [`PIECE`] values unless they are adjacent.
#[inline]
pub(super) fn fold_line<T: Scalar, F: Fold<T>>(line: Line<'_, T>) -> F::Partial {
    if let Some(values) = line.as_slice() {
        return fold_dense::<T, F>(values);
    }
    let (mut stage, mut pairs) = (Stage([MaybeUninit::uninit(); STAGE]), Pairs::<T, F>::new());
    for start in (0..line.len()).step_by(STAGE) {
        let partial = fold_dense::<T, F>(line.part(start, STAGE).copy_to(&mut stage.0));
        pairs.push(F::renumber(partial, start, 1));
    }
    pairs.finish()
}

/// Folds `values`, for a kernel that has been dispatched already.
#[inline(always)]
fn fold_slice<T: Scalar, F: Fold<T>, S: Simd>(simd: S, values: &[T]) -> F::Partial {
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

/// Adds up to [`PIECE`] results in pairs, then pairs of pairs, and so on.
pub(super) struct Pairs<T: Scalar, F: Fold<T>> {
    /// Results that await a partner of their own size: one for each set bit of `count`.
    waiting: Option<[F::Partial; PIECE.ilog2() as usize + 1]>,
    count: usize,
}

impl<T: Scalar, F: Fold<T>> Pairs<T, F> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            waiting: None,
            count: 0,
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mut partial: F::Partial) {
        #[allow(
            clippy::unnecessary_lazy_evaluations,
            reason = "only the first push fills the array"
        )]
        let waiting = self.waiting.get_or_insert_with(|| [partial; _]);
        let carries = self.count.trailing_ones() as usize;
        for &earlier in &waiting[..carries] {
            partial = F::combine(earlier, partial);
        }
        waiting[carries] = partial;
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn finish(&self) -> F::Partial {
        let (mut total, mut bits) = (F::empty(), self.count);
        while let (Some(waiting), 1..) = (&self.waiting, bits) {
            total = F::combine(waiting[bits.trailing_zeros() as usize], total);
            bits &= bits - 1;
        }
        total
    }
}
