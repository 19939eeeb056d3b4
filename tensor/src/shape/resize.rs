//! The lengths that padding, windows, steps and trimming give an axis.
//!
//! | Rule | An axis of `X` becomes |
//! |---|---|
//! | `Pad<A, BEFORE, AFTER>` | `X + BEFORE + AFTER` |
//! | `Windows<A, N>` | `X - N + 1` |
//! | `StepBy<A, STEP>` | `(X + STEP - 1) / STEP` |
//! | `Diff<A>` | `X - 1` |
//! | `Repeat<A, N>` | `X * N` |
//! | `Trim<START, BACK>` | `X - START - BACK` |

use super::arithmetic::{Number, ToDim, ToNumber};
use super::{Axis, Const, Dim, Dyn, Insert, Inserted, One, Shape};
use std::ops::{Add, Div, Mul, Sub};
use typenum::{Diff as Less, Prod, Quot, Sum, U1, UInt};

/// A function of the typenum number `X`. Only its arguments and its result need be in the table.
pub trait Formula<X> {
    type Number;
}

/// The dimension that the formula `F` makes of this one. A run-time length needs no table.
pub trait Through<F> {
    type Dim: Dim;
}

impl<F, Name> Through<F> for Dyn<Name> {
    type Dim = Dyn;
}

impl<F, X, const N: usize> Through<F> for Const<N>
where
    Self: ToNumber<Number = X>,
    F: Formula<X, Number: ToDim>,
{
    type Dim = <F::Number as ToDim>::Dim;
}

impl<F: Formula<U1, Number: ToDim>> Through<F> for One {
    type Dim = <F::Number as ToDim>::Dim;
}

/// Axis `A` of the shape can grow by `BEFORE` and `AFTER`, and the new length be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the shape `{Self}` with axis {A} padded by {BEFORE} and {AFTER}",
    label = "the axis must exist, and only lengths up to 1024, and round ones, are inferred",
    note = "for any other length, or a generic one, use `pad` and then `try_into_shape`"
)]
pub trait Pad<const A: isize, const BEFORE: usize, const AFTER: usize>: Axis<A> {
    /// The shape with the longer axis.
    type Padded: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, D: Dim, const A: isize, const BEFORE: usize, const AFTER: usize> Pad<A, BEFORE, AFTER> for S
where
    S: Axis<A, Dim: Through<Plus<Const<BEFORE>, Const<AFTER>>, Dim = D>>,
{
    type Padded = S::With<D>;
}

pub struct Plus<Before, After>(Before, After);

impl<X, Before: ToNumber, After: ToNumber> Formula<X> for Plus<Before, After>
where
    X: Add<Number<Before>, Output: Add<Number<After>>>,
{
    type Number = Sum<Sum<X, Number<Before>>, Number<After>>;
}

/// Axis `A` of the shape has runs of `N` neighbours, and their number can be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the windows of {N} along axis {A} of the shape `{Self}`",
    label = "the axis must be {N} to 1024 long, and the result have at most eight axes",
    note = "for a longer axis, or a generic one, use `windows` and then `try_into_shape`"
)]
pub trait Windows<const A: isize, const N: usize>: Axis<A, With<Dyn>: Insert<-1>> {
    /// The shape with the number of runs at axis `A`, and `N` as a new last axis.
    type Windowed: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, D: Dim, const A: isize, const N: usize> Windows<A, N> for S
where
    S: Axis<A, Dim: Through<Runs<Const<N>>, Dim = D>>,
    S::With<D>: Insert<-1>,
    S::With<Dyn>: Insert<-1>,
{
    type Windowed = Inserted<S::With<D>, -1, Const<N>>;
}

pub struct Runs<N>(N);

impl<X: Sub<Number<N>, Output: Add<U1>>, N: ToNumber> Formula<X> for Runs<N> {
    type Number = Sum<Less<X, Number<N>>, U1>;
}

/// The number of every `STEP`th position along axis `A` of the shape can be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the steps of {STEP} along axis {A} of the shape `{Self}`",
    label = "the axis must exist, and the step be at least 1",
    note = "for a length above 1024, or a generic one, use `step_by` and then `try_into_shape`"
)]
pub trait StepBy<const A: isize, const STEP: usize>: Axis<A> {
    /// The shape with the shorter axis.
    type Stepped: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, D: Dim, const A: isize, const STEP: usize> StepBy<A, STEP> for S
where
    S: Axis<A, Dim: Through<Steps<Const<STEP>>, Dim = D>>,
{
    type Stepped = S::With<D>;
}

pub struct Steps<Step>(Step);

impl<X, Y: RoundsUp<X>, Step: ToNumber<Number = Y>> Formula<X> for Steps<Step> {
    type Number = Y::Quotient;
}

/// `X` divided by the number, rounded up. The divisor is `Self` for the reason that `ExactDiv` gives.
pub trait RoundsUp<X> {
    type Quotient;
}

impl<X, High, Low> RoundsUp<X> for UInt<High, Low>
where
    X: Add<Self, Output: Sub<U1, Output: Div<Self>>>,
{
    type Quotient = Quot<Less<Sum<X, Self>, U1>, Self>;
}

/// What is left of the dimension between `START` and `BACK` positions before its end.
#[diagnostic::on_unimplemented(
    message = "cannot cut the range {START}..-{BACK} from an axis of `{Self}`",
    label = "the range must be within the axis, and not end before it starts",
    note = "for a length above 1024, or a generic one, use `narrow::<AXIS>(start, Const::<LENGTH>)`"
)]
pub trait Trim<const START: usize, const BACK: usize> {
    type Rest: Dim;
}

#[diagnostic::do_not_recommend]
impl<D, Rest: Dim, const START: usize, const BACK: usize> Trim<START, BACK> for D
where
    D: Through<Minus<Const<START>, Const<BACK>>, Dim = Rest>,
{
    type Rest = Rest;
}

pub struct Minus<Start, Back>(Start, Back);

impl<X, Start: ToNumber, Back: ToNumber> Formula<X> for Minus<Start, Back>
where
    X: Sub<Number<Start>, Output: Sub<Number<Back>>>,
{
    type Number = Less<Less<X, Number<Start>>, Number<Back>>;
}

/// Axis `A` of the shape can lose one position, and the new length be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the shape `{Self}` with axis {A} shorter by one",
    label = "the axis must exist, and be from 1 to 1024 long or have a run-time length",
    note = "for any other length, or a generic one, call `into_dyn::<AXIS, ()>()` first"
)]
pub trait Diff<const A: isize>: Axis<A> {
    /// The shape with the shorter axis.
    type Shorter: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Axis<A, Dim: Trim<1, 0, Rest = D>>, D: Dim, const A: isize> Diff<A> for S {
    type Shorter = S::With<D>;
}

/// Axis `A` of the shape can be `N` times as long, and the new length be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the shape `{Self}` with axis {A} repeated {N} times",
    label = "the axis must exist, and only lengths up to 1024, and round ones, are inferred",
    note = "for any other length, or a generic one, use `repeat` or `tile`, and then `try_into_shape`"
)]
pub trait Repeat<const A: isize, const N: usize>: Axis<A> {
    /// The shape with the longer axis.
    type Repeated: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, D: Dim, const A: isize, const N: usize> Repeat<A, N> for S
where
    S: Axis<A, Dim: Through<Times<Const<N>>, Dim = D>>,
{
    type Repeated = S::With<D>;
}

pub struct Times<N>(N);

impl<X: Mul<Number<N>>, N: ToNumber> Formula<X> for Times<N> {
    type Number = Prod<X, Number<N>>;
}
