//! Reading and writing the cells that indices or a mask name.
#![allow(unsafe_code)]

use super::copy::copy_cells;
use super::geometry::Geometry;
use super::uninit::{Filled, Uninit, walk_into_dense};
use super::vector::prefetch;
use super::view::{DynView, DynViewMut};
use super::walk::Walk;
use crate::element::{Element, Tree};
use crate::scalar::{Integer, Number, cast};
use crate::shape::{self, MAX_RANK};

/// Indices that are within one axis, as offsets along it.
pub(crate) struct Positions {
    offsets: Vec<isize>,
    /// The length and the stride of the axis.
    axis: (usize, isize),
    is_ascending: bool,
}

impl Positions {
    /// Negative indices count from the end. It panics if one is out of bounds.
    #[track_caller]
    pub(crate) fn new<I: Integer, T: Element>(
        indices: DynView<'_, I>,
        source: &DynView<'_, T>,
        axis: usize,
    ) -> Self {
        let sizes = source.sizes();
        let (len, stride) = (sizes[axis], source.strides()[axis]);
        let mut offsets = Vec::with_capacity(indices.len());
        for index in indices.values() {
            let position = match index < I::ZERO {
                true => usize::try_from(len as i64 + cast::<I, i64>(index)).ok(),
                false => index.try_into().ok(),
            };
            let Some(position) = position.filter(|&position| position < len) else {
                panic!("the index {index} is out of bounds for axis {axis} of the shape {sizes:?}")
            };
            offsets.push(stride.wrapping_mul(position as isize));
        }
        Self {
            offsets,
            axis: (len, stride),
            is_ascending: false,
        }
    }

    /// Where `mask` is true. It panics unless that is as long as the axis.
    #[track_caller]
    pub(crate) fn of_mask<T: Element>(
        mask: &DynView<'_, bool>,
        source: &DynView<'_, T>,
        axis: usize,
    ) -> Self {
        let (sizes, found) = (source.sizes(), mask.len());
        let (len, stride) = (sizes[axis], source.strides()[axis]);
        assert!(
            found == len,
            "a mask of length {found} does not fit axis {axis} of the shape {sizes:?}"
        );
        Self {
            offsets: true_places(mask, stride),
            axis: (len, stride),
            is_ascending: true,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len()
    }

    /// The offsets. It panics unless they were made for such an axis.
    fn along<T: Element>(&self, source: &DynView<'_, T>, axis: usize) -> &[isize] {
        assert!(self.axis == (source.sizes()[axis], source.strides()[axis]));
        &self.offsets
    }
}

/// The number of each true cell in row-major order, times `step`.
pub(crate) fn true_places(mask: &DynView<'_, bool>, step: isize) -> Vec<isize> {
    let count = super::reduce::fold_all::<bool, super::folds::CountTrue>(mask);
    // Every place is written, and a false cell's is overwritten, so no branch depends on the mask.
    let mut places = vec![0; count + 1];
    mask.values().fold((0, 0isize), |(found, place), is_true| {
        places[found] = place;
        (found + usize::from(is_true), place.wrapping_add(step))
    });
    places.truncate(count);
    places
}

impl<'a, T: Element> Uninit<'a, T> {
    /// Copies these positions of an axis of `source`. The result must have a cell for each one read.
    pub(crate) fn take(
        self,
        source: &DynView<'_, T>,
        axis: usize,
        positions: &Positions,
    ) -> Filled<'a> {
        let (sizes, strides) = (source.sizes(), source.strides());
        let (offsets, mut taken) = (positions.along(source, axis), [1; MAX_RANK]);
        taken[..sizes.len()].copy_from_slice(sizes);
        taken[axis] = offsets.len();
        assert!(shape::checked_count(&taken) == Some(self.len()));
        if self.len() > 0 {
            let inner = walk_into_dense(&Geometry::new(&sizes[axis + 1..], &strides[axis + 1..]));
            let (block_len, mut to) = (inner.len() as isize, self.pointers());
            // Scattered reads stay in the cache for longest with one whole column at a time. Ascending
            // ones need no cache, so there all columns share a run of offsets while that is in it.
            let run = if positions.is_ascending {
                1 << 14
            } else {
                offsets.len()
            };
            for [start] in Walk::new(&sizes[..axis], [&strides[..axis]]).offsets() {
                let from = T::Leaves::offset(source.first(), start);
                // SAFETY: `start` and each offset are positions on the axes up to `axis`, and a block
                // has the later ones. The blocks together have as many cells as the result.
                unsafe {
                    match block_len {
                        1 => offsets.chunks(run).zip(0..).for_each(|(offsets, number)| {
                            let to = T::Leaves::offset(to, number * run as isize);
                            T::Leaves::zip(to, from, 1, &mut |column, to, from| {
                                gather(to, from, column.width * column.scalar.size(), offsets);
                            });
                        }),
                        _ => offsets.iter().zip(0..).for_each(|(&offset, block)| {
                            let to = T::Leaves::offset(to, block * block_len);
                            copy_cells::<T::Leaves>(&inner, to, T::Leaves::offset(from, offset));
                        }),
                    }
                }
                to = T::Leaves::offset(to, block_len * offsets.len() as isize);
            }
        }
        // SAFETY: the loop has written each block in turn.
        unsafe { self.assume_filled() }
    }

    /// For each cell, copies the cell of `source` that has its position along `axis`, and the same
    /// index on the other axes. Those must agree.
    pub(crate) fn take_along_axis(
        self,
        source: &DynView<'_, T>,
        axis: usize,
        positions: &Positions,
    ) -> Filled<'a> {
        let (first, mut cells) = (
            source.first(),
            cells_along(source, axis, self.sizes(), positions),
        );
        self.generate(|_| {
            let cell = cells.next().expect("a position for each cell");
            // SAFETY: `cells_along` gives cells of the source.
            T::from_leaves(unsafe { T::Leaves::read(first, cell) })
        })
    }
}

/// The offsets of the cells of `view` that `positions`, of the lengths `sizes`, name along `axis`.
fn cells_along<'a, T: Element>(
    view: &DynView<'_, T>,
    axis: usize,
    sizes: &[usize],
    positions: &'a Positions,
) -> impl Iterator<Item = isize> + use<'a, T> {
    assert!(view.sizes()[..axis] == sizes[..axis] && view.sizes()[axis + 1..] == sizes[axis + 1..]);
    let mut strides = [0; MAX_RANK];
    strides[..sizes.len()].copy_from_slice(view.strides());
    strides[axis] = 0;
    let lanes = Walk::new(sizes, [&strides]).offsets();
    (lanes.zip(positions.along(view, axis))).map(|([lane], offset)| lane + offset)
}

/// Copies the cells at `offsets` from `from`, which have `size` bytes each, to consecutive ones.
///
/// # Safety
/// Those cells can be read, and `to` has room for them elsewhere.
unsafe fn gather(to: *mut u8, from: *const u8, size: usize, offsets: &[isize]) {
    const AHEAD: usize = 48;
    let copy = |size: usize| {
        for (at, &offset) in offsets.iter().enumerate() {
            let cell = from.wrapping_offset(offset.wrapping_mul(size as isize));
            if let Some(later) = offsets.get(at + AHEAD) {
                prefetch(from.wrapping_offset(later.wrapping_mul(size as isize)));
            }
            // SAFETY: the caller vouches for both cells.
            unsafe { to.add(at * size).copy_from_nonoverlapping(cell, size) }
        }
    };
    match size {
        0 => {}
        1 => copy(1),
        2 => copy(2),
        4 => copy(4),
        8 => copy(8),
        12 => copy(12),
        _ => copy(size),
    }
}

impl<T: Element> DynViewMut<'_, T> {
    /// Writes each cell of `values` to its position along `axis`. The other axes must agree.
    pub(crate) fn put_along_axis(
        self,
        axis: usize,
        positions: &Positions,
        values: &DynView<'_, T>,
    ) {
        let target = self.view();
        for (cell, value) in
            cells_along(target, axis, values.sizes(), positions).zip(values.values())
        {
            // SAFETY: `cells_along` gives cells of this view, which nothing else reaches.
            unsafe { value.into_leaves().write(target.first(), cell) }
        }
    }
}

impl<T: Number> DynViewMut<'_, T> {
    /// Adds each position along `axis` of `values` to the one that `positions` has for it, in order.
    /// The other axes must agree.
    pub(crate) fn index_add(self, axis: usize, positions: &Positions, values: &DynView<'_, T>) {
        let (target, sizes) = (self.view(), values.sizes());
        let (offsets, step) = (positions.along(target, axis), values.strides()[axis]);
        assert!(
            target.sizes()[..axis] == sizes[..axis]
                && target.sizes()[axis + 1..] == sizes[axis + 1..]
        );
        assert!(offsets.len() == sizes[axis]);
        if values.len() == 0 {
            return;
        }
        let walk = |axes: std::ops::Range<usize>| {
            Walk::new(
                &sizes[axes.clone()],
                [&target.strides()[axes.clone()], &values.strides()[axes]],
            )
        };
        let mut rows = walk(axis + 1..sizes.len());
        let (len, steps) = rows.pop();
        for [to_outer, from_outer] in walk(0..axis).offsets() {
            for [to_row, from_row] in rows.offsets() {
                for (offset, at) in offsets.iter().zip(0..) {
                    let to = target.first().wrapping_offset(to_outer + to_row + offset);
                    let from = values
                        .first()
                        .wrapping_offset(from_outer + from_row + at * step);
                    let add = |[to_step, from_step]: [isize; 2]| {
                        for cell in 0..len as isize {
                            // SAFETY: each term above is a position on its own axes, in either view.
                            unsafe {
                                let total = to.offset(cell * to_step);
                                *total = T::plus(*total, *from.offset(cell * from_step));
                            }
                        }
                    };
                    if steps == [1, 1] {
                        add([1, 1])
                    } else {
                        add(steps)
                    }
                }
            }
        }
    }
}
