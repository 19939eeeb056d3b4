//! The steps that follow a gradient. Each has PyTorch's formula and defaults.
#![allow(
    unused_imports,
    reason = "the derive of `Data` has one that it needs only after an error"
)]

use super::Params;
use crate::kernels::reduce::dot;
use crate::nn::precision::computing;
use crate::ops::zip;
use crate::scalar::{Float, cast};
use crate::shape::Dyn;
use crate::tensor::{View, ViewMut};
use tensor_derive::Data;

type Cells<'a, T> = View<'a, T, (Dyn,)>;
type CellsMut<'a, T> = ViewMut<'a, T, (Dyn,)>;

/// Gradient descent, with momentum if that is set.
///
/// ```
/// use tensor::{grad::Sgd, prelude::*};
///
/// let mut x = tensor![1.0];
/// let mut sgd = Sgd::new(&x, 0.25);
/// sgd.momentum = 0.5;
/// sgd.step(&mut x, &tensor![1.0]);
/// sgd.step(&mut x, &tensor![1.0]);
/// assert_eq!(x, tensor![1.0 - 0.25 - 0.375]);
/// ```
#[derive(Clone, Data, Debug, PartialEq)]
#[tensor(crate = "crate", no_python)]
pub struct Sgd<M> {
    /// The learning rate.
    pub rate: f64,
    /// The part of each step that the next repeats. It starts as 0.
    pub momentum: f64,
    /// Nothing, until a step has had momentum. A list, since each format has those.
    velocity: Vec<M>,
}

impl<M> Sgd<M> {
    /// An optimiser for models like `model`.
    pub fn new<T: Float>(_model: &M, rate: f64) -> Self
    where
        M: Params<T>,
    {
        Self {
            rate,
            momentum: 0.0,
            velocity: Vec::new(),
        }
    }

    /// Moves each parameter of `model` against its gradient.
    ///
    /// # Panics
    ///
    /// If the run-time lengths of the model, the gradient and the optimiser differ. Nothing has then changed.
    #[track_caller]
    pub fn step<T: Float>(&mut self, model: &mut M, gradient: &M)
    where
        M: Params<T>,
    {
        let (mut params, slopes) = (model.params_mut(), gradient.params());
        check_lengths(&params, "gradient", slopes.iter().map(View::len));
        if self.momentum == 0.0 {
            return descend(params, slopes, self.rate);
        }
        if self.velocity.is_empty() {
            self.velocity.push(gradient.zeros_like());
        }
        let mut velocities = self.velocity[0].params_mut();
        check_lengths(&params, "optimiser", velocities.iter().map(ViewMut::len));
        params
            .iter_mut()
            .for_each(|param| param.mark().refuse_if_live());
        accelerate(&mut velocities, slopes, self.momentum);
        descend(
            params,
            velocities.iter().map(ViewMut::view).collect(),
            self.rate,
        );
    }
}

#[track_caller]
fn descend<T: Float>(params: Vec<CellsMut<'_, T>>, slopes: Vec<Cells<'_, T>>, rate: f64) {
    for (mut param, slope) in params.into_iter().zip(slopes) {
        computing!(T, R => {
            let rate: R = cast(rate);
            zip((slope,)).update(&mut param, move |x, slope| cast(cast::<T, R>(x) - rate * cast::<T, R>(slope)));
        });
    }
}

fn accelerate<T: Float>(
    velocities: &mut [CellsMut<'_, T>],
    slopes: Vec<Cells<'_, T>>,
    momentum: f64,
) {
    for (velocity, slope) in velocities.iter_mut().zip(slopes) {
        computing!(T, R => {
            let momentum: R = cast(momentum);
            zip((slope,)).update(velocity, move |old, slope| cast(momentum * cast::<T, R>(old) + cast::<T, R>(slope)));
        });
    }
}

macro_rules! adams {
    ($($(#[$doc:meta])* $Name:ident { $($(#[$field_doc:meta])* $decay:ident = $default:literal)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Data, Debug, PartialEq)]
        #[tensor(crate = "crate", no_python)]
        pub struct $Name<M> {
            /// The learning rate.
            pub rate: f64,
            /// The part of the gradient's running mean that each step keeps. It starts as 0.9.
            pub beta1: f64,
            /// The same for the running mean of its square. It starts as 0.999.
            pub beta2: f64,
            /// What is added to the root of that mean. It starts as 10⁻⁸.
            pub epsilon: f64,
            $($(#[$field_doc])* pub $decay: f64,)?
            steps: u64,
            mean: M,
            /// The root of the mean square, which unlike that is in range wherever the gradient is.
            root: M,
        }

        impl<M> $Name<M> {
            /// An optimiser for models like `model`.
            pub fn new<T: Float>(model: &M, rate: f64) -> Self
            where
                M: Params<T>,
            {
                let (mean, root) = (model.zeros_like(), model.zeros_like());
                Self { rate, beta1: 0.9, beta2: 0.999, epsilon: 1e-8, $($decay: $default,)? steps: 0, mean, root }
            }

            /// Moves each parameter of `model` against the running mean of its gradient.
            ///
            /// # Panics
            ///
            /// If the run-time lengths of the model, the gradient and the optimiser differ. Nothing has then changed.
            #[track_caller]
            pub fn step<T: Float>(&mut self, model: &mut M, gradient: &M)
            where
                M: Params<T>,
            {
                let steps = self.steps.saturating_add(1);
                let settings = [self.rate, self.beta1, self.beta2, self.epsilon, 0.0 $(+ self.$decay)?];
                adapt([model.params_mut(), self.mean.params_mut(), self.root.params_mut()], gradient.params(), steps, settings);
                self.steps = steps;
            }
        }
    )*};
}

adams! {
    /// Adam, which scales each cell's step by the size that its gradient has had.
    ///
    /// ```
    /// use tensor::{grad::Adam, prelude::*};
    ///
    /// let mut x = tensor![1.0, 1.0];
    /// Adam::new(&x, 0.1).step(&mut x, &tensor![500.0, -0.01]);
    /// x.assert_allclose(tensor![0.9, 1.1], 1e-6, 0.0);
    /// ```
    Adam {}

    /// [`Adam`] with a weight decay that is apart from the gradient.
    ///
    /// ```
    /// use tensor::{grad::AdamW, prelude::*};
    ///
    /// let mut x = tensor![2.0];
    /// let mut adam = AdamW::new(&x, 0.5);
    /// adam.weight_decay = 0.5;
    /// adam.step(&mut x, &tensor![0.0]);
    /// assert_eq!(x, tensor![1.5]);
    /// ```
    AdamW {
        /// Each step takes this times the rate off each parameter, as a part of it. It starts as 0.01.
        weight_decay = 0.01
    }
}

#[track_caller]
fn adapt<T: Float>(
    [params, means, roots]: [Vec<CellsMut<'_, T>>; 3],
    slopes: Vec<Cells<'_, T>>,
    steps: u64,
    [rate, beta1, beta2, epsilon, decay]: [f64; 5],
) {
    check_lengths(&params, "gradient", slopes.iter().map(View::len));
    check_lengths(&params, "optimiser", means.iter().map(ViewMut::len));
    check_lengths(&params, "optimiser", roots.iter().map(ViewMut::len));
    assert!(
        (0.0..1.0).contains(&beta1) && (0.0..1.0).contains(&beta2),
        "each beta must be at least 0 and below 1, but they are {beta1:?} and {beta2:?}"
    );
    let [mean_bias, square_bias] = [beta1, beta2].map(|beta| 1.0 - beta.powf(steps as f64));
    let factors = [
        beta1,
        1.0 - beta1,
        beta2,
        1.0 - beta2,
        1.0 - rate * decay,
        rate / mean_bias,
        square_bias.sqrt().recip(),
        epsilon,
    ];
    for ((mut param, slope), (mut mean, mut root)) in params
        .into_iter()
        .zip(slopes)
        .zip(means.into_iter().zip(roots))
    {
        param.mark().refuse_if_live();
        computing!(T, R => {
            let [old_mean, new_mean, old_square, new_square, kept, rate, unbias, epsilon] = factors.map(cast::<f64, R>);
            let wide = cast::<T, R>;
            zip((slope,)).update(&mut mean, move |mean, slope| cast(old_mean * wide(mean) + new_mean * wide(slope)));
            zip((slope,)).update(&mut root, move |root, slope| cast((old_square * wide(root).powi(2) + new_square * wide(slope).powi(2)).sqrt()));
            // In 16 bits the root can round to zero before the mean does.
            zip((&mean, &root)).update(&mut param, move |x, mean, root| {
                let step = if size_of::<T>() < size_of::<R>() && root == T::ZERO { 0.0 } else { rate * wide(mean) / (wide(root) * unbias + epsilon) };
                cast(kept * wide(x) - step)
            });
        });
    }
}

#[track_caller]
fn check_lengths<T: Float>(
    params: &[CellsMut<'_, T>],
    what: &str,
    lengths: impl ExactSizeIterator<Item = usize>,
) {
    let (expected, found) = (params.len(), lengths.len());
    assert!(
        expected == found,
        "the model has {expected} parameters, but the {what} has {found}"
    );
    for (at, (param, found)) in params.iter().zip(lengths).enumerate() {
        let expected = param.len();
        assert!(
            expected == found,
            "parameter {at} has {expected} cells in the model, but {found} in the {what}"
        );
    }
}

/// Scales `gradient` down so that the root of the sum of all its squares is at most `most`, and gives
/// that norm as it was. If the norm is not finite, nothing changes: skip that step.
///
/// # Panics
///
/// If `most` is negative or NaN.
///
/// ```
/// use tensor::{grad::clip_norm, prelude::*};
///
/// let mut gradient = (tensor![3.0], tensor![[4.0]]);
/// assert_eq!(clip_norm(&mut gradient, 2.5), 5.0);
/// assert_eq!(gradient, (tensor![1.5], tensor![[2.0]]));
/// ```
#[track_caller]
#[doc(alias = "clip_grad_norm", alias = "clip_by_global_norm")]
pub fn clip_norm<T: Float>(gradient: &mut impl Params<T>, most: f64) -> f64 {
    assert!(
        most >= 0.0,
        "the norm to clip to must be at least 0, but is {most:?}"
    );
    let norm = norm(&gradient.params());
    if norm > most && norm.is_finite() {
        gradient
            .params_mut()
            .into_iter()
            .for_each(|cells| scale(cells, most / norm));
    }
    norm
}

#[track_caller]
fn norm<T: Float>(all: &[Cells<'_, T>]) -> f64 {
    let mut square = 0.0;
    for cells in all {
        let line = cells.erased().line();
        square += cast::<_, f64>(dot(line, line));
    }
    if (1e-30..f64::INFINITY).contains(&square) {
        return square.sqrt();
    }
    // A square has overflowed or underflowed.
    let values = || all.iter().flatten().map(cast::<T, f64>);
    let unit = values()
        .map(f64::abs)
        .filter(|size| size.is_finite())
        .fold(f64::MIN_POSITIVE, f64::max);
    unit * values().map(|x| (x / unit).powi(2)).sum::<f64>().sqrt()
}

fn scale<T: Float>(mut cells: CellsMut<'_, T>, factor: f64) {
    cells.for_each_mut(|x| *x = cast(cast::<T, f64>(*x) * factor));
}
