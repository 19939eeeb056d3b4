//! Logarithms of probabilities, and the loss that is made of them.

use super::precision::{computing, dense, into_type};
use crate::kernels::nn::rows;
use crate::ops::zip;
use crate::scalar::{Float, Integer, Real, Scalar, cast, is_finite};
use crate::shape::{self, Axis, Dyn, Layout, One, Same, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Op, Reduction, step};
use crate::tensor::{Operand, Tensor, View};

/// The axes before the one of the lanes, that one, and those after it.
type Lanes<'a, T> = View<'a, T, (Dyn, Dyn, Dyn)>;

fn lanes<'a, T: Real>(values: &'a [T], sizes: &[usize], axis: usize) -> Lanes<'a, T> {
    let sizes = shape::around(sizes, axis..axis + 1);
    View::from_slice_shaped(shape::from_sizes(&sizes), values).expect("the axes are only merged")
}

/// The two parts of [`rows::log_sum_exp`] for lanes that are not empty.
fn in_parts<T: Real>(x: Lanes<'_, T>) -> [Tensor<T, (Dyn, One, Dyn)>; 2] {
    if let [_, len, 1] = x.sizes() {
        let (values, mut group) = (x.as_slice(), [[T::ZERO; rows::SIDE]; 2]);
        let parts = Tensor::generate(shape::resized(x.shape(), 1, 1), |row| {
            if len >= rows::LONG_ROW {
                return rows::log_sum_exp(&values[row * len..][..len]).into();
            }
            if row % rows::SIDE == 0 {
                group = rows::short_log_sum_exp(&values[row * len..], len);
            }
            (group[0][row % rows::SIDE], group[1][row % rows::SIDE])
        });
        let parts: (_, _) = Tensor::<(T, T), _>::into_fields(parts);
        return parts.into();
    }
    let greatest = x.max_keep::<1>();
    let rest = (x - &greatest).exp().sum_keep::<1>().ln();
    [greatest, rest]
}

fn log_softmax<T: Real>(x: Lanes<'_, T>) -> Tensor<T, (Dyn, Dyn, Dyn)> {
    if x.sizes()[2] == 1 {
        return Tensor::from_kernel(x.shape(), |output| {
            rows::log_softmax(output, x.as_slice(), x.sizes()[1])
        });
    }
    let [greatest, rest] = in_parts(x);
    x - greatest - rest
}

fn logsumexp<T: Real>(x: Lanes<'_, T>) -> Tensor<T, (Dyn, One, Dyn)> {
    if x.is_empty() {
        return Tensor::full_shaped(shape::resized(x.shape(), 1, 1), T::LOWEST);
    }
    let [greatest, rest] = in_parts(x);
    // The kernel's maximum may pass over a NaN.
    let greatest = if greatest.is_finite().all() {
        greatest
    } else {
        x.max_keep::<1>()
    };
    zip((greatest, rest)).map(|greatest, rest| {
        if is_finite(greatest) {
            greatest + rest
        } else {
            greatest
        }
    })
}

#[track_caller]
fn cross_entropy<T: Real, I: Integer>(x: Lanes<'_, T>, classes: &[I]) -> Tensor<T, (Dyn,)> {
    let len = x.sizes()[1];
    let is_class = |&class: &I| class.try_into().is_ok_and(|class: usize| class < len);
    if let Some(at) = classes.iter().position(|class| !is_class(class)) {
        panic!(
            "expected a class below {len} for row {at}, found {}",
            classes[at]
        );
    }
    let shape = (Dyn::new(classes.len()),);
    if classes.is_empty() {
        return Tensor::zeros_shaped(shape);
    }
    let ([greatest, rest], scores) = (in_parts(x), x.as_slice());
    Tensor::generate(shape, |row| {
        greatest.as_slice()[row] - scores[row * len + cast::<I, u64>(classes[row]) as usize]
            + rest.as_slice()[row]
    })
}

/// The shape has one class for each row of scores of the shape `S`.
#[diagnostic::on_unimplemented(
    message = "scores of shape `{S}` need a class for each row, but the classes have the shape `{Self}`",
    label = "this must have the axes of the scores, without the last"
)]
pub trait ClassesFor<S>: Shape {}

#[diagnostic::do_not_recommend]
impl<S: Axis<-1>, R: Shape + Same<S::Without>> ClassesFor<S> for R {}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The logarithm of [`softmax`](Self::softmax), which stays accurate where that underflows.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0.0f32, -120.0].log_softmax::<0>(), tensor![0.0, -120.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn log_softmax<const A: isize>(&self) -> Tensor<T, S>
    where
        T: Float,
        S: Axis<A>,
    {
        let step = step!(Op::LogSoftmax(S::POSITION), self);
        if self.is_empty() {
            return step.finish(Tensor::zeros_shaped(self.shape()));
        }
        let cells = computing!(T, R => into_type(log_softmax::<R>(lanes(dense(self.detach()).values(), self.sizes().as_ref(), S::POSITION))));
        step.finish(
            cells
                .with_shape(self.shape())
                .expect("the axes are only split"),
        )
    }

    /// `ln(sum(exp(x)))`, with no overflow on the way. It is -∞ if there are no cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1000.0, 1000.0].logsumexp(), 1000.0 + 2f64.ln());
    /// ```
    #[must_use]
    #[track_caller]
    pub fn logsumexp(&self) -> T
    where
        T: Float,
    {
        computing!(T, R => cast(logsumexp::<R>(lanes(dense(self.view()).values(), &[self.len()], 0))[[0; 3]]))
    }

    /// [`logsumexp`](Self::logsumexp) along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[0.0, 0.0], [7.0, f64::NEG_INFINITY]].logsumexp_axis::<1>(), tensor![2f64.ln(), 7.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn logsumexp_axis<const A: isize>(&self) -> Tensor<T, S::Without>
    where
        T: Float,
        S: Axis<A>,
    {
        let shape = shape::resized(self.shape(), S::POSITION, 1);
        let step = step!(
            Op::Reduce(Reduction::LogSumExp, S::POSITION, S::POSITION + 1),
            self
        );
        if self.is_empty() {
            return step.finish(Tensor::full_shaped(shape, T::LOWEST));
        }
        let cells = computing!(T, R => into_type(logsumexp::<R>(lanes(dense(self.detach()).values(), self.sizes().as_ref(), S::POSITION))));
        step.finish(cells.with_shape(shape).expect("the axes are only split"))
    }

    /// The loss of each row of scores along the last axis, given the index of its true class: the
    /// negative of [`log_softmax`](Self::log_softmax) there. Its `mean` is PyTorch's default.
    ///
    /// # Panics
    ///
    /// If a class is negative or too large, or run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[0.0, 0.0], [0.0, -900.0]].cross_entropy(tensor![0, 1]), tensor![2f64.ln(), 900.0]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "nll_loss")]
    pub fn cross_entropy<I: Integer>(
        &self,
        classes: impl Operand<I, Shape: ClassesFor<S>>,
    ) -> Tensor<T, S::Without>
    where
        T: Float,
        S: Axis<-1>,
    {
        let (classes, sizes) = (classes.as_view(), self.sizes());
        let (rows, found) = (&sizes.as_ref()[..S::POSITION], classes.sizes());
        assert!(
            rows == found.as_ref(),
            "scores of shape {sizes:?} need a class for each row, but the classes have the shape {found:?}"
        );
        let losses = computing!(T, R => {
            into_type(cross_entropy::<R, I>(lanes(dense(self.detach()).values(), sizes.as_ref(), S::POSITION), dense(classes).values()))
        });
        let losses = losses
            .with_shape(shape::from_sizes(rows))
            .expect("the axes are only split");
        step!(Op::CrossEntropy, self, classes).finish(losses)
    }
}
