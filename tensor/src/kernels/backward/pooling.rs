//! The gradients of pooling, for dense planes with no empty axis.

use crate::kernels::dispatch::{self, Loop};
use crate::kernels::nn::Slide;
use crate::kernels::nn::halves::{LANES, are_blocks, of_pairs, strip, vector, wins};
use crate::kernels::uninit::{self, Slots, Writer};
use crate::scalar::{Real, cast};
use std::ops::Range;

/// For each tap, the rows and the columns of the windows in which it is no padding, and its cell in the first.
fn taps([y, x]: [Slide; 2]) -> Vec<(Range<usize>, Range<usize>, usize)> {
    let all = (0..y.taps).flat_map(|down| (0..x.taps).map(move |along| (down, along)));
    let landed = all.filter_map(|(down, along)| {
        let (rows, columns) = (y.landing(down), x.landing(along));
        let cell = (!rows.is_empty() && !columns.is_empty())
            .then(|| y.cell(rows.start, down) * x.len + x.cell(columns.start, along))?;
        Some((rows, columns, cell))
    });
    landed.collect()
}

pub(crate) fn average_pool<T: Real>(output: &mut [T], gradient: &[T], slides @ [y, x]: [Slide; 2]) {
    let (taps, across, share): (_, _, T) = (
        taps(slides),
        x.count(),
        cast(1.0 / (y.taps * x.taps) as f64),
    );
    for (plane, windows) in output
        .chunks_exact_mut(y.len * x.len)
        .zip(gradient.chunks_exact(y.count() * across))
    {
        for (rows, columns, first) in &taps {
            for (at, row) in rows.clone().enumerate() {
                let cells = plane[first + at * y.stride * x.len..].chunks_mut(x.stride);
                cells
                    .zip(&windows[row * across..][columns.clone()])
                    .for_each(|(cell, &slope)| cell[0] += slope * share);
            }
        }
    }
}

/// A window's gradient goes to its first greatest cell, or to its last NaN, as in PyTorch.
pub(crate) fn max_pool<'a, T: Real>(
    output: &'a mut Slots<T>,
    gradient: &[T],
    planes: &[T],
    slides: [Slide; 2],
) -> &'a mut [T] {
    if are_blocks(slides) {
        let mut output = Writer::new(output);
        dispatch::backward(Blocks {
            output: &mut output,
            gradient,
            planes,
            width: slides[1].len,
        });
        return output.finish();
    }
    let output = uninit::fill(output, T::ZERO);
    dispatch::backward(MaxPool {
        output,
        gradient,
        planes,
        slides,
    });
    output
}

/// The steps of `nn::halves`, backwards.
struct Blocks<'a, 'o, T> {
    output: &'a mut Writer<'o, T>,
    gradient: &'a [T],
    planes: &'a [T],
    width: usize,
}

impl<T: Real> Loop for Blocks<'_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let (half, strip) = (self.width / 2, strip(self.width));
        let [mut pairs, mut shares, mut blocks] =
            [2, 2, 4].map(|part| vec![T::ZERO; strip / part + LANES]);
        for (cells, gradient) in self
            .planes
            .chunks(strip)
            .zip(self.gradient.chunks(strip / 4))
        {
            of_pairs(&mut pairs, cells);
            blocks[..gradient.len()].copy_from_slice(gradient);
            for first in (0..gradient.len()).step_by(half) {
                for is_bottom in [false, true] {
                    for at in (0..half).step_by(LANES) {
                        let (top, bottom) = (
                            vector(&pairs, 2 * first + at),
                            vector(&pairs, 2 * first + half + at),
                        );
                        let mut share = vector(&blocks, first + at);
                        for lane in 0..LANES {
                            share[lane] = if wins(bottom[lane], top[lane]) == is_bottom {
                                share[lane]
                            } else {
                                T::ZERO
                            };
                        }
                        shares[2 * first + usize::from(is_bottom) * half + at..][..LANES]
                            .copy_from_slice(&share);
                        std::hint::black_box(());
                    }
                }
            }
            let (cells, shares) = (cells.as_chunks::<2>().0, &shares[..cells.len() / 2]);
            self.output.extend_with(
                shares.len(),
                #[inline(always)]
                |at| {
                    let ([left, right], share) = (cells[at], shares[at]);
                    let is_right = wins(right, left);
                    [
                        if is_right { T::ZERO } else { share },
                        if is_right { share } else { T::ZERO },
                    ]
                },
            );
        }
    }
}

struct MaxPool<'a, T> {
    output: &'a mut [T],
    gradient: &'a [T],
    planes: &'a [T],
    slides: [Slide; 2],
}

impl<T: Real> Loop for MaxPool<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let slides @ [y, x] = self.slides;
        let (across, area, count) = (x.count(), y.len * x.len, y.count() * x.count());
        // A window's first cell that is no padding is chosen, until a greater one is found.
        let (taps, mut firsts) = (taps(slides), vec![area; count]);
        let places = |(rows, columns, first): &(Range<usize>, Range<usize>, usize),
                      cells: &mut [usize]| {
            for (at, row) in rows.clone().enumerate() {
                for (step, cell) in cells[row * across..][columns.clone()]
                    .iter_mut()
                    .enumerate()
                {
                    *cell = first + at * y.stride * x.len + step * x.stride;
                }
            }
        };
        taps.iter().rev().for_each(|tap| places(tap, &mut firsts));
        let (mut best, mut chosen) = (vec![T::LOWEST; count], firsts.clone());
        let planes = self
            .output
            .chunks_exact_mut(area)
            .zip(self.planes.chunks_exact(area));
        for ((output, plane), gradient) in planes.zip(self.gradient.chunks_exact(count)) {
            best.fill(T::LOWEST);
            chosen.copy_from_slice(&firsts);
            for (rows, columns, first) in &taps {
                for (at, row) in rows.clone().enumerate() {
                    let (start, windows) = (
                        first + at * y.stride * x.len,
                        row * across + columns.start..row * across + columns.end,
                    );
                    let cells = plane[start..]
                        .chunks(x.stride)
                        .zip((start..).step_by(x.stride));
                    for ((best, chosen), (value, cell)) in best[windows.clone()]
                        .iter_mut()
                        .zip(&mut chosen[windows])
                        .zip(cells)
                    {
                        let wins = wins(value[0], *best);
                        *chosen = std::hint::select_unpredictable(wins, cell, *chosen);
                        *best = std::hint::select_unpredictable(wins, value[0], *best);
                    }
                }
            }
            // A window of nothing but padding has no cell.
            for (&cell, &slope) in chosen.iter().zip(gradient) {
                if let Some(total) = output.get_mut(cell) {
                    *total += slope;
                }
            }
        }
    }
}
