//! Filters in the form that their kernel takes, and the convolution of images with them, whatever the
//! shapes' types.
//!
//! The products run with the channels last, so a few images at a time are padded into that order, and
//! the results copied back.

use super::Activation;
use super::linear::Packed;
use super::precision::dense;
use crate::kernels::matmul::Rows;
use crate::kernels::nn::layers::activate;
use crate::kernels::nn::winograd::{self, LANES, POINTS};
use crate::kernels::nn::{Slide, planes};
use crate::scalar::Real;
use crate::shape::{self, Const, Dyn, Shape, Strided};
use crate::tensor::{Tensor, View};

pub(super) type Images = (Dyn, Dyn, Dyn, Dyn);
pub(super) type ImageView<'a, T> = View<'a, T, Images, Strided>;

fn lengths(sizes: [usize; 4]) -> Images {
    shape::from_sizes(&sizes)
}

#[derive(Clone)]
pub(super) struct Filters<T: Real> {
    /// Filters, the channels that each sees, and its rows and columns.
    sizes: [usize; 4],
    groups: usize,
    form: Form<T>,
}

#[derive(Clone)]
enum Form<T: Real> {
    /// The filters as they are, and their biases.
    Planes(Tensor<T, Images>, Vec<T>),
    /// One for each group.
    Direct(Vec<Packed<T, T>>),
    /// One for each point of a tile.
    Winograd(Vec<Packed<T, T>>),
}

impl<T: Real> Filters<T> {
    /// `is_plain` says that they will be used often, with a stride and a dilation of 1.
    #[track_caller]
    pub(super) fn new(filters: ImageView<'_, T>, groups: usize, is_plain: bool) -> Self {
        let sizes @ [count, channels, rows, columns] = filters.sizes();
        assert!(
            groups > 0 && count.is_multiple_of(groups),
            "cannot split {count} filters into {groups} groups"
        );
        let (each, depth) = (
            count / groups,
            channels.saturating_mul(rows).saturating_mul(columns),
        );
        let fills_tiles = [count, channels]
            .iter()
            .all(|&len| len >= 32 && len.is_multiple_of(LANES));
        // A product pays only if many filters share many taps.
        let form = if matches!((each, depth), (..=2, 1..=512) | (..16, 1..=32) | (_, 1..=9)) {
            Form::Planes(filters.to_dense(), vec![T::ZERO; count])
        } else if is_plain && groups == 1 && [rows, columns] == [3, 3] && fills_tiles {
            let filters = filters.to_dense().with_shape((
                Dyn::<()>::new(count),
                Dyn::<()>::new(channels),
                Const::<3>,
                Const::<3>,
            ));
            let points = filters
                .expect("they are 3×3")
                .nest::<3>()
                .nest::<3>()
                .map(winograd::transform_filter)
                .unnest();
            Form::Winograd(points.view().iter_axis::<2>().map(Packed::new).collect())
        } else {
            let taps = filters
                .permute::<0, 2, 3, 1>()
                .to_dense()
                .with_shape(shape::from_sizes::<(Dyn, Dyn, Dyn)>(&[groups, each, depth]));
            Form::Direct(
                taps.expect("the axes are regrouped")
                    .view()
                    .into_strided()
                    .iter_axis::<0>()
                    .map(Packed::new)
                    .collect(),
            )
        };
        Self {
            sizes,
            groups,
            form,
        }
    }

    pub(super) fn taps(&self) -> [usize; 2] {
        [self.sizes[2], self.sizes[3]]
    }

    pub(super) fn set_bias(&mut self, bias: impl Iterator<Item = T>) {
        match &mut self.form {
            Form::Planes(_, cells) => *cells = bias.collect(),
            Form::Direct(groups) => groups
                .iter_mut()
                .flat_map(Packed::bias_mut)
                .zip(bias)
                .for_each(|(cell, value)| *cell = value),
            Form::Winograd(points) => points[5]
                .bias_mut()
                .iter_mut()
                .zip(bias)
                .for_each(|(cell, value)| *cell = value),
        }
    }

    #[track_caller]
    pub(super) fn apply(
        &self,
        images: ImageView<'_, T>,
        slides @ [y, x]: [Slide; 2],
        activation: Activation,
    ) -> Tensor<T, Images> {
        /// Images are taken together until they have so many pixels.
        const PIXELS: usize = 1024;
        let ([batch, found, ..], [count, channels, ..]) = (images.sizes(), self.sizes);
        let expected = channels.saturating_mul(self.groups);
        assert!(
            found == expected,
            "expected images with {expected} channels for these filters, found the shape {:?}",
            images.sizes()
        );
        let shape = lengths([batch, count, y.count(), x.count()]);
        if shape.sizes().contains(&0) {
            return Tensor::zeros_shaped(shape);
        }
        let parts = match &self.form {
            Form::Planes(filters, bias) => {
                let images = dense(images);
                let mut output = Tensor::from_kernel(shape, |output| {
                    planes::convolve(
                        output,
                        images.values(),
                        filters.as_slice(),
                        [self.groups, channels],
                        slides,
                    )
                });
                for (plane, &bias) in output
                    .as_mut_slice()
                    .chunks_exact_mut(y.count() * x.count())
                    .zip(bias.iter().cycle())
                {
                    plane
                        .iter_mut()
                        .filter(|_| bias != T::ZERO)
                        .for_each(|cell| *cell += bias);
                }
                activate(output.as_mut_slice(), activation);
                return output;
            }
            Form::Direct(parts) | Form::Winograd(parts) => parts,
        };
        let (mut output, each) = (Tensor::zeros_shaped(shape), count / self.groups);
        let step = PIXELS.div_ceil(y.count() * x.count());
        for (first, group) in (0..batch)
            .step_by(step)
            .flat_map(|first| (0..self.groups).map(move |group| (first, group)))
        {
            let some = first..batch.min(first + step);
            let images = images
                .slice::<0>(some.clone())
                .slice::<1>(group * channels..(group + 1) * channels);
            let pixels = match self.form {
                Form::Winograd(_) => by_tiles(parts, images, slides, activation),
                _ => directly(&parts[group], images, slides, activation),
            };
            let mut place = output
                .view_mut()
                .slice::<0>(some)
                .slice::<1>(group * each..(group + 1) * each);
            place.assign(
                pixels
                    .view()
                    .slice::<1>(..y.count())
                    .slice::<2>(..x.count())
                    .permute::<0, 3, 1, 2>(),
            );
        }
        output
    }
}

/// The images with their channels last, within zeros, as so many rows and columns.
#[track_caller]
fn padded<T: Real>(
    images: ImageView<'_, T>,
    [y, x]: [Slide; 2],
    [rows, columns]: [usize; 2],
) -> Tensor<T, Images> {
    let ([batch, channels, ..], images) = (images.sizes(), images.permute::<0, 2, 3, 1>());
    if [rows, columns] == [y.len, x.len] {
        return images.to_dense();
    }
    let mut padded = Tensor::zeros_shaped(lengths([batch, rows, columns, channels]));
    padded
        .view_mut()
        .slice::<1>(y.pad..y.pad + y.len)
        .slice::<2>(x.pad..x.pad + x.len)
        .assign(images);
    padded
}

#[track_caller]
fn directly<T: Real>(
    filters: &Packed<T, T>,
    mut images: ImageView<'_, T>,
    [mut y, mut x]: [Slide; 2],
    activation: Activation,
) -> Tensor<T, Images> {
    // A single tap reads only the pixels that it lands on.
    if [y.taps, x.taps, y.pad, x.pad] == [1, 1, 0, 0] {
        images = images.step_by::<2>(y.stride).step_by::<3>(x.stride);
        [y, x] = [y, x].map(|slide| Slide {
            len: slide.count(),
            stride: 1,
            ..slide
        });
    }
    let padded = padded(images, [y, x], [y.padded(), x.padded()]);
    let ([batch, rows, columns, channels], [down, across]) =
        (padded.sizes(), [y.count(), x.count()]);
    let mut starts = Vec::with_capacity(batch * down * across);
    for row in (0..batch * down).map(|row| row / down * rows + row % down * y.stride) {
        starts.extend((0..across).map(|column| (row * columns + column * x.stride) * channels));
    }
    // Neighbouring taps of a row are one run.
    let joined = if x.dilation == 1 { x.taps } else { 1 };
    let taps = (0..y.taps * x.taps).step_by(joined);
    let runs =
        Vec::from_iter(taps.map(|tap| {
            (tap / x.taps * y.dilation * columns + tap % x.taps * x.dilation) * channels
        }));
    let pixels = filters.multiply(
        Rows {
            values: padded.as_slice(),
            starts: &starts,
            runs: &runs,
            len: joined * channels,
        },
        activation,
    );
    let shape = lengths([batch, down, across, pixels.sizes()[1]]);
    pixels.with_shape(shape).expect("the pixels are only split")
}

/// The result has an even number of rows and of columns.
#[track_caller]
fn by_tiles<T: Real>(
    points: &[Packed<T, T>],
    images: ImageView<'_, T>,
    slides: [Slide; 2],
    activation: Activation,
) -> Tensor<T, Images> {
    let tiles = slides.map(|slide| slide.count().div_ceil(2));
    let (padded, weights) = (
        padded(images, slides, tiles.map(|tiles| 2 * tiles + 2)),
        std::array::from_fn::<_, POINTS, _>(|point| points[point].panels()),
    );
    let mut pixels = Tensor::zeros_shaped(lengths([
        images.sizes()[0],
        2 * tiles[0],
        2 * tiles[1],
        weights[0].columns,
    ]));
    winograd::convolve(
        pixels.as_mut_slice(),
        padded.as_slice(),
        tiles,
        weights,
        activation,
    );
    pixels
}
