//! Windows that slide over whole planes: pooling, and convolutions with few filters or few taps.
//!
//! A padded plane is taken as one long row, so each tap is one long loop however narrow the image. That
//! also computes windows that a stride skips or that wrap round an edge, which are then dropped.

use super::{Slide, halves};
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::uninit::{self, Slots, Writer};
use crate::scalar::{Arithmetic, Number, Real, cast, is_nan};

/// Windows that are worked on at once, which stay in the first cache.
const STRIP: usize = 2048;

/// Copies `plane` into the middle of `padded`.
#[inline(always)]
fn place<T: Number, U: Number>(padded: &mut [U], plane: &[T], [y, x]: [Slide; 2]) {
    let rows = padded[y.pad * x.padded()..].chunks_exact_mut(x.padded());
    for (to, from) in rows.zip(plane.chunks_exact(x.len.max(1))) {
        to[x.pad..]
            .iter_mut()
            .zip(from)
            .for_each(|(to, &from)| *to = cast(from));
    }
}

/// Appends `f` of the windows that count, from rows that are as wide as the padded plane.
#[inline(always)]
fn keep<T: Copy, U: Copy>(output: &mut Writer<'_, U>, windows: &[T], x: Slide, f: impl Fn(T) -> U) {
    let count = x.count();
    for row in windows.chunks_exact(x.padded()) {
        match x.stride {
            1 => output.extend_with(
                count,
                #[inline(always)]
                |at| [f(row[..count][at])],
            ),
            2 if 2 * count <= row.len() => output.extend_with(
                count,
                #[inline(always)]
                |at| [f(row.as_chunks::<2>().0[..count][at][0])],
            ),
            stride => output.extend_with(
                count,
                #[inline(always)]
                |at| [f(row[at * stride])],
            ),
        }
    }
}

/// The greatest or the mean of each window of each of the dense `planes`. Padding counts towards a mean.
pub(crate) fn pool<'a, T: Number, const MAX: bool>(
    output: &'a mut Slots<T>,
    planes: &[T],
    slides @ [y, x]: [Slide; 2],
) -> &'a mut [T] {
    if output.is_empty() {
        return &mut [];
    }
    let (windows, plane) = (y.count() * x.count(), y.len * x.len);
    uninit::fill_in_parallel(
        output,
        windows,
        size_of_val(planes).saturating_mul(4),
        |start, part| {
            let (count, mut output) = (part.len() / windows, Writer::new(part));
            let planes = &planes[start / windows * plane..][..count * plane];
            if const { MAX } && plane > 0 && halves::are_blocks(slides) {
                halves::max_of_blocks(&mut output, planes, x.len);
                return output.finish();
            }
            dispatch::pool(Pool::<T, MAX> {
                output: &mut output,
                planes,
                count,
                slides,
            });
            output.finish()
        },
    )
}

struct Pool<'a, 'o, T, const MAX: bool> {
    output: &'a mut Writer<'o, T>,
    planes: &'a [T],
    count: usize,
    slides: [Slide; 2],
}

#[inline(always)]
fn combine<T: Number, const MAX: bool>(totals: &mut [T], values: &[T], is_first: bool) {
    let pairs = totals.iter_mut().zip(values);
    match (is_first, MAX) {
        (true, _) => pairs.for_each(|(total, &x)| *total = x),
        (_, true) => {
            pairs.for_each(|(total, &x)| *total = if (x > *total) | is_nan(x) { x } else { *total })
        }
        (_, false) => pairs.for_each(|(total, &x)| *total = T::plus(*total, x)),
    }
}

impl<T: Number, const MAX: bool> Loop for Pool<'_, '_, T, MAX> {
    #[inline(always)]
    fn run<Level>(self) {
        let (slides @ [y, x], padding) = (self.slides, if MAX { T::LOWEST } else { T::ZERO });
        let (width, plane, taps): (_, _, T::Wide) =
            (x.padded(), y.len * x.len, cast((y.taps * x.taps) as u64));
        let mut padded = vec![cast::<T, T::Wide>(padding); y.padded().saturating_mul(width)];
        let [mut columns, mut windows] = [(); 2].map(|()| vec![padded[0]; y.count() * width]);
        for number in 0..self.count {
            place(&mut padded, &self.planes[number * plane..][..plane], slides);
            for (row, columns) in columns.chunks_exact_mut(width).enumerate() {
                for tap in 0..y.taps {
                    combine::<_, MAX>(
                        columns,
                        &padded[(row * y.stride + tap * y.dilation) * width..],
                        tap == 0,
                    );
                }
            }
            for (strip, windows) in windows.chunks_mut(STRIP).enumerate() {
                for tap in 0..x.taps {
                    combine::<_, MAX>(
                        windows,
                        columns
                            .get(strip * STRIP + tap * x.dilation..)
                            .unwrap_or(&[]),
                        tap == 0,
                    );
                }
            }
            keep(
                self.output,
                &windows,
                x,
                #[inline(always)]
                |total| {
                    cast(if MAX {
                        total
                    } else {
                        Arithmetic::divide(total, taps)
                    })
                },
            );
        }
    }
}

/// Convolves dense `images` with dense `filters`, which come in `groups` that each see `channels`.
pub(crate) fn convolve<'a, T: Real>(
    output: &'a mut Slots<T>,
    images: &[T],
    filters: &[T],
    [groups, channels]: [usize; 2],
    slides @ [y, x]: [Slide; 2],
) -> &'a mut [T] {
    let (group, plane) = (filters.len() / groups, y.len * x.len);
    let unit = group / (channels * y.taps * x.taps) * y.count() * x.count();
    let cost = output.len().saturating_mul(channels * y.taps * x.taps);
    let area = y.padded().saturating_mul(x.padded());
    uninit::fill_in_parallel(output, unit, cost, |start, part| {
        let (numbers, mut output) = (start / unit..(start + part.len()) / unit, Writer::new(part));
        let padded = &mut vec![T::ZERO; area.saturating_mul(channels).saturating_add(BLOCK)];
        let windows = &mut vec![T::ZERO; y.count() * x.padded() + BLOCK];
        let offset = |tap: usize| {
            let (line, column) = (tap / x.taps, tap % x.taps);
            line / y.taps * area + line % y.taps * y.dilation * x.padded() + column * x.dilation
        };
        let offsets = &Vec::from_iter((0..channels * y.taps * x.taps).map(offset));
        for number in numbers {
            let (planes, filters) = (
                &images[number * channels * plane..][..channels * plane],
                &filters[number % groups * group..][..group],
            );
            dispatch::plane_convolution(Convolve {
                output: &mut output,
                planes,
                filters,
                offsets,
                padded,
                windows,
                slides,
            });
        }
        output.finish()
    })
}

/// So many sums stay in registers. A block may pass the end of its run, so the buffers have one to spare.
const BLOCK: usize = 32;

struct Convolve<'a, 'o, T> {
    output: &'a mut Writer<'o, T>,
    planes: &'a [T],
    filters: &'a [T],
    /// Where each tap of a filter lies in `padded`, from the first.
    offsets: &'a [usize],
    padded: &'a mut [T],
    windows: &'a mut [T],
    slides: [Slide; 2],
}

impl<T: Real> Loop for Convolve<'_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let slides @ [y, x] = self.slides;
        let (width, area) = (x.padded(), y.padded() * x.padded());
        for (padded, plane) in self
            .padded
            .chunks_exact_mut(area)
            .zip(self.planes.chunks_exact((y.len * x.len).max(1)))
        {
            place(padded, plane, slides);
        }
        // Rows that follow one another are one run.
        let cells = y.count() * width;
        let run = if y.stride == 1 { cells } else { width };
        for filter in self.filters.chunks_exact(self.offsets.len()) {
            for number in 0..cells / run {
                for first in (0..run - (x.taps - 1) * x.dilation).step_by(BLOCK) {
                    let corner = &self.padded[number * y.stride * width + first..];
                    let mut sums = [T::ZERO; BLOCK];
                    for (&weight, &offset) in filter.iter().zip(self.offsets) {
                        for (sum, &x) in sums.iter_mut().zip(&corner[offset..][..BLOCK]) {
                            *sum += x * weight;
                        }
                    }
                    self.windows[number * run + first..][..BLOCK].copy_from_slice(&sums);
                }
            }
            keep(
                self.output,
                &self.windows[..cells],
                x,
                #[inline(always)]
                |sum| sum,
            );
        }
    }
}
