//! Winograd's convolution F(2×2, 3×3), which takes 16 products for four pixels where the plain one
//! takes 36. Images have their channels last.

use super::layers::{Activation, activate, layer};
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::matmul::{Panels, Rows};
use crate::kernels::uninit::refill;
use crate::scalar::{Real, cast};

/// The points of a tile, each of which has a product of its own.
pub(crate) const POINTS: usize = 16;
/// Tiles that are transformed together.
const BLOCK: usize = 72;
/// Channels that are transformed together. An image must have a multiple of so many.
pub(crate) const LANES: usize = 8;

/// A filter as its weight for each point.
pub(crate) fn transform_filter<T: Real>(filter: [[T; 3]; 3]) -> [T; POINTS] {
    let line = |[a, b, c]: [f64; 3]| [a, (a + b + c) / 2.0, (a - b + c) / 2.0, c];
    let rows = filter.map(|row| line(row.map(cast)));
    std::array::from_fn(|point| cast(line(rows.map(|row| row[point % 4]))[point / 4]))
}

/// Overwrites `output`, which has `tiles` of 2×2 pixels for each image. Those of `input` have two more
/// rows and columns. There are `weights` for each point, whose biases must be zero but for point 5,
/// which is added once to each pixel.
pub(crate) fn convolve<T: Real>(
    output: &mut [T],
    input: &[T],
    [down, across]: [usize; 2],
    weights: [Panels<'_, T, T>; POINTS],
    activation: Activation,
) {
    let (filters, width) = (weights[0].columns, 2 * across + 2);
    let count = output.len() / (4 * filters);
    let channels = input.len() / (count / (down * across)) / ((2 * down + 2) * width);
    let block = count
        .div_ceil(count.div_ceil(BLOCK))
        .next_multiple_of(6)
        .min(count);
    // The padding keeps the points of a tile from falling on one set of the cache.
    let step = POINTS * channels + 16;
    let (mut points, mut products) = (vec![T::ZERO; block * step], [const { Vec::new() }; POINTS]);
    let starts = Vec::from_iter((0..block).map(|tile| tile * step));
    for first in (0..count).step_by(block) {
        let tiles = (first..count.min(first + block))
            .map(|tile| (tile / across / down, tile / across % down, tile % across));
        for ((image, y, x), points) in tiles.clone().zip(points.chunks_exact_mut(step)) {
            let corner = &input[((image * (2 * down + 2) + 2 * y) * width + 2 * x) * channels..];
            dispatch::winograd(Spread {
                points,
                corner,
                channels,
                row: width * channels,
            });
        }
        for (point, product) in products.iter_mut().enumerate() {
            let rows = Rows {
                values: &points,
                starts: &starts[..tiles.len()],
                runs: &[point * channels],
                len: channels,
            };
            refill(product, tiles.len() * filters, |c| {
                layer(c, rows, weights[point], Activation::Identity)
            });
        }
        for (tile, (image, y, x)) in tiles.enumerate() {
            let row = 2 * across * filters;
            let (upper, lower) =
                output[2 * (image * down + y) * row + 2 * x * filters..].split_at_mut(row);
            let products =
                std::array::from_fn(|point| &products[point][tile * filters..][..filters]);
            dispatch::winograd(Gather {
                pixels: [upper, lower],
                products,
            });
        }
    }
    activate(output, activation);
}

#[derive(Clone, Copy)]
struct Channels<T>([T; LANES]);

impl<T: Real> Channels<T> {
    #[inline(always)]
    fn at(values: &[T], start: usize) -> Self {
        Self(
            *values[start..]
                .first_chunk()
                .expect("channels come in whole groups"),
        )
    }

    #[inline(always)]
    fn plus(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(x, y)| *x += y);
        self
    }

    #[inline(always)]
    fn minus(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(x, y)| *x -= y);
        self
    }
}

/// From 4×4 pixels to the points of their tile.
struct Spread<'a, T> {
    points: &'a mut [T],
    corner: &'a [T],
    channels: usize,
    row: usize,
}

#[inline(always)]
fn spread<T: Real>([a, b, c, d]: [Channels<T>; 4]) -> [Channels<T>; 4] {
    [a.minus(c), b.plus(c), c.minus(b), b.minus(d)]
}

impl<T: Real> Loop for Spread<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        for first in (0..self.channels).step_by(LANES) {
            let mut rows = [[Channels([T::ZERO; LANES]); 4]; 4];
            for (y, row) in rows.iter_mut().enumerate() {
                for (x, pixel) in row.iter_mut().enumerate() {
                    *pixel = Channels::at(self.corner, y * self.row + x * self.channels + first);
                }
                *row = spread(*row);
            }
            let [a, b, c, d] = &rows;
            for x in 0..4 {
                for (y, point) in spread([a[x], b[x], c[x], d[x]]).iter().enumerate() {
                    self.points[(4 * y + x) * self.channels + first..][..LANES]
                        .copy_from_slice(&point.0);
                }
            }
        }
    }
}

/// From the products of a tile's points to its 2×2 pixels.
struct Gather<'a, T> {
    pixels: [&'a mut [T]; 2],
    products: [&'a [T]; POINTS],
}

#[inline(always)]
fn gather<T: Real>([a, b, c, d]: [Channels<T>; 4]) -> [Channels<T>; 2] {
    [a.plus(b).plus(c), b.minus(c).minus(d)]
}

impl<T: Real> Loop for Gather<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let filters = self.products[0].len();
        for first in (0..filters).step_by(LANES) {
            let mut rows = [[Channels([T::ZERO; LANES]); 2]; 4];
            for (row, [a, b, c, d]) in rows.iter_mut().zip(self.products.as_chunks::<4>().0) {
                *row = gather([
                    Channels::at(a, first),
                    Channels::at(b, first),
                    Channels::at(c, first),
                    Channels::at(d, first),
                ]);
            }
            let [a, b, c, d] = &rows;
            for x in 0..2 {
                for (y, pixel) in gather([a[x], b[x], c[x], d[x]]).iter().enumerate() {
                    self.pixels[y][x * filters + first..][..LANES].copy_from_slice(&pixel.0);
                }
            }
        }
    }
}
