//! A matrix whose columns are folded side by side.
#![allow(unsafe_code)]

use crate::scalar::Scalar;
use std::marker::PhantomData;

/// A readable matrix with at least one row.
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
    /// Each cell must be readable for as long as the result lives, and there must be a row.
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

    /// `self`, if it has these strides, which the compiler then knows as constants. `None` is any.
    #[inline(always)]
    pub(super) fn known(self, height: Option<usize>, strides: [Option<isize>; 2]) -> Option<Self> {
        let sizes = [height.unwrap_or(self.sizes[0]), self.sizes[1]];
        let strides = [
            strides[0].unwrap_or(self.strides[0]),
            strides[1].unwrap_or(self.strides[1]),
        ];
        let same = sizes[0] == self.sizes[0]
            && strides[0] == self.strides[0]
            && strides[1] == self.strides[1];
        same.then_some(Self {
            sizes,
            strides,
            ..self
        })
    }

    #[inline(always)]
    pub(crate) fn get(self, row: usize, column: usize) -> T {
        assert!(row < self.sizes[0] && column < self.sizes[1]);
        // SAFETY: just checked.
        unsafe { self.get_unchecked(row, column) }
    }

    #[inline(always)]
    unsafe fn get_unchecked(self, row: usize, column: usize) -> T {
        // SAFETY: the caller vouches for the indices.
        unsafe {
            *self
                .first
                .offset(row as isize * self.strides[0] + column as isize * self.strides[1])
        }
    }

    /// Sets each of `partials` to `lift` of the top of its column, and `absorb`s the rest.
    #[inline(always)]
    pub(crate) fn fold<P: Copy>(
        self,
        partials: &mut [P],
        lift: impl Fn(T, usize) -> P,
        absorb: impl Fn(P, T, usize) -> P,
    ) {
        assert_eq!(partials.len(), self.sizes[1]);
        // Several rows at once save loads and stores of the partials.
        macro_rules! pass {
            ($rows:expr, |$partial:ident, $column:ident| $start:expr) => {
                for ($column, $partial) in partials.iter_mut().enumerate() {
                    // SAFETY: each pass stays below the height, and there is a column for each partial.
                    unsafe {
                        let mut result = $start;
                        for row in $rows {
                            result = absorb(result, self.get_unchecked(row, $column), row);
                        }
                        *$partial = result;
                    }
                }
            };
        }
        macro_rules! first_pass {
            ($count:literal) => {{
                pass!(1..$count, |partial, column| lift(
                    self.get_unchecked(0, column),
                    0
                ));
                $count
            }};
        }
        let mut row = match self.height() % 4 {
            1 => first_pass!(1),
            2 => first_pass!(2),
            3 => first_pass!(3),
            _ => first_pass!(4),
        };
        while row < self.height() {
            pass!([row, row + 1, row + 2, row + 3], |partial, column| *partial);
            row += 4;
        }
    }
}
