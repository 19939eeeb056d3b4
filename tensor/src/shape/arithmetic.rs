//! Lengths that the compiler works out.
//!
//! Stable Rust cannot write `Const<{ A * B }>`, so a length goes through a table to a typenum
//! number, and the result comes back the same way. `do_not_recommend` stops each error at our
//! traits, before it reaches typenum's binary types.

use super::dim::Length;
use super::{Axis, Const, Dim, Dyn, Join, Joined, One, SameOtherAxes, Shape, With};
use std::ops::{Add, Mul, Sub};
use typenum::{B0, B1, Min, PartialDiv, Prod, U1, UInt, UTerm};

/// A length in the table, as a typenum number.
pub trait ToNumber {
    type Number;
}

/// A typenum number in the table, as a length.
pub trait ToDim {
    type Dim: Dim;
}

impl ToNumber for One {
    type Number = U1;
}

// The impls must be on literals: on `Const<{ expr }>`, their overlap check takes ten seconds.
macro_rules! table {
    ($($length:literal $number:ty,)*) => {$(
        impl ToNumber for Const<$length> {
            type Number = $number;
        }
        impl ToDim for $number {
            type Dim = Const<$length>;
        }
    )*};
}
tensor_derive::__length_table!(table);

pub type Number<D> = <D as ToNumber>::Number;

/// Division with no remainder, which waits until the divisor is known.
///
/// Given an unknown divisor, rustc explores every branch of typenum's long division, in time
/// exponential in the dividend's bits. It leaves a bound alone while its `Self` is unknown, so the
/// divisor is made the `Self` of [`Divisor`].
pub trait ExactDiv<Y> {
    type Output;
}

impl<X, Y: Divisor<X>> ExactDiv<Y> for X {
    type Output = Y::Quotient;
}

/// A number that is not zero, and divides `X`.
pub trait Divisor<X> {
    type Quotient;
}

impl<X: PartialDiv<Self>, High, Low> Divisor<X> for UInt<High, Low> {
    type Quotient = X::Output;
}

macro_rules! operation {
    ($(#[$doc:meta])* $Trait:ident by $Op:ident; $message:literal, $label:literal, $note:literal) => {
        $(#[$doc])*
        ///
        /// If either is a run-time length, so is the result. Static lengths must be
        /// up to 1024, or round: the manual has the table.
        #[diagnostic::on_unimplemented(message = $message, label = $label, note = $note)]
        pub trait $Trait<D>: Length {
            /// The result.
            type Output: Dim;
        }

        operation!(@static $Trait $Op [const A: usize, const B: usize] Const<A>, Const<B>);
        operation!(@static $Trait $Op [const A: usize] Const<A>, One);
        operation!(@static $Trait $Op [const B: usize] One, Const<B>);
        #[diagnostic::do_not_recommend]
        impl $Trait<One> for One {
            type Output = <Const<1> as $Trait<Const<1>>>::Output;
        }
        operation!(@dyn $Trait [const A: usize, Name] Const<A>, Dyn<Name>);
        operation!(@dyn $Trait [Name] One, Dyn<Name>);
        operation!(@dyn $Trait [Name: 'static, D: Dim] Dyn<Name>, D);
    };
    (@static $Trait:ident $Op:ident [$($generics:tt)*] $left:ty, $right:ty) => {
        #[diagnostic::do_not_recommend]
        impl<X, Y, $($generics)*> $Trait<$right> for $left
        where
            $left: ToNumber<Number = X>,
            $right: ToNumber<Number = Y>,
            X: $Op<Y, Output: ToDim>,
        {
            type Output = <<X as $Op<Y>>::Output as ToDim>::Dim;
        }
    };
    (@dyn $Trait:ident [$($generics:tt)*] $left:ty, $right:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $Trait<$right> for $left {
            type Output = Dyn;
        }
    };
}

operation! {
    /// The dimension plus `D`.
    DimAdd by Add;
    "cannot infer the length `{Self}` plus `{D}`",
    "only lengths up to 1024, and round ones, are inferred",
    "state the length with `concat_to::<AXIS, LENGTH>`"
}
operation! {
    /// The dimension minus `D`.
    DimSub by Sub;
    "cannot start at `{D}` in an axis of `{Self}`",
    "the start must be within the axis",
    "if it is, and the axis is longer than 1024, state the end too"
}
operation! {
    /// The dimension times `D`.
    DimMul by Mul;
    "cannot infer the length `{Self}` times `{D}`",
    "only lengths up to 1024, and round ones, are inferred",
    "state the length with `reshape!`"
}
operation! {
    /// The dimension divided by `D`, with nothing left over.
    DimDiv by ExactDiv;
    "cannot split an axis of `{Self}` by `{D}`",
    "the length must divide evenly, and not be generic",
    "for a length above 1024, or a generic one, state every part in `rearrange!`: `h = HEADS, d = HEAD`"
}

operation! {
    /// The lesser of the dimension and `D`.
    DimMin by Min;
    "cannot infer the lesser of `{Self}` and `{D}`",
    "only lengths up to 1024, and round ones, are inferred",
    "`into_dyn::<AXIS, ()>()` forgets a static length"
}

/// The dimension `A` plus `B`.
pub type DimSum<A, B> = <A as DimAdd<B>>::Output;
/// The dimension `A` times `B`.
pub type DimProd<A, B> = <A as DimMul<B>>::Output;
/// The dimension `A` divided by `B`.
pub type DimQuot<A, B> = <A as DimDiv<B>>::Output;

/// `R` can be appended to the shape along axis `A`, and the new length be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot join `{Self}` and `{R}` along axis {A}",
    label = "both must have that axis, and be equal on all others"
)]
pub trait Concatenate<const A: isize, R>: Axis<A> {
    /// The shape of both together.
    type Concatenated: Shape;
}

impl<const A: isize, S, R> Concatenate<A, R> for S
where
    S: SameOtherAxes<A, R, Other: AddedTo<S::Dim>>,
{
    type Concatenated = S::With<<S::Other as AddedTo<S::Dim>>::Sum>;
}

/// `DimAdd` turned round. It waits for the argument's type, which rustc would otherwise guess to
/// be `Dyn` whenever the first length is not in the table.
pub trait AddedTo<D> {
    type Sum: Dim;
}

impl<A: DimAdd<B>, B> AddedTo<A> for B {
    type Sum = A::Output;
}

/// `DimDiv` turned round, for the same reason as [`AddedTo`].
pub trait DividesInto<D> {
    type Quotient: Dim;
}

impl<A: DimDiv<B>, B> DividesInto<A> for B {
    type Quotient = A::Output;
}

/// Axis `A` of the shape can be merged with the next one.
#[diagnostic::on_unimplemented(
    message = "cannot merge axis {A} of the shape `{Self}` with the next one",
    label = "both axes must exist, and their product be inferred",
    note = "lengths up to 1024 and round ones are inferred; state any other with `reshape!`"
)]
pub trait Merge<const A: isize>: Axis<A> {
    /// The shape with their product in their place.
    type Merged: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, const A: isize, Next, Both: Dim> Merge<A> for S
where
    S: Axis<A, After: Axis<0, Dim = Next>, Dim: DimMul<Next, Output = Both>>,
    S::Before: Join<With<S::After, 0, Both>>,
{
    type Merged = Joined<S::Before, With<S::After, 0, Both>>;
}

/// The number of cells in the shape can be inferred.
#[diagnostic::on_unimplemented(
    message = "cannot infer the number of elements in the shape `{Self}`",
    label = "only lengths up to 1024, and round ones, are inferred, and none that is generic",
    note = "state the length with `reshape!`, or with `reshape` in generic code",
    note = "in `rearrange!`, state a merged axis as `(h d) = WIDTH` or `(h d) = _`, and every part of a split one"
)]
pub trait Flatten: Shape {
    /// That number, which is a run-time one if any length is.
    type Count: Dim;
}

#[diagnostic::do_not_recommend]
impl Flatten for () {
    type Count = Const<1>;
}

#[diagnostic::do_not_recommend]
impl<D: Dim> Flatten for (D,) {
    type Count = D;
}

/// Implemented by the run-time names of `S`, so that a shape with any needs no table.
pub trait CountOf<S> {
    type Count: Dim;
}

impl<S, Name, Tail> CountOf<S> for (Name, Tail) {
    type Count = Dyn;
}

impl<S: Product<Number: ToDim>> CountOf<S> for () {
    type Count = <S::Number as ToDim>::Dim;
}

/// The product of static lengths, as a typenum number. Partial products need not be in the table.
pub trait Product {
    type Number;
}

impl<D: ToNumber> Product for (D,) {
    type Number = D::Number;
}

macro_rules! products {
    ($last:ident) => {};
    ($first:ident $($D:ident)+) => {
        impl<$first: ToNumber, $($D),+> Product for ($first, $($D,)+)
        where
            ($($D,)+): Product<Number: Mul<Number<$first>>>,
        {
            type Number = Prod<<($($D,)+) as Product>::Number, Number<$first>>;
        }

        #[diagnostic::do_not_recommend]
        impl<$first, $($D,)+ Count: Dim> Flatten for ($first, $($D,)+)
        where
            Self: Shape<Names: CountOf<Self, Count = Count>>,
        {
            type Count = Count;
        }
        products!($($D)+);
    };
}
products!(D0 D1 D2 D3 D4 D5 D6 D7);
