//! An operation with the user's own rule.

use super::Flat;
use super::totals::Totals;
use crate::nn::precision::{computing, into_type};
use crate::scalar::Float;
use crate::shape::{Shape, Strided};
use crate::tensor::trace::{Input, Op, Step, step};
use crate::tensor::{Operand, Tensor, View};
use std::panic::Location;

/// A tuple of one to six operands of `T`, for [`custom`]. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`custom` takes a tuple of one to six tensors of `{T}`, not `{Self}`",
    note = "write `custom((&a, &b), ..)`, or `custom((&a,), ..)` for one"
)]
pub trait Inputs<T: Float>: Sealed<T> {
    /// A tensor with the shape of each.
    type Owned: Saved<T>;

    #[doc(hidden)]
    fn __detached(&self) -> <Self::Owned as Saved<T>>::Views<'_>;
}

/// A tuple of owned tensors of `T`: the gradients that the rule of [`custom`] gives. The trait is sealed.
pub trait Saved<T: Float>: Sealed<T> + 'static {
    /// A view with the shape of each.
    type Views<'a>;

    #[doc(hidden)]
    fn __kept(inputs: Kept<'_>) -> Self::Views<'_>;

    #[doc(hidden)]
    fn __flattened(self) -> Vec<(Vec<usize>, Flat<T>)>;
}

pub trait Sealed<T> {
    #[track_caller]
    fn __start(&self) -> Step;
}

pub struct Kept<'a>(&'a [Input]);

macro_rules! tuples {
    ($($($X:ident $at:tt)*;)*) => {$(
        impl<T: Float, $($X: Operand<T>),*> Sealed<T> for ($($X,)*) {
            fn __start(&self) -> Step {
                step!(Op::Custom, $(self.$at.as_view()),*)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Float, $($X: Operand<T>),*> Inputs<T> for ($($X,)*) {
            type Owned = ($(Tensor<T, $X::Shape>,)*);

            fn __detached(&self) -> ($(View<'_, T, $X::Shape, Strided>,)*) {
                ($(self.$at.as_view().into_detached().into_strided(),)*)
            }
        }

        impl<T: Float, $($X: Shape),*> Saved<T> for ($(Tensor<T, $X>,)*) {
            type Views<'a> = ($(View<'a, T, $X, Strided>,)*);

            fn __kept(inputs: Kept<'_>) -> Self::Views<'_> {
                ($(View::from_erased(&inputs.0[$at].kept().view()),)*)
            }

            fn __flattened(self) -> Vec<(Vec<usize>, Flat<T>)> {
                vec![$((self.$at.sizes().as_ref().to_vec(), self.$at.into_flat())),*]
            }
        }
    )*};
}

tuples! {
    A 0;
    A 0 B 1;
    A 0 B 1 C 2;
    A 0 B 1 C 2 D 3;
    A 0 B 1 C 2 D 3 E 4;
    A 0 B 1 C 2 D 3 E 4 F 5;
}

/// A user's rule, which takes the number of its node.
pub(super) struct Rule(pub(super) Box<dyn FnOnce(&mut Totals, usize, &[Input])>);

/// An operation with a gradient of your own. `forward` computes it from detached views of the inputs.
/// `backward` takes those and the gradient of the result, and gives that of each input.
///
/// Outside [`grad`](super::grad) only `forward` runs.
///
/// # Panics
///
/// If `forward` uses a tensor that depends on a parameter and is not among `inputs`, or if a gradient has
/// other run-time lengths than its input.
///
/// ```
/// use tensor::grad::{custom, grad};
/// use tensor::prelude::*;
///
/// let (length, gradient) = grad(&mut (tensor![3.0], tensor![4.0]), |(a, b)| {
///     let lengths = custom((&*a, &*b), |(a, b)| zip((a, b)).map(f64::hypot), |(a, b), g| {
///         let scale = g / (a * a + b * b).sqrt();
///         (a * &scale, b * scale)
///     });
///     lengths.sum_all()
/// });
/// assert_eq!(length, 5.0);
/// gradient.0.assert_allclose(0.6, 1e-12, 0.0);
/// ```
#[track_caller]
pub fn custom<T: Float, O: Saved<T>, S: Shape>(
    inputs: impl Inputs<T, Owned = O>,
    forward: impl FnOnce(O::Views<'_>) -> Tensor<T, S>,
    backward: impl FnOnce(O::Views<'_>, Tensor<T, S>) -> O + 'static,
) -> Tensor<T, S> {
    let result = forward(inputs.__detached());
    assert!(
        !result.mark().is_live(),
        "this would lose a gradient: `forward` uses a tensor that depends on a parameter, so add that to the inputs of `custom`"
    );
    let (shape, caller) = (result.shape(), Location::caller());
    let rule = move |totals: &mut Totals, node: usize, inputs: &[Input]| {
        let gradient = totals.take(node).and_then(|cells| cells.with_shape(shape));
        let gradients = backward(
            O::__kept(Kept(inputs)),
            gradient.expect("the node has been reached"),
        );
        send(totals, inputs, gradients.__flattened(), caller);
    };
    inputs
        .__start()
        .with_rule(|| Rule(Box::new(rule)))
        .finish(result)
}

fn send<T: Float>(
    totals: &mut Totals,
    inputs: &[Input],
    gradients: Vec<(Vec<usize>, Flat<T>)>,
    caller: &Location<'_>,
) {
    for (at, (input, (found, cells))) in inputs.iter().zip(gradients).enumerate() {
        let expected = input.geometry.sizes();
        assert!(
            found == expected,
            "the rule of `custom` at {caller} must give input {at} a gradient of shape {expected:?}, but gives {found:?}"
        );
        if let Some(place) = input.place() {
            computing!(T, R => totals.add::<R>(&place, into_type(cells)));
        }
    }
}
