//! Picking, replacing, inserting and removing axes.

use super::permutation::At;
use super::tuple::{Same, rank};
use super::{Broadcast, Const, Dim, Dyn, Layout, One, Shape, Strided, ranks};

/// The shape has an axis `A`. Negative axes count from the end.
///
/// | For `(X, Y, Z)` and axis 1 | |
/// |---|---|
/// | `Dim` | `Y` |
/// | `Before`, `After` | `(X,)`, `(Z,)` |
/// | `Without` | `(X, Z)` |
/// | `With<D>` | `(X, D, Z)` |
// The supertrait lets generic code write `x - x.max_keep::<A>()` with this as its only bound.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` has no axis {A}",
    label = "axes count from 0, and -1 is the last"
)]
pub trait Axis<const A: isize>: Shape + Broadcast<With<Self, A, One>, Output = Self> {
    /// The axis counted from the start.
    const POSITION: usize;

    /// The axis's dimension.
    type Dim: Dim;
    /// The axes before it.
    type Before: Shape;
    /// The axes after it.
    type After: Shape;
    /// All other axes.
    type Without: Shape;
    /// The shape with `D` in its place.
    type With<D: Dim>: Axis<A, Dim = D>;
    /// The layout after a cut along it: `L` for the first axis, and `Strided` for any other.
    type Cut<L: Layout>: Layout;
    /// `POSITION` as a type.
    #[doc(hidden)]
    type At;
}

/// The dimension of `S` at axis `A`.
pub type DimAt<S, const A: isize> = <S as Axis<A>>::Dim;
/// `S` with `D` at axis `A`.
pub type With<S, const A: isize, D> = <S as Axis<A>>::With<D>;
/// `S` without axis `A`.
pub type Without<S, const A: isize> = <S as Axis<A>>::Without;
/// The layout of a cut along axis `A`, from a tensor of shape `S` and layout `L`.
pub type Cut<S, const A: isize, L> = <S as Axis<A>>::Cut<L>;

/// A new axis fits into the shape, where it would be axis `A`.
#[diagnostic::on_unimplemented(
    message = "cannot insert an axis at {A} in the shape `{Self}`",
    label = "the position counts in the result, which has at most eight axes"
)]
pub trait Insert<const A: isize>: Shape {
    /// The new axis counted from the start.
    const INSERTED: usize;

    /// The shape with `D` as the new axis.
    type Output<D: Dim>: Shape;
}

/// `S` with a new axis `A` of dimension `D`.
pub type Inserted<S, const A: isize, D> = <S as Insert<A>>::Output<D>;

/// The axes of `R` can follow those of the shape.
#[diagnostic::on_unimplemented(message = "`{Self}` and `{R}` together have more than eight axes")]
pub trait Join<R>: Shape {
    /// All the axes.
    type Output: Shape;
}

/// The axes of `S`, then those of `R`.
pub type Joined<S, R> = <S as Join<R>>::Output;

impl<S: Shape> Join<()> for S {
    type Output = S;
}

/// Axis `A` of the shape can be replaced by all the axes of `I`.
#[diagnostic::on_unimplemented(
    message = "cannot replace axis {A} of the shape `{Self}` by `{I}`",
    label = "the axis must exist, and the result have at most eight axes"
)]
pub trait Splice<const A: isize, I>: Axis<A> {
    /// The shape after the replacement.
    type Output: Shape;
}

/// `S` with the axes of `I` in place of axis `A`.
pub type Spliced<S, const A: isize, I> = <S as Splice<A, I>>::Output;

#[diagnostic::do_not_recommend]
impl<S, const A: isize, I> Splice<A, I> for S
where
    S: Axis<A, Before: Join<I, Output: Join<S::After>>>,
{
    type Output = Joined<Joined<S::Before, I>, S::After>;
}

/// The shape has two last axes to swap.
#[diagnostic::on_unimplemented(
    message = "cannot transpose the shape `{Self}`",
    label = "this swaps the last two axes",
    note = "`unsqueeze::<0>()` makes a vector a row, and `unsqueeze::<1>()` a column"
)]
pub trait Transpose: Shape {
    /// The shape with them swapped.
    type Transposed: Shape;
}

#[diagnostic::do_not_recommend]
impl<S> Transpose for S
where
    S: Axis<-2> + Axis<-1>,
    With<S, -1, DimAt<S, -2>>: Axis<-2>,
{
    type Transposed = With<With<S, -1, DimAt<S, -2>>, -2, DimAt<S, -1>>;
}

/// The dimension has length 1, so `squeeze` can remove it.
#[diagnostic::on_unimplemented(
    message = "cannot squeeze an axis of `{Self}`",
    label = "only an axis of length 1 can be squeezed",
    note = "`index_axis` removes an axis of any length, by picking one position along it"
)]
pub trait Squeeze: Dim {}

#[diagnostic::do_not_recommend]
impl Squeeze for One {}
#[diagnostic::do_not_recommend]
impl Squeeze for Const<1> {}

/// The shape and `R` both have an axis `A`, and are equal on all other axes.
#[diagnostic::on_unimplemented(
    message = "the shapes `{Self}` and `{R}` must be equal on every axis but axis {A}",
    label = "their other axes differ, or one has no axis {A}",
    note = "`concat`, `pad` and `slice` give a `Dyn` with no name: `into_dyn::<AXIS, Name>()` names it"
)]
pub trait SameOtherAxes<const A: isize, R>: Axis<A> {
    /// The dimension of `R` at axis `A`.
    type Other: Dim;
}

#[diagnostic::do_not_recommend]
impl<const A: isize, S: Axis<A>, R: Axis<A>> SameOtherAxes<A, R> for S
where
    S::Without: Same<R::Without>,
{
    type Other = R::Dim;
}

macro_rules! axes {
    ($($D:ident $_:ident)*) => {
        axes!(@walk [] [$($D)*] L);
        axes!(@join $($D)*);
    };
    (@walk $before:tt [] $cut:ty) => {};
    (@walk [$($before:ident)*] [$D:ident $($after:ident)*] $cut:ty) => {
        axes!(@at { rank!($($before)*) as isize } [$($before)*] $D [$($after)*] $cut);
        axes!(@at { -1 - rank!($($after)*) as isize } [$($before)*] $D [$($after)*] $cut);
        axes!(@walk [$($before)* $D] [$($after)*] Strided);
    };
    (@at $at:block [$($before:ident)*] $D:ident [$($after:ident)*] $cut:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($before: Dim,)* $D: Dim, $($after: Dim),*> Axis<$at> for ($($before,)* $D, $($after,)*) {
            const POSITION: usize = rank!($($before)*);
            type Dim = $D;
            type Before = ($($before,)*);
            type After = ($($after,)*);
            type Without = ($($before,)* $($after,)*);
            type With<New: Dim> = ($($before,)* New, $($after,)*);
            type Cut<L: Layout> = $cut;
            type At = At<{ rank!($($before)*) }>;
        }

        #[diagnostic::do_not_recommend]
        impl<$($before: Dim,)* $($after: Dim),*> Insert<$at> for ($($before,)* $($after,)*) {
            const INSERTED: usize = rank!($($before)*);
            type Output<New: Dim> = ($($before,)* New, $($after,)*);
        }
    };
    (@join $first:ident $($D:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<S, $first: Dim, $($D),*> Join<($first, $($D,)*)> for S
        where
            S: Insert<-1>,
            Inserted<S, -1, $first>: Join<($($D,)*)>,
        {
            type Output = Joined<Inserted<S, -1, $first>, ($($D,)*)>;
        }
    };
}
ranks!(axes);

/// The shape is one axis, which is axis `A` of `S`.
#[diagnostic::on_unimplemented(
    message = "a tensor of shape `{Self}` does not run along axis {A} of the shape `{S}`",
    label = "this must have one axis, with the length or the name of axis {A}",
    note = "`try_into_shape` changes a run-time axis's name, or makes it static"
)]
pub trait Along<const A: isize, S>: Shape {}

#[diagnostic::do_not_recommend]
impl<const A: isize, S: Axis<A>, R: Shape + Same<(S::Dim,)>> Along<A, S> for R {}

/// The shape has exactly one axis.
#[diagnostic::on_unimplemented(
    message = "expected one axis, found the shape `{Self}`",
    note = "`flatten` merges all axes into one, and `index_axis` picks a row or a column"
)]
pub trait OneAxis: Axis<0> {}

#[diagnostic::do_not_recommend]
impl<D: Dim> OneAxis for (D,) {}

/// The shape's first axis has a run-time length, so it can grow.
#[diagnostic::on_unimplemented(
    message = "a tensor of shape `{Self}` cannot grow",
    label = "its first axis must have a run-time length",
    note = "`into_dyn::<0, ()>()` forgets a static length"
)]
pub trait Grow: Axis<0> {}

/// The dimension is `Dyn`.
pub trait RunTime {}

impl<Name> RunTime for Dyn<Name> {}

#[diagnostic::do_not_recommend]
impl<S: Axis<0, Dim: RunTime>> Grow for S {}
