//! Row-major order over several strided operands at once.

use super::geometry::{Geometry, cannot_stretch};
use crate::shape::MAX_RANK;

/// One axis of a walk: its length, and each operand's stride along it.
pub(crate) type Step<const N: usize> = (usize, [isize; N]);

/// Axes that `N` operands are walked along together.
///
/// Axes of length 1 are dropped, and neighbours that every operand crosses with one stride are
/// merged, so dense operands give a single axis whatever their rank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk<const N: usize> {
    rank: usize,
    axes: [Step<N>; MAX_RANK],
}

impl<const N: usize> Walk<N> {
    /// The product of `sizes` must fit an `isize`, unless one of them is zero.
    #[inline]
    pub(crate) fn new(sizes: &[usize], strides: [&[isize]; N]) -> Self {
        let mut walk = Self {
            rank: 0,
            axes: [(0, [0; N]); MAX_RANK],
        };
        if sizes.contains(&0) {
            walk.rank = 1;
            return walk;
        }
        for (axis, &size) in sizes.iter().enumerate() {
            let mut step = [0; N];
            for operand in 0..N {
                step[operand] = strides[operand][axis];
            }
            walk.push((size, step));
        }
        walk
    }

    /// The walk over the cells of the first operand, to whose shape the others are stretched. It
    /// panics if one does not stretch.
    #[inline(never)]
    pub(super) fn broadcast(operands: [&Geometry; N]) -> Self {
        let (sizes, mut walk) = (operands[0].sizes(), Self::new(&[], [&[]; N]));
        for (axis, &size) in sizes.iter().enumerate() {
            let mut strides = [0; N];
            for (stride, operand) in strides.iter_mut().zip(operands) {
                let stretched = operand.stretched_stride(sizes.len() - 1 - axis, size);
                *stride = stretched.unwrap_or_else(|| cannot_stretch(operand.sizes(), sizes));
            }
            walk.push((size, strides));
        }
        for operand in operands {
            if operand.sizes().len() > sizes.len() {
                cannot_stretch(operand.sizes(), sizes);
            }
        }
        if sizes.contains(&0) {
            (walk.rank, walk.axes[0]) = (1, (0, [0; N]));
        }
        walk
    }

    /// Adds an innermost axis.
    #[inline]
    pub(crate) fn push(&mut self, (size, strides): Step<N>) {
        if size == 1 {
            return;
        }
        let mut spans = strides;
        for span in &mut spans {
            *span = span.wrapping_mul(size as isize);
        }
        match self.axes[..self.rank].last_mut() {
            Some((outer_size, outer)) if *outer == spans => {
                // Only the lengths of an empty walk can overflow, and its axes are then discarded.
                *outer_size = outer_size.wrapping_mul(size);
                *outer = strides;
            }
            _ => {
                self.axes[self.rank] = (size, strides);
                self.rank += 1;
            }
        }
    }

    /// The axes, outermost first. There are none if the walk visits one cell.
    #[inline]
    pub(crate) fn axes(&self) -> &[Step<N>] {
        &self.axes[..self.rank]
    }

    /// Takes an axis out of the walk, for the caller to loop over.
    #[inline]
    pub(crate) fn remove(&mut self, axis: usize) -> Step<N> {
        let step = self.axes()[axis];
        self.axes.copy_within(axis + 1..self.rank, axis);
        self.rank -= 1;
        step
    }

    /// The walk over the first `len` positions of one axis.
    pub(crate) fn shortened(mut self, axis: usize, len: usize) -> Self {
        self.axes[axis].0 = len.min(self.axes[axis].0);
        self
    }

    /// Takes out the innermost axis, which has length 1 if none is left.
    #[inline]
    pub(crate) fn pop(&mut self) -> Step<N> {
        match self.rank.checked_sub(1) {
            Some(last) => {
                self.rank = last;
                self.axes[last]
            }
            None => (1, [1; N]),
        }
    }

    /// How many cells the walk visits.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.axes().iter().map(|(size, _)| size).product()
    }

    /// Each operand's offset at each cell.
    #[inline]
    pub(crate) fn offsets(self) -> Offsets<N> {
        Offsets {
            left: self.len(),
            walk: self,
            index: [0; MAX_RANK],
            next: [0; N],
        }
    }
}

/// See [`Walk::offsets`].
#[derive(Clone, Debug)]
pub(crate) struct Offsets<const N: usize> {
    walk: Walk<N>,
    index: [usize; MAX_RANK],
    next: [isize; N],
    left: usize,
}

impl<const N: usize> Offsets<N> {
    #[inline(always)]
    fn advance(&mut self, strides: [isize; N], steps: isize) {
        for (offset, stride) in self.next.iter_mut().zip(strides) {
            *offset = offset.wrapping_add(stride.wrapping_mul(steps));
        }
    }
}

impl<const N: usize> Iterator for Offsets<N> {
    type Item = [isize; N];

    #[inline(always)]
    fn next(&mut self) -> Option<[isize; N]> {
        self.left = self.left.checked_sub(1)?;
        let offsets = self.next;
        for axis in (0..self.walk.rank).rev() {
            let (size, strides) = self.walk.axes[axis];
            self.index[axis] += 1;
            if self.index[axis] < size {
                self.advance(strides, 1);
                break;
            }
            self.index[axis] = 0;
            self.advance(strides, 1 - size as isize);
        }
        Some(offsets)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<const N: usize> ExactSizeIterator for Offsets<N> {}

/// Sorts a few axes. The standard sorts take far longer to compile.
#[inline]
pub(super) fn sort_axes<const N: usize, K: Ord>(axes: &mut [Step<N>], key: impl Fn(&Step<N>) -> K) {
    for end in 1..axes.len() {
        for at in (1..=end).rev() {
            if key(&axes[at - 1]) <= key(&axes[at]) {
                break;
            }
            axes.swap(at - 1, at);
        }
    }
}
