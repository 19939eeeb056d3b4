//! Softmax and its relatives, the norms, convolution, pooling and attention.

use super::{Computed, Flat, Node, around, broadcast, dense, matrices, per_lane, shaped, viewed};
use crate::kernels::backward::{self, Convolution};
use crate::kernels::nn::Slide;
use crate::kernels::nn::attention::Mask;
use crate::ops::zip;
use crate::scalar::cast;
use crate::shape::{self, Dim, Dyn};
use crate::tensor::Tensor;
use crate::tensor::trace::Attention;

fn zeros<R: Computed>(sizes: &[usize], is_wanted: bool) -> Flat<R> {
    Tensor::zeros_shaped((Dyn::new(if is_wanted { shape::count(sizes) } else { 0 }),))
}

impl Node<'_> {
    pub(super) fn softmax<R: Computed>(&mut self, axis: usize, g: Flat<R>) {
        let (lanes, y) = (
            around(self.sizes(0), axis..axis + 1),
            dense(self.result::<R>()),
        );
        let (mut g, y) = (shaped(g, lanes) * viewed(&y, lanes), viewed(&y, lanes));
        zip((y, g.sum_keep::<1>())).update(&mut g, |g, y, total| g - y * total);
        self.send(0, g);
    }

    pub(super) fn log_softmax<R: Computed>(&mut self, axis: usize, g: Flat<R>) {
        let (lanes, y) = (
            around(self.sizes(0), axis..axis + 1),
            dense(self.result::<R>()),
        );
        let mut g = shaped(g, lanes);
        zip((viewed(&y, lanes).exp(), g.sum_keep::<1>()))
            .update(&mut g, |g, y, total| g - y * total);
        self.send(0, g);
    }

    pub(super) fn cross_entropy<R: Computed>(&mut self, g: Flat<R>) {
        let rank = self.sizes(0).len();
        let lanes = around(self.sizes(0), rank - 1..rank);
        let mut slopes = viewed(&dense(self.cells::<R>(0)), lanes).softmax::<1>();
        let rows = slopes.as_mut_slice().chunks_exact_mut(lanes.1.size());
        for ((row, class), &g) in rows.zip(self.cells::<i64>(1).values()).zip(g.as_slice()) {
            row[class as usize] -= R::ONE;
            row.iter_mut().for_each(|slope| *slope *= g);
        }
        self.send(0, slopes);
    }

    pub(super) fn norm<R: Computed>(
        &mut self,
        axis: usize,
        epsilon: f64,
        is_centred: bool,
        g: Flat<R>,
    ) {
        let (sizes, x) = (self.sizes(0), dense(self.cells::<R>(0)));
        let (lanes, epsilon_as_cell) = (around(sizes, axis..axis + 1), cast::<f64, R>(epsilon));
        let (x, mut g) = (viewed(&x, lanes), shaped(g, lanes));
        let spread = (if is_centred {
            x.var_keep::<1>()
        } else {
            x.square().mean_keep::<1>()
        } + epsilon_as_cell)
            .sqrt();
        let y = if is_centred {
            x.layer_norm::<1>(epsilon)
        } else {
            x / &spread
        };
        if self.wants(2) {
            self.send_stretched(2, sizes, g.view().into_flat());
        }
        if self.wants(1) {
            self.send_stretched(1, sizes, (&g * &y).into_flat());
        }
        if !self.wants(0) {
            return;
        }
        if self.inputs.len() > 1 {
            g *= viewed(&dense(self.cells::<R>(1)), (lanes.1, shape::One));
        }
        let along = (&g * &y).mean_keep::<1>();
        let mean = if is_centred {
            g.mean_keep::<1>()
        } else {
            Tensor::zeros_shaped(per_lane(lanes))
        };
        zip((y, along, mean, spread.reciprocal())).update(&mut g, |g, y, along, mean, factor| {
            (g - mean - y * along) * factor
        });
        self.send(0, g);
    }

    pub(super) fn convolve<R: Computed>(&mut self, slides: [Slide; 2], groups: usize, g: Flat<R>) {
        let (images, filters) = (self.sizes(0), self.sizes(1));
        if images.contains(&0) || filters.contains(&0) {
            return;
        }
        let convolution = Convolution {
            batch: images[0],
            groups,
            channels: filters[1],
            filters: filters[0] / groups,
            slides,
        };
        let [mut to_images, mut to_filters] =
            [0, 1].map(|at| zeros::<R>(self.sizes(at), self.wants(at)));
        let [images, filters] =
            [0, 1].map(|at| self.wants(1 - at).then(|| dense(self.cells::<R>(at))));
        convolution.backward(
            (
                to_images.as_mut_slice(),
                filters.as_deref().unwrap_or_default(),
            ),
            (
                to_filters.as_mut_slice(),
                images.as_deref().unwrap_or_default(),
            ),
            g.as_slice(),
        );
        self.send(0, to_images);
        self.send(1, to_filters);
    }

    pub(super) fn max_pool<R: Computed>(&mut self, slides: [Slide; 2], g: Flat<R>) {
        let planes = dense(self.cells::<R>(0));
        if !planes.is_empty() {
            let shape = (Dyn::<()>::new(planes.len()),);
            self.send(
                0,
                Tensor::from_kernel(shape, |output| {
                    backward::max_pool(output, g.as_slice(), &planes, slides)
                }),
            );
        }
    }

    pub(super) fn average_pool<R: Computed>(&mut self, slides: [Slide; 2], g: Flat<R>) {
        self.add_with(0, |totals| {
            backward::average_pool(totals, g.as_slice(), slides)
        });
    }

    pub(super) fn attend<R: Computed>(&mut self, kind: Attention, g: Flat<R>) {
        let [(own, queries), (other, keys), (_, values)] =
            [0, 1, 2].map(|at| matrices(self.sizes(at)));
        let shapes = [queries, keys, values, [queries[0], keys[0]]]
            .map(|last| broadcast(&[own, other], &last));
        let scores = shapes[3].sizes();
        let mask = match kind {
            Attention::All => Mask::All,
            Attention::Causal => Mask::Causal,
            Attention::Masked => Mask::Allowed(self.cells::<bool>(3).stretched(scores)),
            Attention::Biased => Mask::Bias(self.cells::<R>(3).stretched(scores)),
        };
        let mut slopes =
            [0, 1, 2, 3].map(|at| zeros::<R>(shapes[at].sizes(), at < 3 || self.wants(at)));
        let outputs = slopes.each_mut().map(|cells| cells.as_mut_slice());
        backward::attention(
            outputs,
            g.as_slice(),
            matrices(scores).0,
            [0, 1, 2].map(|at| self.cells(at)),
            mask,
        );
        for (at, slopes) in slopes.into_iter().enumerate().take(self.inputs.len()) {
            self.send_stretched(at, shapes[at].sizes(), slopes);
        }
    }
}
