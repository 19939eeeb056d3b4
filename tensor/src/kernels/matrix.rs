//! Views of one axis and of two, and batches of those of two. They are small enough to pass in
//! registers, and each way to cut one is checked.
#![allow(unsafe_code)]

use super::dispatch::{self, Loop};
use super::geometry::Geometry;
use super::view::DynView;
use super::walk::{Offsets, Walk};
use crate::scalar::Scalar;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

/// `first`, moved by `steps` strides. It wraps, since an axis of length 0 or 1 may have any stride.
#[inline(always)]
fn moved<T>(first: *const T, steps: usize, stride: isize) -> *const T {
    first.wrapping_offset(stride.wrapping_mul(steps as isize))
}

/// Like a shared slice, but with a stride.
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
    pub(super) unsafe fn new(first: *const T, len: usize, stride: isize) -> Self {
        Self {
            first,
            len,
            stride,
            borrow: PhantomData,
        }
    }

    pub(crate) fn erased(self) -> DynView<'a, T> {
        let geometry = Geometry::new(&[self.len], &[self.stride]);
        // SAFETY: these are the line's own cells.
        unsafe { DynView::new(self.first.cast_mut(), geometry, geometry.dense_len()) }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> T {
        assert!(index < self.len);
        // SAFETY: the index is below the line's length.
        unsafe { *moved(self.first, index, self.stride) }
    }

    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = T> {
        (0..self.len).map(move |index| self.get(index))
    }

    /// At most `len` values, from number `start` on.
    #[inline(always)]
    pub(super) fn part(self, start: usize, len: usize) -> Self {
        Self {
            first: moved(self.first, start, self.stride),
            len: len.min(self.len.saturating_sub(start)),
            ..self
        }
    }

    /// The values, if there are some and they are adjacent.
    #[inline(always)]
    pub(super) fn as_slice(self) -> Option<&'a [T]> {
        // SAFETY: the values are readable and adjacent, and there are some.
        (self.stride == 1 && self.len > 0)
            .then(|| unsafe { slice::from_raw_parts(self.first, self.len) })
    }

    /// The values, copied to `buffer` unless they are adjacent. They must fit.
    #[inline(always)]
    pub(super) fn gather<'b>(self, buffer: &'b mut [MaybeUninit<T>]) -> &'b [T]
    where
        'a: 'b,
    {
        self.as_slice().unwrap_or_else(|| self.copy_to(buffer))
    }

    /// Copies the values to the start of `buffer`.
    pub(super) fn copy_to(self, buffer: &mut [MaybeUninit<T>]) -> &mut [T] {
        let buffer = &mut buffer[..self.len];
        dispatch::gather(Gather(self, buffer));
        // SAFETY: `Gather` has written each value.
        unsafe { slice::from_raw_parts_mut(buffer.as_mut_ptr().cast(), buffer.len()) }
    }
}

/// A line, and a buffer of its length.
struct Gather<'a, T>(Line<'a, T>, &'a mut [MaybeUninit<T>]);

impl<T: Scalar> Loop for Gather<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let Self(line, buffer) = self;
        macro_rules! copy {
            ($stride:expr) => {
                for (i, cell) in buffer.iter_mut().enumerate() {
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

/// Rows and columns of values that can be read for `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a, T> {
    first: *const T,
    sizes: [usize; 2],
    strides: [isize; 2],
    borrow: PhantomData<&'a T>,
}

// SAFETY: a matrix only reads, like a shared slice.
unsafe impl<T: Sync> Send for Matrix<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Matrix<'_, T> {}

impl<'a, T: Scalar> Matrix<'a, T> {
    /// # Safety
    /// Each cell must be readable for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(first: *const T, sizes: [usize; 2], strides: [isize; 2]) -> Self {
        Self {
            first,
            sizes,
            strides,
            borrow: PhantomData,
        }
    }

    /// `values` in row-major order. It panics unless their number is right.
    #[inline(always)]
    pub(super) fn from_slice(values: &'a [T], sizes @ [height, width]: [usize; 2]) -> Self {
        assert!(height.checked_mul(width) == Some(values.len()));
        // SAFETY: the cells are the values of the slice.
        unsafe { Self::new(values.as_ptr(), sizes, [width as isize, 1]) }
    }

    pub(super) fn erased(self) -> DynView<'a, T> {
        let geometry = Geometry::new(&self.sizes, &self.strides);
        // SAFETY: these are the matrix's own cells.
        unsafe { DynView::new(self.first.cast_mut(), geometry, geometry.dense_len()) }
    }

    /// The same cells for faer. It panics if there are none.
    #[cfg(feature = "linalg")]
    pub(super) fn to_faer(self) -> faer::MatRef<'a, T> {
        let (sizes @ [height, width], strides) = ([self.height(), self.width()], self.strides());
        assert!(height > 0 && width > 0);
        // The stride of an axis of length 1 may be anything, and faer could step by it.
        let [down, along] = [0, 1].map(|axis| if sizes[axis] == 1 { 1 } else { strides[axis] });
        // SAFETY: there are cells, so the first is aligned and not null. All lie in one allocation, and
        // can be read for `'a`.
        unsafe { faer::MatRef::from_raw_parts(self.first(), height, width, down, along) }
    }

    #[inline(always)]
    pub(super) fn first(self) -> *const T {
        self.first
    }

    #[inline(always)]
    pub(super) fn height(self) -> usize {
        self.sizes[0]
    }

    #[inline(always)]
    pub(super) fn width(self) -> usize {
        self.sizes[1]
    }

    /// How far apart the rows lie, and the columns.
    #[inline(always)]
    pub(super) fn strides(self) -> [isize; 2] {
        self.strides
    }

    #[inline(always)]
    pub(super) fn transposed(mut self) -> Self {
        self.sizes.swap(0, 1);
        self.strides.swap(0, 1);
        self
    }

    #[inline(always)]
    fn part(mut self, axis: usize, start: usize, len: usize) -> Self {
        assert!(len <= self.sizes[axis] && start <= self.sizes[axis] - len);
        self.first = moved(self.first, start, self.strides[axis]);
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
    pub(super) fn columns(self, start: usize, len: usize) -> Self {
        self.part(1, start, len)
    }

    #[inline(always)]
    pub(super) fn row(self, row: usize) -> Line<'a, T> {
        // SAFETY: `rows` has checked that the matrix has this row.
        unsafe { Line::new(self.rows(row, 1).first, self.width(), self.strides[1]) }
    }

    #[inline(always)]
    pub(super) fn column(self, column: usize) -> Line<'a, T> {
        self.transposed().row(column)
    }

    /// A row. It panics unless that is contiguous and has a cell.
    #[inline(always)]
    pub(super) fn row_slice(self, row: usize) -> &'a [T] {
        self.row(row).as_slice().expect("the rows are contiguous")
    }

    /// The same cells with `count` rows joined into each, as far as they go, if there are no gaps.
    pub(super) fn joined(self, count: usize) -> Option<Self> {
        let [height, width] = self.sizes;
        (height >= count && self.strides == [width as isize, 1]).then(|| Self {
            sizes: [height / count, width * count],
            strides: [(width * count) as isize, 1],
            ..self
        })
    }
}

/// Readable matrices of one shape, which lie `step` apart from the first.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a, T> {
    matrix: Matrix<'a, T>,
    len: usize,
    step: isize,
}

impl<'a, T: Scalar> Batch<'a, T> {
    /// The rows and the columns of each matrix.
    #[inline(always)]
    pub(super) fn sizes(self) -> [usize; 2] {
        self.matrix.sizes
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Matrix<'a, T> {
        assert!(index < self.len);
        Matrix {
            first: moved(self.matrix.first, index, self.step),
            ..self.matrix
        }
    }

    /// `len` matrices, from number `start` on.
    pub(super) fn part(self, start: usize, len: usize) -> Self {
        let matrix = self.get(start);
        assert!(len <= self.len - start);
        Self {
            matrix,
            len,
            ..self
        }
    }

    /// Whether each matrix lies in row-major order with no gaps.
    #[inline(always)]
    pub(super) fn is_dense(self) -> bool {
        self.matrix.strides == [self.matrix.width() as isize, 1]
    }

    /// The function from an index to that matrix's cells. It panics unless they are dense and so many.
    #[inline(always)]
    pub(super) fn dense<const CELLS: usize>(self) -> impl Fn(usize) -> &'a [T; CELLS] {
        let [height, width] = self.sizes();
        assert!(self.is_dense() && CELLS > 0 && height.checked_mul(width) == Some(CELLS));
        #[inline(always)]
        // SAFETY: each matrix is `CELLS` adjacent values, and `get` checks the index.
        move |index| unsafe { &*self.get(index).first.cast() }
    }
}

/// The operands of a matrix product, as pairs of batches in the order of the result.
pub(super) struct Batches<'a, T> {
    first: [Batch<'a, T>; 2],
    offsets: Offsets<2>,
}

impl<'a, T: Scalar> Batches<'a, T> {
    /// Neither view may be empty, and their leading axes must broadcast.
    pub(super) fn of_product(a: &DynView<'a, T>, b: &DynView<'a, T>) -> Self {
        let (a_rank, b_rank) = (a.sizes().len(), b.sizes().len());
        assert!(a.len() > 0 && b.len() > 0);
        // The rows of `a` count as one more leading axis, along which `b` stays where it is.
        let (a_inner, b_inner) = (a_rank - 1, b_rank.saturating_sub(2));
        let axis = |view: &DynView<'_, T>, axis: Option<usize>| match axis {
            Some(axis) if view.sizes()[axis] != 1 => (view.sizes()[axis], view.strides()[axis]),
            _ => (1, 0),
        };
        let mut leading = Walk::new(&[], [&[], &[]]);
        for later in (0..a_inner.max(b_inner + 1)).rev() {
            let (a_len, a_step) = axis(a, a_inner.checked_sub(later + 1));
            let (b_len, b_step) = axis(b, b_inner.checked_sub(later).filter(|_| later > 0));
            assert!(a_len == b_len || a_len == 1 || b_len == 1);
            leading.push((a_len.max(b_len), [a_step, b_step]));
        }
        // The walk has merged every batch that shares one `b` into the rows, if strides allow.
        let (rows, [row_stride, _]) = match leading.axes().last() {
            Some((_, [_, 0])) => leading.pop(),
            _ => (1, [0, 0]),
        };
        let (len, [a_step, b_step]) = leading.pop();
        let (columns, column_stride) = match b_rank {
            1 => (1, 1),
            _ => (b.sizes()[b_inner + 1], b.strides()[b_inner + 1]),
        };
        // SAFETY: the matrices and the walk have each view's own axes, and repeat it along the rest.
        let (a, b) = unsafe {
            (
                Matrix::new(
                    a.first(),
                    [rows, a.sizes()[a_inner]],
                    [row_stride, a.strides()[a_inner]],
                ),
                Matrix::new(
                    b.first(),
                    [b.sizes()[b_inner], columns],
                    [b.strides()[b_inner], column_stride],
                ),
            )
        };
        let first = [(a, a_step), (b, b_step)].map(|(matrix, step)| Batch { matrix, len, step });
        Self {
            first,
            offsets: leading.offsets(),
        }
    }
}

impl<'a, T: Scalar> Iterator for Batches<'a, T> {
    type Item = [Batch<'a, T>; 2];

    fn next(&mut self) -> Option<Self::Item> {
        let mut pair = self.first;
        for (batch, offset) in pair.iter_mut().zip(self.offsets.next()?) {
            batch.matrix.first = batch.matrix.first.wrapping_offset(offset);
        }
        Some(pair)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.offsets.size_hint()
    }
}

impl<T: Scalar> ExactSizeIterator for Batches<'_, T> {}
