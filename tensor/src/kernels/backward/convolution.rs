//! The gradients of a convolution, as products with a few rows of the unfolded images at a time.

use super::add;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::matmul::multiply;
use crate::kernels::matrix::Matrix;
use crate::kernels::nn::Slide;
use crate::kernels::uninit;
use crate::scalar::Real;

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
        let (depth, across, all_rows) = (
            self.channels * y.taps * x.taps,
            x.count(),
            self.batch * y.count(),
        );
        // The unfolded part stays in cache, unless that would leave the products too thin.
        let step = ((1 << 15) / depth).clamp(256, 1024).div_ceil(across);
        let (mut block, mut unfolded, mut part, mut rows) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (group, first) in (0..self.groups)
            .flat_map(|group| (0..all_rows).step_by(step).map(move |first| (group, first)))
        {
            rows.clear();
            rows.extend(
                (first..all_rows.min(first + step))
                    .map(|row| (row / y.count() * self.groups + group, row % y.count())),
            );
            let (pixels, weights) = (
                rows.len() * across,
                group * self.filters * depth..(group + 1) * self.filters * depth,
            );
            block.clear();
            for filter in 0..self.filters {
                for rows in rows.chunk_by(|a, b| a.0 == b.0) {
                    let start =
                        ((rows[0].0 * self.filters + filter) * y.count() + rows[0].1) * across;
                    block.extend_from_slice(&gradient[start..][..rows.len() * across]);
                }
            }
            let block = Matrix::from_slice(&block, [self.filters, pixels]);
            if !to_filters.is_empty() {
                unfolded.clear();
                unfolded.resize(depth * pixels, T::ZERO);
                dispatch::backward(Runs {
                    of: self,
                    rows: &rows,
                    transfer: Unfold {
                        images,
                        unfolded: &mut unfolded,
                    },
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
                    rows: &rows,
                    transfer: Fold {
                        images: &mut *to_images,
                        unfolded: &unfolded,
                    },
                });
            }
        }
    }
}

/// Moves `len` cells between a row of the unfolded matrix and one of an image, where they are `stride` apart.
trait Transfer {
    fn run(&mut self, unfolded: usize, image: usize, len: usize, stride: usize);
}

struct Unfold<'a, T> {
    images: &'a [T],
    unfolded: &'a mut [T],
}

impl<T: Real> Transfer for Unfold<'_, T> {
    #[inline(always)]
    fn run(&mut self, unfolded: usize, image: usize, len: usize, stride: usize) {
        let (to, from) = (
            &mut self.unfolded[unfolded..][..len],
            &self.images[image..][..=(len - 1) * stride],
        );
        match stride {
            1 => to.copy_from_slice(from),
            _ => to
                .iter_mut()
                .zip(from.chunks(stride))
                .for_each(|(to, from)| *to = from[0]),
        }
    }
}

struct Fold<'a, T> {
    images: &'a mut [T],
    unfolded: &'a [T],
}

impl<T: Real> Transfer for Fold<'_, T> {
    #[inline(always)]
    fn run(&mut self, unfolded: usize, image: usize, len: usize, stride: usize) {
        let (to, from) = (
            &mut self.images[image..][..=(len - 1) * stride],
            &self.unfolded[unfolded..][..len],
        );
        match stride {
            1 => {
                // Rows are short, so a loop of whole vectors leaves less for single cells than the compiler's would.
                let ((to, to_rest), (from, from_rest)) =
                    (to.as_chunks_mut::<4>(), from.as_chunks::<4>());
                for (to, from) in to.iter_mut().zip(from) {
                    *to = [
                        to[0] + from[0],
                        to[1] + from[1],
                        to[2] + from[2],
                        to[3] + from[3],
                    ];
                    std::hint::black_box(());
                }
                to_rest
                    .iter_mut()
                    .zip(from_rest)
                    .for_each(|(to, &from)| *to += from);
            }
            _ => to
                .chunks_mut(stride)
                .zip(from)
                .for_each(|(to, &from)| to[0] += from),
        }
    }
}

/// Each run that a tap has within the image. A row of the result is its image and group, and its place there.
struct Runs<'a, F> {
    of: Convolution,
    rows: &'a [(usize, usize)],
    transfer: F,
}

impl<F: Transfer> Loop for Runs<'_, F> {
    #[inline(always)]
    fn run<Level>(mut self) {
        let (
            Convolution {
                channels,
                slides: [y, x],
                ..
            },
            across,
        ) = (self.of, self.of.slides[1].count());
        for (down, along) in
            (0..y.taps).flat_map(|down| (0..x.taps).map(move |along| (down, along)))
        {
            let (rows, columns) = (y.landing(down), x.landing(along));
            if columns.is_empty() {
                continue;
            }
            for channel in 0..channels {
                let tap = (channel * y.taps + down) * x.taps + along;
                for (at, &(image, row)) in self.rows.iter().enumerate() {
                    if rows.contains(&row) {
                        let line = (image * channels + channel) * y.len + y.cell(row, down);
                        let unfolded = (tap * self.rows.len() + at) * across + columns.start;
                        self.transfer.run(
                            unfolded,
                            line * x.len + x.cell(columns.start, along),
                            columns.len(),
                            x.stride,
                        );
                    }
                }
            }
        }
    }
}
