//! The gradients of a convolution, as products with a few rows of the unfolded images at a time.

use super::add;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::matmul::multiply;
use crate::kernels::matrix::Matrix;
use crate::kernels::nn::Slide;
use crate::kernels::uninit;
use crate::scalar::Real;
use std::ops::Range;

/// A convolution with no empty axis. The counts of channels and filters are those of one group.
#[derive(Clone, Copy)]
pub(crate) struct Convolution {
    pub(crate) batch: usize,
    pub(crate) groups: usize,
    pub(crate) channels: usize,
    pub(crate) filters: usize,
    pub(crate) slides: [Slide; 2],
}

impl Convolution {
    /// Each pair is the output for one operand, which may be empty, and the cells of the other.
    pub(crate) fn backward<T: Real>(
        self,
        (to_images, filters): (&mut [T], &[T]),
        (to_filters, images): (&mut [T], &[T]),
        gradient: &[T],
    ) {
        let [y, x] = self.slides;
        let (depth, [down, across]) = (self.channels * y.taps * x.taps, [y.count(), x.count()]);
        // The unfolded part stays in cache, unless that would leave the products too thin.
        let (step, all_rows) = (
            ((1 << 15) / depth).clamp(256, 1024).div_ceil(across),
            self.batch * down,
        );
        let step = if step < down {
            step
        } else {
            step.next_multiple_of(down)
        };
        let (mut block, mut unfolded, mut part, mut bands) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (group, first) in (0..self.groups)
            .flat_map(|group| (0..all_rows).step_by(step).map(move |first| (group, first)))
        {
            let (end, weights) = (
                all_rows.min(first + step),
                group * self.filters * depth..(group + 1) * self.filters * depth,
            );
            bands.clear();
            bands.extend((first / down..end.div_ceil(down)).map(|image| Band {
                image: image * self.groups + group,
                rows: first.saturating_sub(image * down)..down.min(end - image * down),
                first: (image * down).saturating_sub(first) * across,
            }));
            block.clear();
            for (filter, band) in
                (0..self.filters).flat_map(|filter| bands.iter().map(move |band| (filter, band)))
            {
                let plane = &gradient[(band.image * self.filters + filter) * down * across..];
                block.extend_from_slice(&plane[band.rows.start * across..band.rows.end * across]);
            }
            let (pixels, bands) = ((end - first) * across, bands.as_slice());
            let block = Matrix::from_slice(&block, [self.filters, pixels]);
            if !to_filters.is_empty() {
                unfolded.clear();
                unfolded.resize(depth * pixels, T::ZERO);
                dispatch::backward(Runs {
                    of: self,
                    bands,
                    unfolded: &mut unfolded,
                    pixels,
                    images,
                });
                let unfolded = Matrix::from_slice(&unfolded, [depth, pixels]).transposed();
                uninit::refill(&mut part, weights.len(), |c| multiply(c, block, unfolded));
                add(&mut to_filters[weights.clone()], &part);
            }
            if !to_images.is_empty() {
                let filters =
                    Matrix::from_slice(&filters[weights], [self.filters, depth]).transposed();
                uninit::refill(&mut unfolded, depth * pixels, |c| {
                    multiply(c, filters, block)
                });
                dispatch::backward(Runs {
                    of: self,
                    bands,
                    unfolded: &mut unfolded,
                    pixels,
                    images: &mut *to_images,
                });
            }
        }
    }
}

/// Some rows of the result for one image and group, and the place of their first pixel among those unfolded.
struct Band {
    image: usize,
    rows: Range<usize>,
    first: usize,
}

/// A way between the images and their unfolded rows.
trait Transfer<T> {
    /// Whether it reads the unfolded rows.
    const FOLDS: bool;

    /// Moves the cells of `unfolded`, to or from those of the images that are `stride` apart from `first` on.
    fn run(&mut self, unfolded: &mut [T], first: usize, stride: usize);
}

impl<T: Real> Transfer<T> for &[T] {
    const FOLDS: bool = false;

    #[inline(always)]
    fn run(&mut self, unfolded: &mut [T], first: usize, stride: usize) {
        match stride {
            1 => unfolded.copy_from_slice(&self[first..][..unfolded.len()]),
            _ => unfolded
                .iter_mut()
                .zip(self[first..].chunks(stride))
                .for_each(|(to, from)| *to = from[0]),
        }
    }
}

impl<T: Real> Transfer<T> for &mut [T] {
    const FOLDS: bool = true;

    #[inline(always)]
    fn run(&mut self, unfolded: &mut [T], first: usize, stride: usize) {
        match stride {
            1 => self[first..]
                .iter_mut()
                .zip(unfolded)
                .for_each(|(to, from)| *to += *from),
            _ => self[first..]
                .chunks_mut(stride)
                .zip(unfolded)
                .for_each(|(to, from)| to[0] += *from),
        }
    }
}

/// Each run of cells that a tap has within the images. `unfolded` has a row of `pixels` for each tap.
struct Runs<'a, T, F> {
    of: Convolution,
    bands: &'a [Band],
    unfolded: &'a mut [T],
    pixels: usize,
    images: F,
}

impl<T: Real, F: Transfer<T>> Loop for Runs<'_, T, F> {
    #[inline(always)]
    fn run<Level>(mut self) {
        let Convolution {
            channels,
            slides: [y, x],
            ..
        } = self.of;
        // Rows that are as long as the image's, and follow one another there too, are one run with gaps.
        let (across, are_joined) = (x.count(), [y.stride, x.stride, x.count()] == [1, 1, x.len]);
        for (down, along) in
            (0..y.taps).flat_map(|down| (0..x.taps).map(move |along| (down, along)))
        {
            let (landed, columns) = (y.landing(down), x.landing(along));
            for (channel, band) in
                (0..channels).flat_map(|channel| self.bands.iter().map(move |band| (channel, band)))
            {
                let rows = landed.start.max(band.rows.start)..landed.end.min(band.rows.end);
                if rows.is_empty() || columns.is_empty() {
                    continue;
                }
                let tap = (channel * y.taps + down) * x.taps + along;
                let start = tap * self.pixels
                    + band.first
                    + (rows.start - band.rows.start) * across
                    + columns.start;
                let unfolded =
                    &mut self.unfolded[start..][..(rows.len() - 1) * across + columns.len()];
                let first = ((band.image * channels + channel) * y.len + y.cell(rows.start, down))
                    * x.len
                    + x.cell(columns.start, along);
                if !are_joined {
                    for (at, row) in unfolded.chunks_mut(across).enumerate() {
                        self.images.run(
                            &mut row[..columns.len()],
                            first + at * y.stride * x.len,
                            x.stride,
                        );
                    }
                    continue;
                }
                if !F::FOLDS {
                    self.images.run(unfolded, first, 1);
                }
                for gap in columns.len()..across {
                    (0..rows.len() - 1).for_each(|row| unfolded[row * across + gap] = T::ZERO);
                }
                if F::FOLDS {
                    self.images.run(unfolded, first, 1);
                }
            }
        }
    }
}
