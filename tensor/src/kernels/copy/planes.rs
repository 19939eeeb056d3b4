//! Cuts a copy into planes, and copies each by the loop that suits its strides.
#![allow(unsafe_code)]

use super::transpose::{Register, Widest, transpose};
use crate::element::Tree;
use crate::kernels::view::ThreadSafe;
use crate::kernels::walk::{Step, Walk, sort_axes};
use crate::kernels::{dispatch, parallel};
use crate::shape::MAX_RANK;
use pulp::{Simd, WithSimd};
use std::cmp::Reverse;
use std::marker::PhantomData;

/// Up to this many cells, choosing a loop costs more than it saves.
const FEW: usize = 32;

/// From this many bytes on, a transpose is faster if it writes past the caches.
const LARGE: usize = 8 << 20;

/// Copies each column of an element. The walk's strides are those of `to`, then `from`.
///
/// # Safety
///
/// As for [`copy`], in each column.
#[inline(always)]
pub(in crate::kernels) unsafe fn copy_cells<T: Tree>(
    walk: &Walk<2>,
    to: T::Pointers,
    from: T::Pointers,
) {
    T::zip(to, from, 1, &mut |column, to, from| {
        // SAFETY: the walk counts cells, and in this column those are `width` such scalars.
        unsafe { copy(walk, column.scalar.size(), column.width, to, from) }
    });
}

/// [`copy`] between two slices, from the byte that is given with each. It checks the walk.
#[cfg(test)]
pub(super) fn copy_bytes(
    sizes: &[usize],
    cell: usize,
    to: (&mut [u8], usize, &[isize]),
    from: (&[u8], usize, &[isize]),
) {
    use crate::kernels::testing::check_layout;
    let in_bytes = |strides: &[isize]| {
        strides
            .iter()
            .map(|stride| stride * cell as isize)
            .chain([1])
            .collect::<Vec<_>>()
    };
    let bytes = [sizes, &[cell]].concat();
    assert!(check_layout(to.0.len(), to.1, &bytes, &in_bytes(to.2)));
    check_layout(from.0.len(), from.1, &bytes, &in_bytes(from.2));
    let walk = Walk::new(sizes, [to.2, from.2]);
    // SAFETY: `check_layout` has found each byte in its slice, and none of `to` twice.
    unsafe {
        copy(
            &walk,
            1,
            cell,
            to.0.as_mut_ptr().add(to.1),
            from.0.as_ptr().add(from.1),
        )
    }
}

/// Copies an array of `sizes` from column-major order into row-major order. Its cells are as wide
/// as the length of the slices leaves them.
#[cfg(feature = "npy")]
pub(crate) fn reverse_axes(to: &mut [u8], from: &[u8], sizes: &[usize]) {
    let count = (sizes.iter()).fold(1, |count: usize, &size| count.saturating_mul(size));
    assert!(to.len() == from.len() && from.len() >= count && from.len().is_multiple_of(count));
    let stride = |faster: &[usize]| faster.iter().product::<usize>() as isize;
    let (row_major, column_major): (Vec<_>, Vec<_>) = (0..sizes.len())
        .map(|axis| (stride(&sizes[axis + 1..]), stride(&sizes[..axis])))
        .unzip();
    let walk = Walk::new(sizes, [&row_major, &column_major]);
    // SAFETY: either set of strides reaches each of `count` cells once, and those are the bytes
    // of the two slices.
    unsafe { copy(&walk, 1, from.len() / count, to.as_mut_ptr(), from.as_ptr()) }
}

/// Copies one column. The walk's strides are those of `to`, then `from`, and count cells of
/// `width` scalars of `size` bytes each.
///
/// # Safety
///
/// Each cell of `from` is initialised and each cell of `to` writable, and no cell of `to` is
/// reached twice or is also one of `from`.
#[inline]
pub(crate) unsafe fn copy(walk: &Walk<2>, size: usize, width: usize, to: *mut u8, from: *const u8) {
    let cell = size * width;
    // SAFETY: these are the same cells, each as `cell` bytes.
    unsafe {
        match cell {
            0 => {}
            _ if parallel::is_worth(2 * cell * walk.len()) => in_parallel(walk, cell, to, from),
            _ => serial(walk, cell, to, from),
        }
    }
}

/// # Safety
///
/// As for [`copy`], with cells of `cell` bytes.
#[cold]
unsafe fn in_parallel(walk: &Walk<2>, cell: usize, to: *mut u8, from: *const u8) {
    // SAFETY: the parts write different cells, and read none that is written.
    let pointers = unsafe { ThreadSafe::new((to, from)) };
    parallel::for_each_part(walk, 2 * cell * walk.len(), &|part, offsets| {
        let ((to, from), [to_at, from_at]) = (pointers.get(), offsets.map(|at| at * cell as isize));
        // SAFETY: from these offsets, the part visits some of the walk's cells.
        unsafe { serial(part, cell, to.offset(to_at), from.offset(from_at)) }
    });
}

/// # Safety
///
/// As for [`copy`], with cells of `cell` bytes.
#[inline]
unsafe fn serial(walk: &Walk<2>, cell: usize, to: *mut u8, from: *const u8) {
    // SAFETY: with no axis, or one whose strides are 1, the cells are a single run of bytes.
    unsafe {
        match *walk.axes() {
            [] => to.copy_from_nonoverlapping(from, cell),
            [(len, [1, 1])] => to.copy_from_nonoverlapping(from, len * cell),
            _ => strided(walk, cell, to, from),
        }
    }
}

/// # Safety
///
/// As for [`copy`], with cells of `cell` bytes.
unsafe fn strided(walk: &Walk<2>, cell: usize, to: *mut u8, from: *const u8) {
    let planes = match walk.len() {
        0 => return,
        1..=FEW => Planes::in_order(*walk, cell, to, from),
        _ => Planes::arranged(walk, cell, to, from),
    };
    // A kernel for each size, so that an unoptimised stack frame holds only one tile.
    match planes.first.cell {
        1 => dispatch::copy(Narrow::<u8>(planes, PhantomData)),
        2 => dispatch::copy(Narrow::<u16>(planes, PhantomData)),
        4 => dispatch::copy(Narrow::<u32>(planes, PhantomData)),
        8 => dispatch::copy(Narrow::<u64>(planes, PhantomData)),
        // SAFETY: the planes hold the caller's cells.
        _ => planes.iter().for_each(|plane| unsafe { plane.copy_wide() }),
    }
}

/// A plane at each cell of `outer`, whose strides count bytes once multiplied by `unit`.
///
/// Only [`strided`] makes one, from cells that its caller vouches for.
struct Planes {
    outer: Walk<2>,
    unit: isize,
    first: Plane,
}

impl Planes {
    /// The planes of the walk's last two axes.
    #[inline]
    fn in_order(mut outer: Walk<2>, cell: usize, to: *mut u8, from: *const u8) -> Self {
        let unit = cell as isize;
        let along = PlaneAxis::new(outer.pop(), unit);
        let across = PlaneAxis::new(outer.pop(), unit);
        let first = Plane {
            to,
            from,
            cell,
            is_large: false,
            along,
            across,
        };
        Self { outer, unit, first }
    }

    /// The same cells, in the order that suits the caches.
    fn arranged(walk: &Walk<2>, mut cell: usize, mut to: *mut u8, mut from: *const u8) -> Self {
        let unit = cell as isize;
        // Walks an axis from its other end.
        let mut turn = |(len, strides): &mut Step<2>| {
            let last = (*len as isize - 1) * unit;
            to = to.wrapping_offset(last * strides[0]);
            from = from.wrapping_offset(last * strides[1]);
            *strides = strides.map(|stride| -stride);
        };

        // Follow the destination's memory upwards.
        let mut steps = [(0, [0; 2]); MAX_RANK];
        let steps = &mut steps[..walk.axes().len()];
        steps.copy_from_slice(walk.axes());
        steps
            .iter_mut()
            .filter(|(_, [to, _])| *to < 0)
            .for_each(&mut turn);
        sort_axes(steps, |&(_, [to, _])| Reverse(to));
        let mut outer = Walk::new(&[], [&[], &[]]);
        steps.iter().for_each(|&step| outer.push(step));

        // A run that is contiguous on both sides is one wide cell.
        let mut along = outer.pop();
        if let (len, [1, 1]) = along {
            cell *= len;
            along = outer.pop();
        }

        let reach = |(_, [_, from]): Step<2>| from.unsigned_abs();
        let densest = (0..outer.axes().len())
            .filter(|&axis| (1..reach(along)).contains(&reach(outer.axes()[axis])))
            .min_by_key(|&axis| reach(outer.axes()[axis]));
        let mut across = match densest {
            Some(axis) => outer.remove(axis),
            None => outer.pop(),
        };
        if densest.is_some() && across.1[1] < 0 {
            turn(&mut across);
        }
        let [along, across] = [along, across].map(|step| PlaneAxis::new(step, unit));
        let first = Plane {
            to,
            from,
            cell,
            is_large: walk.len() * unit as usize >= LARGE,
            along,
            across,
        };
        Self { outer, unit, first }
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = Plane> {
        self.outer.offsets().map(|[to, from]| Plane {
            to: self.first.to.wrapping_offset(to * self.unit),
            from: self.first.from.wrapping_offset(from * self.unit),
            ..self.first
        })
    }
}

/// Planes whose cells are the size of the integer `T`.
struct Narrow<T>(Planes, PhantomData<T>);

impl<T: Copy> WithSimd for Narrow<T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for plane in self.0.iter() {
            // SAFETY: the planes hold the cells given to `strided`, and we hold an `S`.
            unsafe { plane.copy::<S, T>() }
        }
    }
}

/// Rows shorter than this are not worth a loop of their own.
const SHORT: usize = 8;

/// A length, and each side's stride in bytes.
#[derive(Clone, Copy)]
pub(super) struct PlaneAxis {
    pub(super) len: usize,
    pub(super) to: isize,
    pub(super) from: isize,
}

impl PlaneAxis {
    #[inline(always)]
    pub(super) fn new((len, [to, from]): Step<2>, unit: isize) -> Self {
        Self {
            len,
            to: to * unit,
            from: from * unit,
        }
    }
}

/// `across.len` rows of `along.len` cells of `cell` bytes, in no particular alignment.
///
/// Its unsafe methods need what [`copy`] needs of those cells, and a `T` that is an
/// integer of `cell` bytes.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub(super) to: *mut u8,
    pub(super) from: *const u8,
    pub(super) cell: usize,
    /// Whether the whole copy is too large for the caches to hold.
    pub(super) is_large: bool,
    pub(super) along: PlaneAxis,
    pub(super) across: PlaneAxis,
}

impl Plane {
    /// Where cell `at` of `row` is on each side.
    #[inline(always)]
    pub(super) fn at(&self, row: usize, at: usize) -> (*mut u8, *const u8) {
        let (row, at) = (row as isize, at as isize);
        (
            self.to
                .wrapping_offset(row * self.across.to + at * self.along.to),
            self.from
                .wrapping_offset(row * self.across.from + at * self.along.from),
        )
    }

    /// Copies cells the size of an integer. The processor must have the level `S`.
    #[inline(always)]
    pub(super) unsafe fn copy<S: Simd, T: Copy>(self) {
        let Self { along, across, .. } = self;
        let cell = size_of::<T>() as isize;
        let long_rows = along.to == cell && along.len >= SHORT;
        let transposed = along.to == cell && across.from == cell;
        let packed_source = transposed && along.from == across.len as isize * cell;
        let packed_target = transposed && across.to == along.len as isize * cell;
        let fills_registers = transposed
            && Widest::is_part_of::<S>()
            && along.len * size_of::<T>() >= size_of::<Widest>()
            && across.len * size_of::<T>() >= 16;
        // SAFETY: the loops reach only the plane's cells, and each one's condition is tested here.
        unsafe {
            match (along.len, across.len) {
                (_, 2) if packed_source => self.split::<T, 2>(),
                (_, 3) if packed_source => self.split::<T, 3>(),
                (_, 4) if packed_source => self.split::<T, 4>(),
                (2, _) if packed_target => self.interleave::<T, 2>(),
                (3, _) if packed_target => self.interleave::<T, 3>(),
                (4, _) if packed_target => self.interleave::<T, 4>(),
                _ if fills_registers => transpose::<Widest, T>(self),
                _ if long_rows && along.from == -cell => self.rows::<T, -1>(),
                _ if long_rows && along.from == 0 => self.rows::<T, 0>(),
                _ => self.tiles::<T, false>(),
            }
        }
    }

    /// Copies cells of any size but 1, 2, 4 and 8.
    #[inline(always)]
    pub(super) unsafe fn copy_wide(self) {
        // SAFETY: the loop reaches only the plane's cells, and each `T` is from half a cell to a whole one.
        unsafe {
            match self.cell {
                3 => self.tiles::<u16, true>(),
                5..=8 => self.tiles::<u32, true>(),
                9..=16 => self.tiles::<u64, true>(),
                17..=32 => self.tiles::<u128, true>(),
                33..=64 => self.tiles::<[u128; 2], true>(),
                _ => self.tiles::<(), true>(),
            }
        }
    }

    /// The destination's rows are contiguous, and the source moves `STEP` cells along them.
    #[inline(always)]
    unsafe fn rows<T: Copy, const STEP: isize>(self) {
        for row in 0..self.across.len {
            let (to, from) = self.at(row, 0);
            for at in 0..self.along.len as isize {
                // SAFETY: both are cell `at` of the row.
                unsafe {
                    let value = from.cast::<T>().offset(at * STEP).read_unaligned();
                    to.cast::<T>().offset(at).write_unaligned(value);
                }
            }
        }
    }

    /// Deals a contiguous source out to `N` contiguous rows. With `N` known, the compiler turns
    /// this loop and the next into shuffles.
    #[inline(always)]
    unsafe fn split<T: Copy, const N: usize>(self) {
        for at in 0..self.along.len {
            for row in 0..N {
                // SAFETY: both are cell `at` of the row.
                unsafe {
                    let value = self.from.cast::<T>().add(at * N + row).read_unaligned();
                    let to = self.to.offset(row as isize * self.across.to);
                    to.cast::<T>().add(at).write_unaligned(value);
                }
            }
        }
    }

    /// Fills a contiguous destination from `N` contiguous runs in turn.
    #[inline(always)]
    unsafe fn interleave<T: Copy, const N: usize>(self) {
        for row in 0..self.across.len {
            for at in 0..N {
                // SAFETY: both are cell `at` of the row.
                unsafe {
                    let from = self.from.offset(at as isize * self.along.from);
                    let value = from.cast::<T>().add(row).read_unaligned();
                    self.to.cast::<T>().add(row * N + at).write_unaligned(value);
                }
            }
        }
    }

    /// Any strides, a cell at a time. A `WIDE` cell moves as a `T` at each of its ends, or by a
    /// call if `T` is empty.
    #[inline(always)]
    unsafe fn tiles<T: Copy, const WIDE: bool>(mut self) {
        let crossed = (1..self.along.from.abs()).contains(&self.across.from.abs());
        let (height, width) =
            if self.along.len < SHORT && self.across.len > self.along.len && self.cell <= 64 {
                (self.along, self.across) = (self.across, self.along);
                (SHORT, 128)
            } else if crossed {
                (64, 32)
            } else {
                (self.across.len, self.along.len)
            };
        for rows in pieces(self.across.len, height) {
            for cells in pieces(self.along.len, width) {
                for row in rows.clone() {
                    for at in cells.clone() {
                        let (to, from) = self.at(row, at);
                        // SAFETY: each move lies within that cell.
                        unsafe {
                            if size_of::<T>() == 0 {
                                to.copy_from_nonoverlapping(from, self.cell);
                                continue;
                            }
                            to.copy_from_nonoverlapping(from, size_of::<T>());
                            if WIDE {
                                let end = self.cell - size_of::<T>();
                                to.add(end)
                                    .copy_from_nonoverlapping(from.add(end), size_of::<T>());
                            }
                        }
                    }
                }
            }
        }
    }
}

/// `0..len` in pieces of at most `most`.
#[inline(always)]
fn pieces(len: usize, most: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        end = len.min(start + most);
        (start < end).then_some(start..end)
    })
}
