//! The index arithmetic of every shape operation, compiled once for all shapes.

use crate::shape::{self, MAX_RANK};
use std::ops::Range;

/// Where the cells of a tensor of any rank lie, counted in cells from some address.
///
/// Unsafe code relies on each method leaving a subset of the cells, and on none but
/// [`windows`](Self::windows) repeating a cell that was not repeated before.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    rank: usize,
    sizes: [usize; MAX_RANK],
    strides: [isize; MAX_RANK],
    offset: isize,
}

// Offsets and strides wrap. They can overflow only where they are never followed: in an empty
// tensor, and along an axis of length 1.
impl Geometry {
    /// The sizes must be ones that `shape::checked_count` accepts.
    #[inline(always)]
    pub(crate) fn new(sizes: &[usize], strides: &[isize]) -> Self {
        let rank = sizes.len();
        let mut geometry = Self {
            rank,
            sizes: [0; MAX_RANK],
            strides: [0; MAX_RANK],
            offset: 0,
        };
        geometry.sizes[..rank].copy_from_slice(sizes);
        geometry.strides[..rank].copy_from_slice(strides);
        geometry
    }

    #[inline]
    pub(crate) fn sizes(&self) -> &[usize] {
        &self.sizes[..self.rank]
    }

    #[inline]
    pub(crate) fn strides(&self) -> &[isize] {
        &self.strides[..self.rank]
    }

    /// Where the cell whose indices are all zero lies.
    #[inline(always)]
    pub(crate) fn offset(&self) -> isize {
        self.offset
    }

    /// The sizes, followed by anything. It is quicker to copy than a slice.
    #[inline(always)]
    pub(super) fn padded_sizes(&self) -> [usize; MAX_RANK] {
        self.sizes
    }

    /// Row-major order with no gaps.
    #[inline]
    pub(crate) fn dense(sizes: &[usize]) -> Self {
        let mut geometry = Self {
            rank: sizes.len(),
            ..Self::new(&[], &[])
        };
        for (axis, to) in geometry.sizes.iter_mut().enumerate() {
            *to = sizes.get(axis).map_or(0, |&size| size);
        }
        shape::dense_strides(sizes, &mut geometry.strides);
        geometry
    }

    /// [`dense`](Self::dense) for the lengths of a shape type. A run-time one counts as zero.
    pub(crate) const fn of_static(lengths: &[Option<usize>]) -> Self {
        let (rank, mut sizes, mut strides) = (lengths.len(), [0; MAX_RANK], [0; MAX_RANK]);
        let (mut axis, mut span) = (rank, 1isize);
        while axis > 0 {
            axis -= 1;
            if let Some(size) = lengths[axis] {
                sizes[axis] = size;
            }
            (strides[axis], span) = (span, span.wrapping_mul(sizes[axis] as isize));
        }
        Self {
            rank,
            sizes,
            strides,
            offset: 0,
        }
    }

    /// The number of cells, if they lie in row-major order with no gaps.
    #[inline]
    pub(crate) fn dense_len(&self) -> Option<usize> {
        shape::is_dense(self.sizes(), self.strides()).then(|| shape::count(self.sizes()))
    }

    /// The stride along the axis that has `later` axes after it, once that axis is stretched to
    /// `len`. There is none unless its length is 1 or `len`.
    #[inline(always)]
    pub(super) fn stretched_stride(&self, later: usize, len: usize) -> Option<isize> {
        match self.rank.checked_sub(later + 1) {
            Some(axis) if self.sizes[axis] == len => Some(self.strides[axis]),
            Some(axis) if self.sizes[axis] != 1 => None,
            _ => Some(0),
        }
    }

    /// Adds an axis of length 1.
    #[inline]
    pub(crate) fn unsqueeze(&mut self, axis: usize) {
        self.insert(axis, 1, 0);
    }

    #[inline]
    fn skip(&mut self, axis: usize, cells: usize) {
        self.offset = self
            .offset
            .wrapping_add(self.strides[axis].wrapping_mul(cells as isize));
    }

    #[inline]
    #[track_caller]
    pub(crate) fn narrow(&mut self, axis: usize, range: Range<usize>) {
        if range.start > range.end || range.end > self.sizes()[axis] {
            out_of_bounds(format_args!("range {range:?}"), axis, self.sizes());
        }
        self.skip(axis, range.start);
        self.sizes[axis] = range.len();
    }

    #[inline]
    #[track_caller]
    pub(crate) fn pick(&mut self, axis: usize, index: usize) {
        if index >= self.sizes()[axis] {
            out_of_bounds(format_args!("index {index}"), axis, self.sizes());
        }
        self.skip(axis, index);
        for axis in axis + 1..self.rank {
            (self.sizes[axis - 1], self.strides[axis - 1]) = (self.sizes[axis], self.strides[axis]);
        }
        self.rank -= 1;
    }

    #[inline]
    fn insert(&mut self, at: usize, size: usize, stride: isize) {
        assert!(at <= self.rank);
        for axis in (at..self.rank).rev() {
            (self.sizes[axis + 1], self.strides[axis + 1]) = (self.sizes[axis], self.strides[axis]);
        }
        (self.sizes[at], self.strides[at]) = (size, stride);
        self.rank += 1;
    }

    #[inline]
    #[track_caller]
    pub(crate) fn split(&mut self, axis: usize, parts: &[usize]) {
        let (size, mut stride) = (self.sizes()[axis], self.strides[axis]);
        if shape::checked_count(parts) != Some(size) {
            cannot_split(axis, self.sizes(), parts);
        }
        // One cell of the axis stands in while it is removed, even if it has none.
        self.sizes[axis] = 1;
        self.pick(axis, 0);
        for &part in parts.iter().rev() {
            self.insert(axis, part, stride);
            stride = stride.wrapping_mul(part as isize);
        }
    }

    #[inline]
    pub(crate) fn permute(&mut self, order: &[usize]) {
        let (sizes, strides, mut seen) = (self.sizes, self.strides, 0u32);
        for (axis, &from) in order.iter().enumerate() {
            (self.sizes[axis], self.strides[axis]) = (sizes[from], strides[from]);
            seen |= 1 << from;
        }
        assert!(
            order.len() == self.rank && seen == (1 << self.rank) - 1,
            "not a permutation"
        );
    }

    #[inline]
    pub(crate) fn flip(&mut self, axis: usize) {
        self.skip(axis, self.sizes()[axis].saturating_sub(1));
        self.strides[axis] = self.strides[axis].wrapping_neg();
    }

    #[inline]
    #[track_caller]
    pub(crate) fn step_by(&mut self, axis: usize, step: usize) {
        assert!(step > 0, "cannot step along an axis by 0");
        self.sizes[axis] = self.sizes()[axis].div_ceil(step);
        self.strides[axis] = self.strides[axis].wrapping_mul(step as isize);
    }

    /// Keeps the cells whose index is the same on two axes, and removes the `second`.
    #[inline]
    pub(crate) fn diagonal(&mut self, first: usize, second: usize) {
        assert!(first != second);
        self.sizes[first] = self.sizes()[first].min(self.sizes()[second]);
        self.strides[first] = self.strides[first].wrapping_add(self.strides[second]);
        self.sizes[second] = 1;
        self.pick(second, 0);
    }

    /// The same cells with each run of `groups[k]` neighbouring axes as one, if the strides allow it.
    pub(crate) fn merged(&self, groups: &[usize]) -> Option<Self> {
        assert_eq!(groups.iter().sum::<usize>(), self.rank);
        let (mut merged, mut start) = (Self { rank: 0, ..*self }, 0);
        for &count in groups {
            let (mut len, mut step) = (1usize, 1isize);
            for axis in (start..start + count)
                .rev()
                .filter(|&axis| self.sizes[axis] != 1)
            {
                if len == 1 {
                    step = self.strides[axis];
                } else if self.strides[axis] != step.wrapping_mul(len as isize) {
                    return None;
                }
                len = shape::checked_count(&[len, self.sizes[axis]])?;
            }
            merged.insert(merged.rank, len, step);
            start += count;
        }
        Some(merged)
    }

    /// The one method that repeats cells. The last cell of the last window is the last of the axis.
    #[inline]
    #[track_caller]
    pub(crate) fn windows(&mut self, axis: usize, len: usize) {
        self.sizes[axis] = (self.sizes()[axis] + 1).saturating_sub(len);
        self.insert(self.rank, len, self.strides[axis]);
        if shape::checked_count(self.sizes()).is_none() {
            too_large(self.sizes());
        }
    }

    /// The same cells, broadcast to `sizes`. It panics if they do not fit.
    #[cfg(feature = "grad")]
    pub(crate) fn stretched(&self, sizes: &[usize]) -> Self {
        let strides = &mut [0; MAX_RANK][..sizes.len()];
        if shape::checked_count(sizes).is_none()
            || !shape::stretch_strides(self.sizes(), self.strides(), sizes, strides)
        {
            cannot_stretch(self.sizes(), sizes);
        }
        Self {
            offset: self.offset,
            ..Self::new(sizes, strides)
        }
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(what: std::fmt::Arguments<'_>, axis: usize, sizes: &[usize]) -> ! {
    panic!("the {what} is out of bounds for axis {axis} of the shape {sizes:?}")
}

#[cold]
#[track_caller]
fn cannot_split(axis: usize, sizes: &[usize], parts: &[usize]) -> ! {
    panic!("cannot split axis {axis} of the shape {sizes:?} into {parts:?}")
}

#[cold]
#[track_caller]
pub(crate) fn cannot_stretch(from: &[usize], to: &[usize]) -> ! {
    panic!("cannot broadcast the shape {from:?} to {to:?}")
}

#[cold]
#[track_caller]
pub(crate) fn too_large(sizes: &[usize]) -> ! {
    panic!("a tensor of shape {sizes:?} is too large: its cells and bytes must each fit an isize")
}
