//! Gradients of plain tensors, as values of the model's own type. `docs/training.md` is the guide.
//!
//! ```
//! use tensor::grad::{Adam, Params, grad};
//! use tensor::prelude::*;
//!
//! #[derive(Params)]
//! struct Line {
//!     slope: Tensor<f32, Shape![]>,
//!     intercept: Tensor<f32, Shape![]>,
//! }
//!
//! let (x, y) = (tensor![0.0, 1.0, 2.0], tensor![1.0, 3.0, 5.0]);
//! let mut line = Line { slope: Tensor::zeros(), intercept: Tensor::zeros() };
//! let mut adam = Adam::new(&line, 0.1);
//! for _ in 0..300 {
//!     let (_loss, gradient) = grad(&mut line, |line| (&x * &line.slope + &line.intercept - &y).square().mean_all());
//!     adam.step(&mut line, &gradient);
//! }
//! assert!((line.slope.item() - 2.0).abs() < 1e-3);
//! ```

mod custom;
mod optimisers;
pub(crate) mod params;
mod rules;
mod totals;

pub use custom::{Inputs, Saved, custom};
pub use optimisers::{Adam, AdamW, Sgd, clip_norm};
pub use params::Params;
pub use tensor_derive::Params;

use crate::scalar::Float;
use crate::shape::Dyn;
use crate::storage::Mark;
use crate::tensor::Tensor;
use crate::tensor::trace::{Recording, Traced};
use std::marker::PhantomData;
use totals::Totals;

type Flat<T> = Tensor<T, (Dyn,)>;

/// The value of `loss`, and its gradient with respect to each parameter of `model`.
///
/// The closure is ordinary code on ordinary tensors. It may update the model's frozen fields, which
/// are cloned into the gradient. A parameter that the loss does not use gets zeros.
///
/// # Panics
///
/// - If the closure would lose a gradient: if it reads the cells of a tensor that depends on a
///   parameter, as `sum`, `map` and indexing do, or writes them. [`Tensor::detach`] allows a read.
/// - If it uses such a tensor on another thread, or replaces a parameter.
/// - If the loss depends on no parameter.
///
/// After any panic the model can be used as before.
///
/// ```
/// use tensor::{grad::grad, prelude::*};
///
/// let (loss, gradient) = grad(&mut tensor![1.0, -2.0], |x| x.view().square().sum_all());
/// assert_eq!((loss, gradient), (5.0, tensor![2.0, -4.0]));
/// ```
#[track_caller]
#[doc(alias = "backward", alias = "value_and_grad", alias = "autograd")]
pub fn grad<T: Float, M: Params<T>>(
    model: &mut M,
    loss: impl FnOnce(&mut M) -> Tensor<T, ()>,
) -> (T, M) {
    let (model, recording, mut are_free) = (Watched(model, PhantomData), Recording::start(), true);
    model.0.__visit_mut(&mut |param| are_free &= param.watch());
    assert!(
        are_free,
        "a parameter is in a call of `grad` already, and there are no second derivatives"
    );

    let loss = loss(model.0);
    let (mut totals, marks) = backward(recording, &loss.view().traced());

    let (mut next, mut are_kept) = (0, true);
    let gradient = model.0.__rebuild(&mut |param| {
        // The closure may have moved the parameters about.
        let found = (next..marks.len())
            .chain(0..next)
            .find(|&at| marks[at].1 == param.mark());
        next = found.map_or(0, |at| at + 1);
        let total = found.and_then(|at| totals.take(marks[at].0));
        are_kept &= found.is_some()
            && total
                .as_ref()
                .is_none_or(|total| total.len() == param.len());
        total
            .filter(|_| are_kept)
            .unwrap_or_else(|| Tensor::zeros_shaped(param.shape()))
    });
    assert!(
        are_kept,
        "the closure of `grad` replaced a parameter: it may change only fields that have `#[tensor(frozen)]`"
    );
    (loss.detach().item(), gradient)
}

/// The gradient of each node that is a parameter, and those nodes with their marks.
#[inline(never)]
#[track_caller]
fn backward(recording: Recording, loss: &Traced<'_>) -> (Totals, Vec<(usize, Mark)>) {
    let Some((place, nodes)) = recording.find(loss) else {
        panic!(
            "the loss depends on no parameter: compute it from the closure's argument, not from a copy or a detached view"
        )
    };
    let mut totals = Totals::new(nodes);
    totals.add(&place, Flat::<f32>::ones_shaped((Dyn::new(1),)));
    let marks = recording.play(&mut totals, Totals::has, rules::apply);
    (totals, marks)
}

/// A model whose marks are dropped when their tape has ended, so that it is as fast as before.
struct Watched<'a, T: Float, M: Params<T>>(&'a mut M, PhantomData<T>);

impl<T: Float, M: Params<T>> Drop for Watched<'_, T, M> {
    fn drop(&mut self) {
        self.0.__visit_mut(&mut |param| param.forget_ended_mark());
    }
}
