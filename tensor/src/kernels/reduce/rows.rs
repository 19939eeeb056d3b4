//! A matrix whose columns are folded side by side.
#![allow(unsafe_code)]

use super::Line;
use crate::scalar::Scalar;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

/// A readable matrix with at least one cell.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T> {
    first: *const T,
    sizes: [usize; 2],
    strides: [isize; 2],
    borrow: PhantomData<&'a T>,
}

// SAFETY: the matrix is only read, like a shared slice.
unsafe impl<T: Sync> Send for Rows<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Rows<'_, T> {}

impl<T: Scalar> Rows<'_, T> {
    /// # Safety
    /// Each cell must be readable for as long as the result lives, and there must be one.
    #[inline(always)]
    pub(super) unsafe fn new(first: *const T, sizes: [usize; 2], strides: [isize; 2]) -> Self {
        Self {
            first,
            sizes,
            strides,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn height(self) -> usize {
        self.sizes[0]
    }

    #[inline(always)]
    pub(super) fn width(self) -> usize {
        self.sizes[1]
    }

    #[inline(always)]
    fn part(mut self, axis: usize, start: usize, len: usize) -> Self {
        assert!(0 < len && len <= self.sizes[axis] && start <= self.sizes[axis] - len);
        self.first = self
            .first
            .wrapping_offset(start as isize * self.strides[axis]);
        self.sizes[axis] = len;
        self
    }

    /// `len` rows, from number `start` on.
    #[inline(always)]
    pub(super) fn rows(self, start: usize, len: usize) -> Self {
        self.part(0, start, len)
    }

    /// `len` columns, from number `start` on.
    #[inline(always)]
    pub(crate) fn columns(self, start: usize, len: usize) -> Self {
        self.part(1, start, len)
    }

    /// The same cells with `count` rows joined into each, as far as they go, if there are no gaps.
    pub(super) fn joined(self, count: usize) -> Option<Self> {
        let [height, width] = self.sizes;
        (height >= count && self.strides == [width as isize, 1]).then_some(Self {
            sizes: [height / count, width * count],
            strides: [(width * count) as isize, 1],
            ..self
        })
    }

    /// Calls `f` on parts whose rows are contiguous, each with the number of its first column.
    /// Scattered cells are gathered. There must be few rows.
    pub(super) fn in_contiguous_parts(self, f: &mut dyn FnMut(usize, Rows<'_, T>)) {
        const ROOM: usize = 2048;
        let ([height, width], [stride, gap]) = (self.sizes, self.strides);
        if gap == 1 {
            return f(0, self);
        }
        let mut room = [MaybeUninit::uninit(); ROOM];
        for start in (0..width).step_by(ROOM / height) {
            let part = self.columns(start, (ROOM / height).min(width - start));
            for (row, room) in (0..height as isize).zip(room.chunks_exact_mut(part.width())) {
                // SAFETY: this is a row of the part.
                unsafe { Line::new(part.first.offset(row * stride), part.width(), gap) }
                    .copy_to(room);
            }
            // SAFETY: the rows have just been written there.
            f(start, unsafe {
                Rows::new(room.as_ptr().cast(), part.sizes, [part.width() as isize, 1])
            });
        }
    }

    /// A row, which must be contiguous.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[T] {
        assert!(self.strides[1] == 1);
        // SAFETY: `rows` has checked the number, and the row's cells are readable and adjacent.
        unsafe { slice::from_raw_parts(self.rows(row, 1).first, self.width()) }
    }

    /// A cell of a matrix whose rows are contiguous.
    #[inline(always)]
    pub(crate) fn get(self, row: usize, column: usize) -> T {
        assert!(row < self.sizes[0] && column < self.sizes[1] && self.strides[1] == 1);
        // SAFETY: just checked.
        unsafe { self.get_unchecked(row, column) }
    }

    /// # Safety
    /// The cell must be in the matrix.
    #[inline(always)]
    unsafe fn get_unchecked(self, row: usize, column: usize) -> T {
        // SAFETY: the caller vouches for the indices, and for contiguous rows.
        unsafe {
            *self
                .first
                .offset(row as isize * self.strides[0] + column as isize * self.strides[1])
        }
    }

    /// Sets each of `partials` to `lift` of the top of its column, and `absorb`s the rest. The rows
    /// must be contiguous.
    #[inline(always)]
    pub(crate) fn fold<P: Copy>(
        self,
        partials: &mut [P],
        lift: impl Fn(T, usize) -> P,
        absorb: impl Fn(P, T, usize) -> P,
    ) {
        assert!(partials.len() == self.width() && self.strides[1] == 1);
        macro_rules! pass {
            ($($row:expr),*) => {
                for (column, partial) in partials.iter_mut().enumerate() {
                    let mut result = *partial;
                    // SAFETY: each pass stays below the height, and each partial has a column.
                    $(result = absorb(result, unsafe { self.get_unchecked($row, column) }, $row);)*
                    *partial = result;
                }
            };
        }
        for (column, partial) in partials.iter_mut().enumerate() {
            // SAFETY: there is a row, and each partial has a column.
            *partial = lift(unsafe { self.get_unchecked(0, column) }, 0);
        }
        let mut row = 1;
        // Several rows at once save loads and stores of the partials.
        while row + 4 <= self.height() {
            pass!(row, row + 1, row + 2, row + 3);
            row += 4;
        }
        for row in row..self.height() {
            pass!(row);
        }
    }
}
