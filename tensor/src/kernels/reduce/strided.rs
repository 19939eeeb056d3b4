//! Cuts a view of any layout into the lines and the matrices that are folded.
#![allow(unsafe_code)]

use super::columns::fold_columns;
use super::line::{Pairs, fold_line};
use super::{LONG, PIECE, middle};
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::folds::Fold;
use crate::kernels::matrix::{Line, Matrix};
use crate::kernels::uninit::{self, Slots};
use crate::kernels::walk::{Step, Walk, sort_axes};
use crate::kernels::{DynView, parallel};
use crate::scalar::Scalar;
use crate::shape::MAX_RANK;
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

/// Folds all the cells, which are numbered in row-major order but read in that of memory.
pub(crate) fn fold_all<T: Scalar, F: Fold<T>>(view: &DynView<'_, T>) -> F::Partial {
    // SAFETY: the walk visits the view's cells.
    unsafe { fold_walk::<T, F>(view.first(), &view.walk()) }
}

/// # Safety
/// Each offset of `walk` from `first` must be readable.
unsafe fn fold_walk<T: Scalar, F: Fold<T>>(first: *const T, walk: &Walk<1>) -> F::Partial {
    if walk.len() == 0 {
        return F::empty();
    }
    let (start, walk) = in_memory_order(walk, F::NUMBERED);
    let first = first.wrapping_offset(start);
    Numbered::<T, F> {
        first,
        number: 0,
        walk,
        fold: PhantomData,
    }
    .fold()
}

/// The offset to start from, and a walk that also gives each cell's number if they are `numbered`.
fn in_memory_order(walk: &Walk<1>, numbered: bool) -> (isize, Walk<2>) {
    let mut start = 0;
    let mut axes = [(1, [0; 2]); MAX_RANK];
    let (axes, mut step) = (&mut axes[..walk.axes().len()], isize::from(numbered));
    for (axis, &(len, [mut stride])) in axes.iter_mut().zip(walk.axes()).rev() {
        if stride < 0 && !numbered {
            (start, stride) = (start + (len as isize - 1) * stride, -stride);
        }
        *axis = (len, [stride, step]);
        step *= len as isize;
    }
    sort_axes(axes, |&(_, [stride, _])| {
        (stride != 0, Reverse(stride.unsigned_abs()))
    });
    let mut walk = Walk::new(&[], [&[], &[]]);
    for &axis in &*axes {
        walk.push(axis);
    }
    (start, walk)
}

/// Some cells of the view given to [`fold_walk`], at least one. The walk gives the offset of each and its number.
struct Numbered<T, F> {
    first: *const T,
    number: usize,
    walk: Walk<2>,
    fold: PhantomData<F>,
}

// SAFETY: the cells are only read.
unsafe impl<T: Sync, F> Send for Numbered<T, F> {}

impl<T: Scalar, F: Fold<T>> Numbered<T, F> {
    fn fold(self) -> F::Partial {
        let count = self.walk.len();
        let is_contiguous = matches!(self.walk.axes(), [(_, [1, _])]);
        if is_contiguous || count <= PIECE / 2 {
            return self.by_lines();
        }
        let [(left, _), (right, [offset, number])] = halves(&self.walk, 0);
        let left = Self { walk: left, ..self };
        let right = Self {
            first: self.first.wrapping_offset(offset),
            number: self.number + number as usize,
            walk: right,
            ..self
        };
        let (a, b) = parallel::join(count * size_of::<T>(), || left.fold(), || right.fold());
        F::combine(a, b)
    }

    fn by_lines(mut self) -> F::Partial {
        // The cells fit a cache, so a short inner axis can give way to a longer one.
        let axes = self.walk.axes().iter().enumerate();
        let (len, [stride, step]) = match axes.max_by_key(|(_, (len, _))| LONG.min(*len)) {
            Some((axis, _)) => self.walk.remove(axis),
            None => self.walk.pop(),
        };
        let mut pairs = Pairs::<T, F>::new();
        for [offset, number] in self.walk.offsets() {
            // SAFETY: these are cells of the walk.
            let line = unsafe { Line::new(self.first.offset(offset), len, stride) };
            let first = self.number + number as usize;
            pairs.push(F::renumber(fold_line::<T, F>(line), first, step as usize));
        }
        pairs.finish()
    }
}

/// Columns that are folded side by side.
const STRIP: usize = 1024;

/// Folds each lane along `axis`, and writes `finish` of the results in row-major order.
pub(crate) fn fold_axis<'a, T: Scalar, F: Fold<T>, U: Copy + Send>(
    output: &'a mut Slots<U>,
    view: &DynView<'_, T>,
    axis: usize,
    finish: impl Fn(F::Partial) -> U + Copy + Send,
) -> &'a mut [U] {
    let (kept, len, stride) = view.walk_around(axis);
    assert_eq!(output.len(), kept.len());
    if len == 0 || output.is_empty() {
        return uninit::fill(output, finish(F::empty()));
    }
    let mut axes = [(1, [0; 2]); MAX_RANK];
    let (axes, mut step) = (&mut axes[..kept.axes().len()], 1);
    for (axis, &(size, [stride])) in axes.iter_mut().zip(kept.axes()).rev() {
        *axis = (size, [stride, step]);
        step *= size as isize;
    }
    // Lanes can be folded one after another, or side by side, with one lane in each place of a
    // vector. Side by side needs a kept axis to lie across them: the one with the smallest stride,
    // but not a short one if the lanes are short too. It pays if that axis has a smaller stride than
    // the lanes have, or if a lane is too short to fill the vectors alone.
    let merit = |&axis: &usize| {
        let (size, [stride, _]) = axes[axis];
        (len < LONG && size < 8, stride == 0, stride.unsigned_abs())
    };
    let short = if F::SLOW_START { LONG } else { LONG / 2 };
    let across = (0..axes.len()).min_by_key(merit).filter(|&axis| {
        len < short || (1..stride.unsigned_abs()).contains(&axes[axis].1[0].unsigned_abs())
    });
    let mut kept = Walk::new(&[], [&[], &[]]);
    for axis in (0..axes.len()).filter(|&axis| Some(axis) != across) {
        kept.push(axes[axis]);
    }
    Along {
        output: output.as_mut_ptr().cast(),
        first: view.first(),
        kept,
        across: across.map(|axis| axes[axis]),
        len,
        stride,
        finish,
        fold: PhantomData::<fn() -> F>,
    }
    .run();
    // SAFETY: the kept axes and `across` number each result once, and `run` has written them all.
    unsafe { uninit::assume_init(output) }
}

/// Some of the work of [`fold_axis`], which alone makes one.
/// Each kept axis has its stride in the input and the output.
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
                    let partial = fold_walk::<T, F>(self.first.offset(from), &line);
                    self.output.offset(to).write((self.finish)(partial));
                }
            }
        }
    }

    fn side_by_side(self, (width, [gap, step]): Step<2>) {
        let mut buffer = [MaybeUninit::uninit(); STRIP];
        let partials = uninit::fill(&mut buffer[..width.min(STRIP)], F::empty());
        for [from, to] in self.kept.offsets() {
            // SAFETY: the rows are the folded axis, which is not empty, and the columns a kept one.
            let rows = unsafe {
                Matrix::new(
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
                    dispatch::finish_folds(Finish(output, partials, self.finish));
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
                        .write((self.finish)(fold_line::<T, F>(line)));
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

/// The two halves of `walk` along `axis`, each with the offsets at which it starts.
fn halves(walk: &Walk<2>, axis: usize) -> [(Walk<2>, [isize; 2]); 2] {
    let (len, strides) = walk.axes()[axis];
    let middle = middle(len);
    [(0, middle), (middle, len - middle)].map(|(start, len)| {
        let mut half = walk.shortened(axis, len);
        if len == 1 {
            half.remove(axis);
        }
        (half, strides.map(|stride| stride * start as isize))
    })
}
