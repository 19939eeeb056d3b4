//! One epoch of gradient descent on a 64-32-10 ReLU network with a softmax loss.

use crate::harness::{Contender, Suite};
use crate::inputs::matrix;
use crate::outcome::Outcome;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};
use tensor::prelude::*;

const ROWS: usize = 1437;
const BATCH: usize = 32;
const RATE: f32 = 0.05;

#[derive(Clone)]
struct Ours {
    w1: Tensor<f32, Shape![64, 32]>,
    b1: Tensor<f32, Shape![32]>,
    w2: Tensor<f32, Shape![32, 10]>,
    b2: Tensor<f32, Shape![10]>,
}

impl Ours {
    fn step<B: Dim>(&mut self, x: View<f32, Shape![(B), 64]>, y: View<f32, Shape![(B), 10]>) {
        let rate = RATE / x.sizes()[0] as f32;
        let hidden = (x.matmul(&self.w1) + &self.b1).relu();
        let d2 = ((hidden.matmul(&self.w2) + &self.b2).softmax::<1>() - y) * rate;
        let d1 = d2.matmul(self.w2.t()) * hidden.view().relu_derivative();
        self.w2 -= hidden.t().matmul(&d2);
        self.b2 -= d2.sum_axis::<0>();
        self.w1 -= x.t().matmul(&d1);
        self.b1 -= d1.sum_axis::<0>();
    }
}

#[derive(Clone)]
struct Theirs {
    w1: Array2<f32>,
    b1: Array1<f32>,
    w2: Array2<f32>,
    b2: Array1<f32>,
}

impl Theirs {
    /// Everything that ndarray can do in place is done in place.
    fn step(&mut self, x: ArrayView2<f32>, y: ArrayView2<f32>) {
        let rate = RATE / x.nrows() as f32;
        let hidden = (x.dot(&self.w1) + &self.b1).mapv_into(|x| x.max(0.0));
        let mut d2 = hidden.dot(&self.w2) + &self.b2;
        for mut row in d2.rows_mut() {
            let max = row.fold(f32::NEG_INFINITY, |max, &x| max.max(x));
            row.mapv_inplace(|x| (x - max).exp());
            row *= row.sum().recip();
        }
        d2 -= &y;
        let mut d1 = d2.dot(&self.w2.t());
        Zip::from(&mut d1)
            .and(&hidden)
            .for_each(|d, &h| *d = if h > 0.0 { *d } else { 0.0 });
        general_mat_mul(-rate, &hidden.t(), &d2, 1.0, &mut self.w2);
        self.b2.scaled_add(-rate, &d2.sum_axis(Axis(0)));
        general_mat_mul(-rate, &x.t(), &d1, 1.0, &mut self.w1);
        self.b1.scaled_add(-rate, &d1.sum_axis(Axis(0)));
    }
}

impl Outcome for Ours {
    fn values(&self) -> Vec<f64> {
        [
            self.w1.values(),
            self.b1.values(),
            self.w2.values(),
            self.b2.values(),
        ]
        .concat()
    }
}

impl Outcome for Theirs {
    fn values(&self) -> Vec<f64> {
        [
            self.w1.values(),
            self.b1.values(),
            self.w2.values(),
            self.b2.values(),
        ]
        .concat()
    }
}

pub fn rows(suite: &mut Suite) {
    let name = "training epoch";
    if !suite.wants(name) {
        return;
    }
    let weights = |rows, columns, seed| (matrix(rows, columns, seed).1 - 0.25) * 0.3;
    let theirs = Theirs {
        w1: weights(64, 32, 1),
        b1: Array1::zeros(32),
        w2: weights(32, 10, 2),
        b2: Array1::zeros(10),
    };
    let ours = Ours {
        w1: Tensor::from_fn(|index| theirs.w1[index]),
        b1: Tensor::zeros(),
        w2: Tensor::from_fn(|index| theirs.w2[index]),
        b2: Tensor::zeros(),
    };
    let images = matrix(ROWS, 64, 3).1;
    let labels = Array2::from_shape_fn((ROWS, 10), |(i, j)| f32::from(i * 7 % 10 == j));
    let x = Tensor::<f32, Shape![ROWS, 64]>::from_fn(|index| images[index]);
    let y = Tensor::<f32, Shape![ROWS, 10]>::from_fn(|index| labels[index]);

    let ours = Contender::fresh("tensor", || {
        let mut network = ours.clone();
        let (xs, last_x) = x.view().chunks_exact::<0, BATCH>();
        let (ys, last_y) = y.view().chunks_exact::<0, BATCH>();
        xs.zip(ys).for_each(|(x, y)| network.step(x, y));
        network.step(last_x, last_y);
        network
    });
    let ndarray = Contender::fresh("ndarray", || {
        let mut network = theirs.clone();
        let batches = images
            .axis_chunks_iter(Axis(0), BATCH)
            .zip(labels.axis_chunks_iter(Axis(0), BATCH));
        batches.for_each(|(x, y)| network.step(x, y));
        network
    });
    suite.row(name, 1.0, ours, [ndarray]);
}
