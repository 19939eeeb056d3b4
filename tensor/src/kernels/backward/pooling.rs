//! The gradients of pooling, for dense planes with no empty axis.

use crate::kernels::dispatch::{self, Loop};
use crate::kernels::nn::Slide;
use crate::scalar::{Real, cast, is_nan};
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
pub(crate) fn max_pool<T: Real>(
    output: &mut [T],
    gradient: &[T],
    planes: &[T],
    slides: [Slide; 2],
) {
    dispatch::backward(MaxPool {
        output,
        gradient,
        planes,
        slides,
    });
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
                        let wins = (value[0] > *best) | is_nan(value[0]);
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
