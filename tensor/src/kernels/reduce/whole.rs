//! Folds all the cells of a tensor to one result.
#![allow(unsafe_code)]

use super::line::{Line, Pairs, fold_slice};
use super::{LONG, PIECE, middle};
use crate::kernels::dispatch::dispatch;
use crate::kernels::folds::Fold;
use crate::kernels::parallel;
use crate::kernels::walk::{MAX_AXES, Walk};
use crate::scalar::Scalar;
use pulp::{Simd, WithSimd};
use std::cmp::Reverse;
use std::marker::PhantomData;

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
    dispatch(Dense::<T, F>(values, PhantomData))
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

/// Folds the cells of `walk`, which are numbered in row-major order but read in that of memory.
///
/// # Safety
/// Each offset of `walk` from `first` must be readable.
pub(crate) unsafe fn fold_all<T: Scalar, F: Fold<T>>(first: *const T, walk: Walk<1>) -> F::Partial {
    if walk.len() == 0 {
        return F::empty();
    }
    let (start, walk) = in_memory_order(&walk, F::NUMBERED);
    let first = first.wrapping_offset(start);
    Cells::<T, F> {
        first,
        number: 0,
        walk,
        fold: PhantomData,
    }
    .fold()
}

/// The offset to start from, and a walk that also gives each cell's number if they are `numbered`.
fn in_memory_order(walk: &Walk<1>, numbered: bool) -> (isize, Walk<2>) {
    let mut start = 0;
    let mut axes = [(1, [0; 2]); MAX_AXES];
    let (axes, mut step) = (&mut axes[..walk.axes().len()], isize::from(numbered));
    for (axis, &(len, [mut stride])) in axes.iter_mut().zip(walk.axes()).rev() {
        if stride < 0 && !numbered {
            (start, stride) = (start + (len as isize - 1) * stride, -stride);
        }
        *axis = (len, [stride, step]);
        step *= len as isize;
    }
    axes.sort_unstable_by_key(|&(_, [stride, _])| (stride != 0, Reverse(stride.unsigned_abs())));
    let mut walk = Walk::new(&[], [&[], &[]]);
    for &axis in &*axes {
        walk.push(axis);
    }
    (start, walk)
}

/// Readable cells, at least one. The walk gives the offset of each and its number.
struct Cells<T, F> {
    first: *const T,
    number: usize,
    walk: Walk<2>,
    fold: PhantomData<F>,
}

// SAFETY: the cells are only read.
unsafe impl<T: Sync, F> Send for Cells<T, F> {}

impl<T: Scalar, F: Fold<T>> Cells<T, F> {
    fn fold(self) -> F::Partial {
        let count = self.walk.len();
        let is_contiguous = matches!(self.walk.axes(), [(_, [1, _])]);
        if is_contiguous || count <= PIECE / 2 {
            return self.by_lines();
        }
        let [(left, _), (right, [offset, number])] = super::halves(&self.walk, 0);
        let left = Self { walk: left, ..self };
        let right = Self {
            first: self.first.wrapping_offset(offset),
            number: self.number + number as usize,
            walk: right,
            ..self
        };
        let (a, b) = parallel::join(count * size_of::<T>(), || left.fold(), || right.fold());
        F::combine(a, b)
    }

    fn by_lines(mut self) -> F::Partial {
        // The cells fit a cache, so a short inner axis can give way to a longer one.
        let axes = self.walk.axes().iter().enumerate();
        let (len, [stride, step]) = match axes.max_by_key(|(_, (len, _))| LONG.min(*len)) {
            Some((axis, _)) => self.walk.remove(axis),
            None => self.walk.pop(),
        };
        let mut pairs = Pairs::<T, F>::new();
        for [offset, number] in self.walk.offsets() {
            // SAFETY: these are cells of the walk.
            let line = unsafe { Line::new(self.first.offset(offset), len, stride) };
            let first = self.number + number as usize;
            pairs.push(F::renumber(line.fold::<F>(), first, step as usize));
        }
        pairs.finish()
    }
}
