//! Reductions and scans.

use super::{Computed, Flat, Lanes, Node, around, dense, per_lane, shaped, viewed};
use crate::kernels::sort::Direction;
use crate::ops::zip;
use crate::scalar::{cast, is_nan};
use crate::shape::{Dim, Dyn, One, Shape};
use crate::tensor::trace::Reduction;
use crate::tensor::{Tensor, View};
use std::iter::StepBy;
use std::ops::Range;

/// The places of each lane's cells.
fn places(lanes: Lanes) -> impl Iterator<Item = StepBy<Range<usize>>> {
    let [outer, len, inner] = lanes.sizes();
    (0..outer * inner).map(move |lane| {
        (lane / inner * len * inner + lane % inner..(lane / inner + 1) * len * inner).step_by(inner)
    })
}

/// The gradient of the running products of each lane, with no division, since a cell may be zero.
fn through_products<R: Computed>(g: &mut [R], x: &[R], lanes: Lanes) {
    for lane in places(lanes) {
        let (mut later, mut earlier) = (R::ZERO, R::ONE);
        for at in lane.clone().rev() {
            g[at] += later;
            later = g[at] * x[at];
        }
        for at in lane {
            g[at] *= earlier;
            earlier *= x[at];
        }
    }
}

/// Shares `g` among the cells of each lane, in proportion to `hits`.
fn shared<R: Computed>(
    mut hits: Tensor<R, Lanes>,
    g: Tensor<R, (Dyn, One, Dyn)>,
) -> Tensor<R, Lanes> {
    zip((g / hits.sum_keep::<1>(),)).update(&mut hits, |hit, share| {
        if hit == R::ZERO { hit } else { hit * share }
    });
    hits
}

impl Node<'_> {
    pub(super) fn reduce<R: Computed>(
        &mut self,
        reduction: Reduction,
        axes: Range<usize>,
        g: Flat<R>,
    ) {
        if self.sizes(0).contains(&0) {
            return;
        }
        let lanes = around(self.sizes(0), axes);
        let (g, count) = (
            shaped(g, per_lane(lanes)),
            cast::<f64, R>(lanes.1.size() as f64),
        );
        let slopes = match reduction {
            Reduction::Sum => g.view().stretch(lanes).to_dense(),
            Reduction::Mean => (g / count).view().stretch(lanes).to_dense(),
            _ => self.by_cells(reduction, viewed(&dense(self.cells(0)), lanes), g),
        };
        self.send(0, slopes);
    }

    fn by_cells<R: Computed>(
        &self,
        reduction: Reduction,
        x: View<'_, R, Lanes>,
        g: Tensor<R, (Dyn, One, Dyn)>,
    ) -> Tensor<R, Lanes> {
        let (lanes, zero) = (x.shape(), R::ZERO);
        let (count, y) = (cast::<f64, R>(lanes.1.size() as f64), || {
            viewed(
                self.result::<R>().as_slice().expect("a result is dense"),
                per_lane(lanes),
            )
        });
        let centred = |scale: Tensor<R, (Dyn, One, Dyn)>| {
            zip((x, x.mean_keep::<1>(), scale)).map(|x, mean, scale| (x - mean) * scale)
        };
        match reduction {
            Reduction::Sum | Reduction::Mean => unreachable!("these read no cells"),
            Reduction::Variance => centred(g * ((R::ONE + R::ONE) / count)),
            Reduction::Deviation => {
                centred(zip((g, y())).map(|g, y| if y == zero { zero } else { g / y / count }))
            }
            Reduction::Extreme => shared(zip((x, y())).map(|x, y| cast(x == y || is_nan(x))), g),
            Reduction::NanSum => zip((x, g)).map(|x, g| if is_nan(x) { zero } else { g }),
            Reduction::NanMean => shared(x.map(|x| cast(!is_nan(x))), g),
            // Not from the result, which has lost the digits of large cells.
            Reduction::LogSumExp => shared((x - x.max_keep::<1>()).exp(), g),
            Reduction::Product => {
                let mut slopes = Tensor::zeros_shaped(lanes);
                slopes
                    .view_mut()
                    .index_axis::<1>(lanes.1.size() - 1)
                    .assign(g.squeeze::<1>());
                through_products(slopes.as_mut_slice(), x.as_slice(), lanes);
                slopes
            }
            Reduction::Quantile(q) => {
                let (order, mut slopes) = (
                    self.order::<R>(lanes, Direction::Ascending),
                    Tensor::zeros_shaped(lanes),
                );
                let ([_, len, inner], order) = (lanes.sizes(), order.as_slice());
                for (mut lane, g) in places(lanes).zip(&g) {
                    let first = lane.next().expect("the lane is not empty");
                    let cell = |rank: usize| first + order[first + rank * inner] as usize * inner;
                    // A NaN sorts last, and is the result.
                    let place = if is_nan(x.as_slice()[cell(len - 1)]) {
                        1.0
                    } else {
                        q
                    } * (len - 1) as f64;
                    slopes.as_mut_slice()[cell(place.floor() as usize)] +=
                        g * cast(1.0 - place.fract());
                    slopes.as_mut_slice()[cell(place.ceil() as usize)] += g * cast(place.fract());
                }
                slopes
            }
            #[cfg(feature = "linalg")]
            Reduction::Norm(p) => {
                use super::cellwise::sign;
                use crate::scalar::function::{Function2, Pow};
                match p {
                    0.0 => Tensor::zeros_shaped(lanes),
                    2.0 => {
                        zip((x, y(), g)).map(|x, y, g| if y == zero { zero } else { g * (x / y) })
                    }
                    _ if p.is_infinite() => {
                        shared(
                            zip((x, y())).map(|x, y| cast(R::magnitude(x) == y || is_nan(x))),
                            g,
                        ) * x.map(sign)
                    }
                    _ => zip((x, y(), g)).map(|x, y, g| match x == zero || y == zero {
                        true => zero,
                        false => g * sign(x) * Pow::anywhere(R::magnitude(x) / y, cast(p - 1.0)),
                    }),
                }
            }
        }
    }

    pub(super) fn cumsum<R: Computed>(&mut self, axis: usize, g: Flat<R>) {
        let lanes = shaped(g, around(self.sizes(0), axis..axis + 1));
        self.send(0, lanes.flip::<1>().cumsum::<1>().flip::<1>().into_dense());
    }

    pub(super) fn cumprod<R: Computed>(&mut self, axis: usize, mut g: Flat<R>) {
        through_products(
            g.as_mut_slice(),
            &dense(self.cells(0)),
            around(self.sizes(0), axis..axis + 1),
        );
        self.send(0, g);
    }
}
