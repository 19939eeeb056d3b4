//! The memory that a factorisation works in. For a small matrix it is all on the stack.

use super::{Fault, Native};
use crate::kernels::folds::{LargestFinite, Sum};
use crate::kernels::matrix::Matrix;
use crate::kernels::reduce::{fold_all, may_have_overflowed};
use crate::kernels::uninit::copy_into;
use crate::scalar::{Real, cast, is_finite, join_exponent, split_exponent};
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::{MatMut, MatRef};
use std::mem::MaybeUninit;

/// A matrix in column-major order, which faer is fastest on.
pub(super) struct Work<T> {
    inline: [T; INLINE],
    heap: Vec<T>,
    sizes: [usize; 2],
}

const INLINE: usize = 144;
const CACHE_LINE: usize = 64;

impl<T: Copy + Default> Work<T> {
    pub(super) fn zeros(rows: usize, columns: usize) -> Self {
        let len = rows.saturating_mul(columns);
        let heap = vec![
            T::default();
            if len > INLINE {
                len.saturating_add(CACHE_LINE)
            } else {
                0
            }
        ];
        Self {
            inline: [T::default(); INLINE],
            heap,
            sizes: [rows, columns],
        }
    }

    fn range(&self) -> std::ops::Range<usize> {
        let start = if self.heap.is_empty() {
            0
        } else {
            self.heap.as_ptr().align_offset(CACHE_LINE) % CACHE_LINE
        };
        start..start + self.sizes[0] * self.sizes[1]
    }

    pub(super) fn cells(&self) -> &[T] {
        &(if self.heap.is_empty() {
            &self.inline[..]
        } else {
            &self.heap
        })[self.range()]
    }

    pub(super) fn cells_mut(&mut self) -> &mut [T] {
        let range = self.range();
        &mut (if self.heap.is_empty() {
            &mut self.inline[..]
        } else {
            &mut self.heap
        })[range]
    }
}

impl<T: Native> Work<T> {
    pub(super) fn copy_of(a: Matrix<'_, T>) -> Self {
        let mut work = Self::zeros(a.height(), a.width());
        copy_into(work.cells_mut(), &a.transposed().erased());
        work
    }

    /// [`copy_of`](Self::copy_of), unless a cell is not finite.
    pub(super) fn finite_copy_of(a: Matrix<'_, T>) -> Result<Self, Fault> {
        let work = Self::copy_of(a);
        if may_have_overflowed(work.cells()) {
            find_not_finite(a)?;
        }
        Ok(work)
    }

    pub(super) fn identity(rows: usize, columns: usize) -> Self {
        let mut work = Self::zeros(rows, columns);
        work.to_faer_mut().diagonal_mut().fill(T::ONE);
        work
    }

    pub(super) fn matrix(&self) -> Matrix<'_, T> {
        Matrix::from_slice(self.cells(), [self.sizes[1], self.sizes[0]]).transposed()
    }

    pub(super) fn to_faer(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice(self.cells(), self.sizes[0], self.sizes[1])
    }

    pub(super) fn to_faer_mut(&mut self) -> MatMut<'_, T> {
        let [rows, columns] = self.sizes;
        MatMut::from_column_major_slice_mut(self.cells_mut(), rows, columns)
    }

    /// Copies the cells in row-major order.
    pub(super) fn store(&self, output: &mut [T]) {
        copy_into(output, &self.matrix().erased());
    }
}

/// Gives `f` the scratch memory that faer has asked for.
pub(super) fn with_stack<R>(needs: StackReq, f: impl FnOnce(&mut MemStack) -> R) -> R {
    let (mut inline, mut heap) = ([MaybeUninit::uninit(); 16 << 10], None);
    let stack = match MemStack::new(&mut inline) {
        stack if stack.can_hold(needs) => stack,
        _ => MemStack::new(heap.insert(MemBuffer::new(needs))),
    };
    f(stack)
}

/// Fails on the first cell that is not finite.
pub(super) fn find_not_finite<T: Real>(a: Matrix<'_, T>) -> Result<(), Fault> {
    match a.erased().values().position(|x| !is_finite(x)) {
        Some(at) => Err(Fault::NotFinite {
            row: at / a.width(),
            column: at % a.width(),
        }),
        None => Ok(()),
    }
}

/// [`find_not_finite`], after a fast pass.
pub(super) fn check_finite<T: Real>(a: Matrix<'_, T>) -> Result<(), Fault> {
    match is_finite(fold_all::<T, Sum>(&a.erased())) {
        true => Ok(()),
        false => find_not_finite(a),
    }
}

/// A matrix whose greatest cell is so near 1 that faer's iterations neither overflow nor underflow.
/// Only one of another size is copied.
pub(super) struct Balanced<'a, T> {
    given: Matrix<'a, T>,
    scaled: Option<Work<T>>,
    exponent: i64,
}

/// `x` times 2 to the power of `exponent`.
pub(super) fn shifted<T: Real>(x: T, exponent: i64) -> T {
    let (fraction, own) = split_exponent(cast(x));
    cast(join_exponent(fraction, own + exponent))
}

impl<'a, T: Native> Balanced<'a, T> {
    pub(super) fn new(given: Matrix<'a, T>) -> Result<Self, Fault> {
        check_finite(given)?;
        let exponent = match cast(fold_all::<T, LargestFinite>(&given.erased())) {
            0.0 | 1e-3..1e6 => 0,
            largest => split_exponent(largest).1,
        };
        let scaled = (exponent != 0).then(|| {
            let mut work = Work::copy_of(given);
            work.cells_mut()
                .iter_mut()
                .for_each(|x| *x = shifted(*x, -exponent));
            work
        });
        Ok(Self {
            given,
            scaled,
            exponent,
        })
    }

    pub(super) fn matrix(&self) -> Matrix<'_, T> {
        self.scaled.as_ref().map_or(self.given, Work::matrix)
    }

    /// Turns results that grow with the matrix to the power of `degree` into those of the given one.
    pub(super) fn restore(&self, results: &mut [T], degree: i64) {
        if self.exponent != 0 {
            results
                .iter_mut()
                .for_each(|x| *x = shifted(*x, degree * self.exponent));
        }
    }
}
