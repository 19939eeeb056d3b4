//! Copies between strided columns.
//!
//! A copy is cut into planes, each spanning the axis on which the destination is densest and the
//! one on which the source is. The strides of those two axes choose the loop.
#![allow(unsafe_code)]

mod plane;
mod register;
#[cfg(test)]
mod tests;
mod transpose;

use super::dispatch::dispatch;
use super::parallel::{self, Shared};
use super::walk::{MAX_AXES, Step, Walk};
use plane::{Axis, Plane};
use pulp::{Simd, WithSimd};
use std::cmp::Reverse;
use std::marker::PhantomData;

/// Up to this many cells, choosing a loop costs more than it saves.
const FEW: usize = 32;

/// From this many bytes on, a transpose is faster if it writes past the caches.
const LARGE: usize = 8 << 20;

/// Copies one column. The walk's strides are those of `to`, then `from`, and count cells of
/// `width` scalars of `size` bytes each.
///
/// # Safety
///
/// Each cell of `from` is initialised and each cell of `to` writable, and no cell of `to` is
/// reached twice or is also one of `from`.
#[inline]
pub(crate) unsafe fn copy(walk: Walk<2>, size: usize, width: usize, to: *mut u8, from: *const u8) {
    let cell = size * width;
    // SAFETY: the caller's promise.
    unsafe {
        match cell {
            0 => {}
            _ if parallel::is_worth(2 * cell * walk.len()) => in_parallel(&walk, cell, to, from),
            _ => serial(&walk, cell, to, from),
        }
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
    unsafe { copy(walk, 1, from.len() / count, to.as_mut_ptr(), from.as_ptr()) }
}

/// # Safety
///
/// As for [`copy`], with cells of `cell` bytes.
#[cold]
unsafe fn in_parallel(walk: &Walk<2>, cell: usize, to: *mut u8, from: *const u8) {
    // SAFETY: the parts write different cells, and read none that is written.
    let pointers = unsafe { Shared::new((to, from)) };
    parallel::for_each_part(walk, 2 * cell * walk.len(), &|part, offsets| {
        let ((to, from), [to_at, from_at]) = (pointers.get(), offsets.map(|at| at * cell as isize));
        // SAFETY: these are some of the caller's cells.
        unsafe { serial(part, cell, to.offset(to_at), from.offset(from_at)) }
    });
}

/// # Safety
///
/// As for [`copy`], with cells of `cell` bytes.
#[inline]
unsafe fn serial(walk: &Walk<2>, cell: usize, to: *mut u8, from: *const u8) {
    // SAFETY: the caller's promise.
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
        1 => dispatch(Narrow::<u8>(planes, PhantomData)),
        2 => dispatch(Narrow::<u16>(planes, PhantomData)),
        4 => dispatch(Narrow::<u32>(planes, PhantomData)),
        8 => dispatch(Narrow::<u64>(planes, PhantomData)),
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
        let along = Axis::new(outer.pop(), unit);
        let across = Axis::new(outer.pop(), unit);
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
        let mut steps = [(0, [0; 2]); MAX_AXES];
        let steps = &mut steps[..walk.axes().len()];
        steps.copy_from_slice(walk.axes());
        steps
            .iter_mut()
            .filter(|(_, [to, _])| *to < 0)
            .for_each(&mut turn);
        steps.sort_unstable_by_key(|&(_, [to, _])| Reverse(to));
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
        let [along, across] = [along, across].map(|step| Axis::new(step, unit));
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
