//! What kernels take: a borrowed tensor, with its rank and its layout known only at run time.
#![allow(unsafe_code)]

use super::copy::copy_cells;
use super::dispatch::{self, Loop};
use super::geometry::Geometry;
use super::matrix::{Line, Matrix};
use super::walk::{Offsets, Walk};
use crate::element::{Element, Pointers, Tree};
use crate::scalar::Scalar;
use crate::shape;
use crate::storage::Mark;
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

/// Cells that can be read for `'a`. `Tensor::erased` makes one of any tensor.
///
/// As with a shared slice, each cell is aligned and initialised, and nothing writes it. Cells may
/// repeat. If there are none, the pointers and the strides are arbitrary.
#[derive(Clone, Copy)]
pub(crate) struct DynView<'a, T: Element> {
    pointers: Pointers<T>,
    geometry: Geometry,
    /// What `geometry.dense_len()` gives. A tensor's type often knows it for free.
    dense_len: Option<usize>,
    /// That of the tensor, if an operation with a rule has asked for it. Kernels ignore it.
    mark: Mark,
    borrow: PhantomData<&'a ()>,
}

// SAFETY: the cells are scalars that are only read.
unsafe impl<T: Element> Send for DynView<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Element> Sync for DynView<'_, T> {}

impl<'a, T: Element> DynView<'a, T> {
    /// # Safety
    /// The cells of `geometry` from `pointers` must be as the type describes, and `dense_len` right.
    #[inline(always)]
    pub(crate) unsafe fn new(
        pointers: Pointers<T>,
        geometry: Geometry,
        dense_len: Option<usize>,
    ) -> Self {
        Self {
            pointers,
            geometry,
            dense_len,
            mark: Mark::NONE,
            borrow: PhantomData,
        }
    }

    /// # Safety
    /// These are the cells of a tensor that has this mark.
    #[inline(always)]
    pub(crate) unsafe fn with_mark(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    #[inline(always)]
    pub(crate) fn mark(&self) -> Mark {
        self.mark
    }

    #[cfg(feature = "grad")]
    pub(crate) fn is_marked(&self) -> bool {
        self.mark.is_some()
    }

    /// Where each column has the cell whose indices are all zero.
    #[inline(always)]
    pub(crate) fn first(&self) -> Pointers<T> {
        T::Leaves::offset(self.pointers, self.geometry.offset())
    }

    #[inline(always)]
    pub(super) fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    #[inline(always)]
    pub(crate) fn sizes(&self) -> &[usize] {
        self.geometry.sizes()
    }

    #[inline(always)]
    pub(crate) fn strides(&self) -> &[isize] {
        self.geometry.strides()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        shape::count(self.sizes())
    }

    /// The number of cells, if they lie in row-major order with no gaps.
    #[inline(always)]
    pub(super) fn dense_len(&self) -> Option<usize> {
        self.dense_len
    }

    /// Makes axis `k` what axis `order[k]` was.
    pub(crate) fn permute(mut self, order: &[usize]) -> Self {
        self.geometry.permute(order);
        self.dense_len = self.geometry.dense_len();
        self
    }

    /// See [`Geometry::diagonal`].
    pub(crate) fn diagonal(mut self, first: usize, second: usize) -> Self {
        self.geometry.diagonal(first, second);
        self.dense_len = self.geometry.dense_len();
        self
    }

    /// The view broadcast to `sizes`. It panics if they do not fit.
    #[cfg(feature = "grad")]
    pub(crate) fn stretched(self, sizes: &[usize]) -> Self {
        let geometry = self.geometry.stretched(sizes);
        Self {
            geometry,
            dense_len: geometry.dense_len(),
            ..self
        }
    }

    /// See [`Geometry::merged`].
    pub(crate) fn merged(self, groups: &[usize]) -> Option<Self> {
        let geometry = self.geometry.merged(groups)?;
        Some(Self { geometry, ..self })
    }

    /// The cells of a dense view under other lengths. It panics unless their number is the same.
    pub(crate) fn reshaped(self, sizes: &[usize]) -> Self {
        assert!(self.dense_len.is_some() && self.dense_len == shape::checked_count(sizes));
        Self {
            pointers: self.first(),
            geometry: Geometry::dense(sizes),
            ..self
        }
    }

    /// Adds an axis of length 1.
    #[inline]
    pub(crate) fn unsqueeze(mut self, axis: usize) -> Self {
        self.geometry.unsqueeze(axis);
        self
    }

    #[inline(always)]
    pub(super) fn walk(&self) -> Walk<1> {
        Walk::new(self.sizes(), [self.strides()])
    }

    /// The walk over all axes but `axis`, and the length and the stride of that one.
    #[inline(always)]
    pub(super) fn walk_around(&self, axis: usize) -> (Walk<1>, usize, isize) {
        let mut sizes = self.geometry.padded_sizes();
        let sizes = &mut sizes[..self.sizes().len()];
        let len = std::mem::replace(&mut sizes[axis], 1);
        (
            Walk::new(sizes, [self.strides()]),
            len,
            self.strides()[axis],
        )
    }

    /// The values, in row-major order.
    #[inline(always)]
    pub(crate) fn values(&self) -> Iter<'a, T> {
        let mut walk = self.walk();
        let (row_len, [step]) = walk.pop();
        Iter {
            pointers: self.first(),
            rows: walk.offsets(),
            row_len,
            step,
            at: 0,
            left: 0,
            borrow: PhantomData,
        }
    }
}

impl<'a, T: Scalar> DynView<'a, T> {
    /// `values` in row-major order. It panics unless their number is right.
    pub(super) fn from_slice(values: &'a [T], sizes: &[usize]) -> Self {
        assert_eq!(shape::checked_count(sizes), Some(values.len()));
        // SAFETY: the cells are the values of the slice.
        unsafe {
            Self::new(
                values.as_ptr().cast_mut(),
                Geometry::dense(sizes),
                Some(values.len()),
            )
        }
    }

    /// The cells that `strides` reach from `values[first]`, which must all be among `values`.
    #[cfg(test)]
    pub(super) fn strided(
        values: &'a [T],
        first: usize,
        sizes: &[usize],
        strides: &[isize],
    ) -> Self {
        super::testing::check_layout(values.len(), first, sizes, strides);
        let geometry = Geometry::new(sizes, strides);
        // SAFETY: `check_layout` has found each cell in the slice.
        unsafe {
            Self::new(
                values.as_ptr().wrapping_add(first).cast_mut(),
                geometry,
                geometry.dense_len(),
            )
        }
    }

    /// The only axis. It panics if there are more, or none.
    #[inline(always)]
    pub(crate) fn line(&self) -> Line<'a, T> {
        let (&[len], &[stride]) = (self.sizes(), self.strides()) else {
            panic!("a line has one axis")
        };
        // SAFETY: these are the view's own cells.
        unsafe { Line::new(self.first(), len, stride) }
    }

    /// The only two axes, or the only one as a row. It panics if there are more or fewer.
    #[inline(always)]
    pub(super) fn matrix(&self) -> Matrix<'a, T> {
        let (sizes, strides) = match (self.sizes(), self.strides()) {
            (&[width], &[along]) => ([1, width], [0, along]),
            (&[height, width], &[down, along]) => ([height, width], [down, along]),
            _ => panic!("a matrix has two axes"),
        };
        // SAFETY: these are the view's own cells.
        unsafe { Matrix::new(self.first(), sizes, strides) }
    }

    /// The cells, if they are dense.
    pub(crate) fn as_slice(&self) -> Option<&'a [T]> {
        let len = self.dense_len?;
        // SAFETY: so many cells lie in a row from the first.
        unsafe { Line::new(self.first(), len, 1) }.as_slice()
    }

    /// Each matrix of the last two axes, in the row-major order of `batch`. It panics unless the other
    /// axes stretch to that.
    pub(super) fn matrices(
        &self,
        batch: &[usize],
    ) -> impl Iterator<Item = Matrix<'a, T>> + use<'a, T> {
        let (outer, sizes) = self
            .sizes()
            .split_last_chunk()
            .expect("a matrix has two axes");
        let (steps, strides) = self
            .strides()
            .split_last_chunk()
            .expect("a matrix has two axes");
        let (first, sizes, strides, mut stretched) =
            (self.first(), *sizes, *strides, [0; shape::MAX_RANK]);
        let stretched = &mut stretched[..batch.len()];
        assert!(
            shape::checked_count(batch).is_some()
                && shape::stretch_strides(outer, steps, batch, stretched)
        );
        // SAFETY: `start` is a position on the leading axes, and the matrix has each one on the others.
        let matrix = move |[start]: [isize; 1]| unsafe {
            Matrix::new(first.wrapping_offset(start), sizes, strides)
        };
        Walk::new(batch, [stretched]).offsets().map(matrix)
    }

    /// Each lane along `axis`, in the row-major order of the other axes.
    pub(crate) fn lanes(
        &self,
        axis: usize,
    ) -> impl ExactSizeIterator<Item = Line<'a, T>> + use<'a, T> {
        let (first, (others, len, stride)) = (self.first(), self.walk_around(axis));
        // SAFETY: `start` is a position on the other axes, and the line has each one on `axis`.
        let lane = move |[start]: [isize; 1]| unsafe {
            Line::new(first.wrapping_offset(start), len, stride)
        };
        others.offsets().map(lane)
    }

    /// Has `f` fill each lane along `axis` of the dense `output`, from the same lane of this view.
    /// The other axes must agree.
    pub(crate) fn map_lanes<U: Scalar>(
        &self,
        axis: usize,
        output: &mut [U],
        f: &mut dyn FnMut(&[T], &mut [U]),
    ) {
        if output.is_empty() {
            return;
        }
        let (lanes, step) = (self.lanes(axis), shape::count(&self.sizes()[axis + 1..]));
        let len = output.len() / lanes.len();
        let (mut gathered, mut results) =
            (Vec::new(), vec![U::ZERO; if step > 1 { len } else { 0 }]);
        for (number, lane) in lanes.enumerate() {
            let values = lane.as_slice().unwrap_or_else(|| {
                gathered.reserve(lane.len());
                lane.copy_to(gathered.spare_capacity_mut())
            });
            let output = &mut output[number / step * step * len + number % step..];
            if step == 1 {
                f(values, &mut output[..len]);
            } else {
                f(values, &mut results);
                output
                    .iter_mut()
                    .step_by(step)
                    .zip(&results)
                    .for_each(|(cell, &x)| *cell = x);
            }
        }
    }
}

/// The values of a tensor, in row-major order. [`Tensor::iter`](crate::Tensor::iter) makes it.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Iter<'a, T: Element> {
    pointers: Pointers<T>,
    /// The starts of the rows after the current one.
    rows: Offsets<1>,
    row_len: usize,
    step: isize,
    /// The next of the `left` cells that remain in the current row.
    at: isize,
    left: usize,
    borrow: PhantomData<&'a ()>,
}

// SAFETY: it is a `DynView` and a position.
unsafe impl<T: Element> Send for Iter<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Element> Sync for Iter<'_, T> {}

impl<T: Element> Iterator for Iter<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        while self.left == 0 {
            [self.at] = self.rows.next()?;
            self.left = self.row_len;
        }
        // SAFETY: the walk visits the view's cells.
        let leaves = unsafe { T::Leaves::read(self.pointers, self.at) };
        self.at = self.at.wrapping_add(self.step);
        self.left -= 1;
        Some(T::from_leaves(leaves))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.left + self.rows.len() * self.row_len;
        (len, Some(len))
    }

    #[inline]
    fn fold<A, F: FnMut(A, T) -> A>(mut self, mut total: A, mut f: F) -> A {
        loop {
            for cell in 0..self.left as isize {
                // SAFETY: the walk visits the view's cells.
                let leaves = unsafe { T::Leaves::read(self.pointers, self.at + cell * self.step) };
                total = f(total, T::from_leaves(leaves));
            }
            let Some([at]) = self.rows.next() else {
                return total;
            };
            (self.at, self.left) = (at, self.row_len);
        }
    }
}

impl<T: Element> ExactSizeIterator for Iter<'_, T> {}

impl<T: Element> FusedIterator for Iter<'_, T> {}

impl<T: Element> fmt::Debug for Iter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

/// Cells that can be written for `'a`. `Tensor::erased_mut` makes one of any writable tensor.
///
/// As with a mutable slice, each cell is aligned and initialised, no cell repeats, and nothing else
/// reaches one.
pub(crate) struct DynViewMut<'a, T: Element>(DynView<'a, T>);

impl<'a, T: Element> DynViewMut<'a, T> {
    /// # Safety
    /// The cells of `view` must be as this type describes, so no copy of `view` may be used again.
    #[inline(always)]
    pub(crate) unsafe fn new(view: DynView<'a, T>) -> Self {
        Self(view)
    }

    #[inline(always)]
    pub(super) fn view(&self) -> &DynView<'_, T> {
        &self.0
    }

    /// See [`DynView::reshaped`].
    #[cfg(feature = "grad")]
    pub(crate) fn reshaped(self, sizes: &[usize]) -> Self {
        Self(self.0.reshaped(sizes))
    }

    /// Overwrites the cells with those of `source`, which must have the same sizes.
    #[inline(always)]
    pub(crate) fn assign(self, source: &DynView<'_, T>) {
        assert!(self.0.sizes().iter().eq(source.sizes()));
        let walk = Walk::new(source.sizes(), [self.0.strides(), source.strides()]);
        // SAFETY: the walk visits the cells of both views, and nothing else reaches those of this one.
        unsafe { copy_cells::<T::Leaves>(&walk, self.0.first(), source.first()) }
    }

    /// Lets `f` change each value, in row-major order.
    #[inline(always)]
    pub(crate) fn for_each(self, f: impl FnMut(&mut T)) {
        let mut walk = self.0.walk();
        let (len, [step]) = walk.pop();
        dispatch::for_each_mut(UpdateRows::<T, _> {
            pointers: self.0.first(),
            rows: walk.offsets(),
            len,
            step,
            f,
        });
    }
}

impl<'a, T: Scalar> DynViewMut<'a, T> {
    /// [`DynView::strided`], for strides that repeat no cell.
    #[cfg(test)]
    pub(super) fn strided(
        values: &'a mut [T],
        first: usize,
        sizes: &[usize],
        strides: &[isize],
    ) -> Self {
        assert!(super::testing::check_layout(
            values.len(),
            first,
            sizes,
            strides
        ));
        let (geometry, first) = (
            Geometry::new(sizes, strides),
            values.as_mut_ptr().wrapping_add(first),
        );
        // SAFETY: `check_layout` has found each cell in the slice, and none twice.
        Self(unsafe { DynView::new(first, geometry, geometry.dense_len()) })
    }
}

/// The rows of the view that [`DynViewMut::for_each`] consumed. Each has `len` cells, `step` apart.
struct UpdateRows<T: Element, F> {
    pointers: Pointers<T>,
    rows: Offsets<1>,
    len: usize,
    step: isize,
    f: F,
}

impl<T: Element, F: FnMut(&mut T)> Loop for UpdateRows<T, F> {
    #[inline(always)]
    fn run<Level>(self) {
        let (len, mut f) = (self.len, self.f);
        for [row] in self.rows {
            let row = T::Leaves::offset(self.pointers, row);
            // SAFETY: these are a row of the view's cells, which nothing else reaches.
            unsafe {
                match self.step {
                    1 => T::Leaves::lend(
                        row,
                        len,
                        #[inline(always)]
                        |row| update(row, len, 1, &mut f),
                    ),
                    step => update(row, len, step, &mut f),
                }
            }
        }
    }
}

/// # Safety
///
/// The `len` cells that lie `step` apart are initialised, and nothing else reaches them.
#[inline(always)]
unsafe fn update<T: Element>(
    row: Pointers<T>,
    len: usize,
    step: isize,
    f: &mut impl FnMut(&mut T),
) {
    for cell in 0..len as isize {
        // SAFETY: `cell` is below `len`, so this is one of the cells that only we reach.
        unsafe {
            let mut value = T::from_leaves(T::Leaves::read(row, cell * step));
            f(&mut value);
            value.into_leaves().write(row, cell * step);
        }
    }
}

/// Pointers that the threads of one operation share.
#[derive(Clone, Copy)]
pub(super) struct ThreadSafe<P>(P);

// SAFETY: whoever called `new` keeps the threads from racing through the pointers.
unsafe impl<P> Sync for ThreadSafe<P> {}

impl<P: Copy> ThreadSafe<P> {
    /// # Safety
    /// No thread may write through `pointers` what another reads or writes.
    #[inline(always)]
    pub(super) unsafe fn new(pointers: P) -> Self {
        Self(pointers)
    }

    #[inline(always)]
    pub(super) fn get(&self) -> P {
        self.0
    }
}
