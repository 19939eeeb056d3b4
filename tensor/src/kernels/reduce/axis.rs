//! Folds one axis of a tensor, and keeps the others.
#![allow(unsafe_code)]

use super::columns::fold_columns;
use super::{LONG, Line, PIECE, Rows, fold_all, halves};
use crate::kernels::dispatch::{Loop, dispatch_loop};
use crate::kernels::folds::Fold;
use crate::kernels::parallel;
use crate::kernels::walk::{MAX_AXES, Step, Walk};
use crate::scalar::Scalar;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

/// Columns that are folded side by side.
const STRIP: usize = 1024;

/// For each offset of `kept`, folds the `len` cells that lie `stride` apart from there, and writes
/// `finish` of the result to `output`.
///
/// # Safety
/// All of those cells must be readable from `first`.
pub(crate) unsafe fn fold_axis<T: Scalar, F: Fold<T>, U: Copy + Send>(
    output: &mut [MaybeUninit<U>],
    first: *const T,
    kept: Walk<1>,
    (len, stride): (usize, isize),
    finish: impl Fn(F::Partial) -> U + Copy + Send,
) {
    assert_eq!(output.len(), kept.len());
    if len == 0 || output.is_empty() {
        return output.fill(MaybeUninit::new(finish(F::empty())));
    }
    let mut axes = [(1, [0; 2]); MAX_AXES];
    let (axes, mut step) = (&mut axes[..kept.axes().len()], 1);
    for (axis, &(size, [stride])) in axes.iter_mut().zip(kept.axes()).rev() {
        *axis = (size, [stride, step]);
        step *= size as isize;
    }
    // Folds run side by side along the kept axis whose cells lie closest, unless those of the
    // folded axis lie closer still. A short fold needs a long axis to fill the vectors.
    let merit = |&axis: &usize| {
        let (size, [stride, _]) = axes[axis];
        (len < LONG && size < 8, stride == 0, stride.unsigned_abs())
    };
    let across = (0..axes.len()).min_by_key(merit).filter(|&axis| {
        len < LONG / 2 || (1..stride.unsigned_abs()).contains(&axes[axis].1[0].unsigned_abs())
    });
    let mut kept = Walk::new(&[], [&[], &[]]);
    for axis in (0..axes.len()).filter(|&axis| Some(axis) != across) {
        kept.push(axes[axis]);
    }
    Along {
        output: output.as_mut_ptr().cast(),
        first,
        kept,
        across: across.map(|axis| axes[axis]),
        len,
        stride,
        finish,
        fold: PhantomData::<fn() -> F>,
    }
    .run();
}

/// Some of the work of [`fold_axis`]. Each kept axis has its stride in the input and the output.
struct Along<T, F, U, G> {
    output: *mut U,
    first: *const T,
    kept: Walk<2>,
    /// One more kept axis, if folds run side by side.
    across: Option<Step<2>>,
    len: usize,
    stride: isize,
    finish: G,
    fold: PhantomData<fn() -> F>,
}

// SAFETY: the input is only read, and no two parts of the work share a cell of the output.
unsafe impl<T: Sync, F, U: Send, G: Send> Send for Along<T, F, U, G> {}

impl<T: Scalar, F: Fold<T>, U: Copy + Send, G: Fn(F::Partial) -> U + Copy + Send>
    Along<T, F, U, G>
{
    fn part(&self, kept: Walk<2>, across: Option<Step<2>>, [from, to]: [isize; 2]) -> Self {
        Self {
            output: self.output.wrapping_offset(to),
            first: self.first.wrapping_offset(from),
            kept,
            across,
            ..*self
        }
    }

    /// Two parts that fold each cell just as the whole would.
    fn halves(&self) -> Option<[Self; 2]> {
        if !self.kept.axes().is_empty() {
            return Some(halves(&self.kept, 0).map(|(kept, at)| self.part(kept, self.across, at)));
        }
        let (size, strides) = self.across.filter(|&(size, _)| size >= 2 * STRIP)?;
        let middle = size / STRIP / 2 * STRIP;
        Some([(0, middle), (middle, size - middle)].map(|(start, size)| {
            self.part(
                self.kept,
                Some((size, strides)),
                strides.map(|stride| stride * start as isize),
            )
        }))
    }

    fn run(self) {
        let width = self.across.map_or(1, |(size, _)| size);
        let cost = (self.kept.len() * width * self.len).saturating_mul(size_of::<T>());
        if parallel::is_worth(cost)
            && let Some([left, right]) = self.halves()
        {
            parallel::join(cost, || left.run(), || right.run());
        } else if let Some(across) = self.across {
            self.side_by_side(across);
        } else if self.len <= PIECE {
            self.one_by_one();
        } else {
            let line = Walk::new(&[self.len], [&[self.stride]]);
            for [from, to] in self.kept.offsets() {
                // SAFETY: these are offsets of the kept axes.
                unsafe {
                    let partial = fold_all::<T, F>(self.first.offset(from), line);
                    self.output.offset(to).write((self.finish)(partial));
                }
            }
        }
    }

    fn side_by_side(self, (width, [gap, step]): Step<2>) {
        let mut room = [MaybeUninit::uninit(); STRIP];
        let room = &mut room[..width.min(STRIP)];
        room.fill(MaybeUninit::new(F::empty()));
        // SAFETY: it has just been filled.
        let partials = unsafe { &mut *(room as *mut [_] as *mut [F::Partial]) };
        for [from, to] in self.kept.offsets() {
            // SAFETY: the rows are the folded axis, which is not empty, and the columns a kept one.
            let rows = unsafe {
                Rows::new(
                    self.first.offset(from),
                    [self.len, width],
                    [self.stride, gap],
                )
            };
            for start in (0..width).step_by(STRIP) {
                let partials = &mut partials[..STRIP.min(width - start)];
                fold_columns::<T, F>(partials, rows.columns(start, partials.len()));
                let output = self.output.wrapping_offset(to + start as isize * step);
                if step == 1 {
                    // SAFETY: these cells of the output belong to these columns alone.
                    let output =
                        unsafe { slice::from_raw_parts_mut(output.cast(), partials.len()) };
                    dispatch_loop(Finish(output, partials, self.finish));
                    continue;
                }
                for (i, &partial) in partials.iter().enumerate() {
                    // SAFETY: as above.
                    unsafe {
                        output
                            .offset(i as isize * step)
                            .write((self.finish)(partial))
                    };
                }
            }
        }
    }

    fn one_by_one(mut self) {
        let (size, [gap, step]) = self.kept.pop();
        for [from, to] in self.kept.offsets() {
            for i in 0..size as isize {
                // SAFETY: these are offsets of the kept axes.
                unsafe {
                    let line = Line::new(self.first.offset(from + i * gap), self.len, self.stride);
                    self.output
                        .offset(to + i * step)
                        .write((self.finish)(line.fold::<F>()));
                }
            }
        }
    }
}

struct Finish<'a, P, U, G>(&'a mut [MaybeUninit<U>], &'a [P], G);

impl<P: Copy, U, G: Fn(P) -> U> Loop for Finish<'_, P, U, G> {
    #[inline(always)]
    fn run<Level>(self) {
        for (cell, &partial) in self.0.iter_mut().zip(self.1) {
            cell.write(self.2(partial));
        }
    }
}
