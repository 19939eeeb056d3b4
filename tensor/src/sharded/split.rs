//! Where the split axis goes when other axes are removed or reordered.

use super::team::Team;
use super::tensor::Sharded;
use crate::element::Element;
use crate::scalar::Number;
use crate::shape::permutation::{self as axes, At};
use crate::shape::{self, Axis, Dim, Dyn, Shape};
use crate::tensor::{Tensor, View};

pub struct Before;
pub struct Equal;
pub struct After;

/// How a position lies to the position `P`.
pub trait Order<P> {
    type Is;
}

/// A position, as the split axis of a [`Sharded`].
pub trait Split {
    const POSITION: usize;

    type Previous: Split;
    type Next: Split;
    type Sharded<T: Element, S: Shape>;

    fn sharded<T: Element, S: Shape>(
        team: &Team,
        shape: S,
        local: Tensor<T, impl Shape>,
    ) -> Self::Sharded<T, S>;
}

macro_rules! positions {
    ([$($before:literal)*]) => {};
    ([$($before:literal)*] $at:literal $($after:literal)*) => {
        $(impl Order<At<$at>> for At<$before> { type Is = Before; })*
        impl Order<At<$at>> for At<$at> { type Is = Equal; }
        $(impl Order<At<$at>> for At<$after> { type Is = After; })*

        // The ends wrap round, where no rule follows them.
        impl Split for At<$at> {
            const POSITION: usize = $at;

            type Previous = At<{ ($at + 7usize) & 7 }>;
            type Next = At<{ ($at + 1usize) & 7 }>;
            type Sharded<T: Element, S: Shape> = Sharded<T, S, $at>;

            fn sharded<T: Element, S: Shape>(team: &Team, shape: S, local: Tensor<T, impl Shape>) -> Self::Sharded<T, S> {
                Sharded::new(team, shape, local)
            }
        }
        positions!([$($before)* $at] $($after)*);
    };
}
positions!([] 0 1 2 3 4 5 6 7);

/// A block with the axis to sum in the middle, and the axes on each side of it merged.
pub type Lanes<'a, T> = View<'a, T, (Dyn, Dyn, Dyn)>;

/// What is left when an axis that lies so to the split at `P` is summed away.
pub trait Remainder<P: Split> {
    type Output<T: Element, S: Shape>;

    /// The axis has `len` positions on all ranks together.
    #[track_caller]
    fn sum<T: Number, S: Shape>(
        team: &Team,
        lanes: Lanes<'_, T>,
        len: usize,
        shape: S,
    ) -> Self::Output<T, S>;
}

impl<P: Split> Remainder<P> for Before {
    type Output<T: Element, S: Shape> = <P::Previous as Split>::Sharded<T, S>;

    fn sum<T: Number, S: Shape>(
        team: &Team,
        lanes: Lanes<'_, T>,
        _: usize,
        shape: S,
    ) -> Self::Output<T, S> {
        P::Previous::sharded(team, shape, lanes.sum_axis::<1>())
    }
}

impl<P: Split> Remainder<P> for After {
    type Output<T: Element, S: Shape> = P::Sharded<T, S>;

    fn sum<T: Number, S: Shape>(
        team: &Team,
        lanes: Lanes<'_, T>,
        _: usize,
        shape: S,
    ) -> Self::Output<T, S> {
        P::sharded(team, shape, lanes.sum_axis::<1>())
    }
}

impl<P: Split> Remainder<P> for Equal {
    type Output<T: Element, S: Shape> = Tensor<T, S>;

    fn sum<T: Number, S: Shape>(
        team: &Team,
        lanes: Lanes<'_, T>,
        len: usize,
        shape: S,
    ) -> Tensor<T, S> {
        let (axis, sizes) = (P::POSITION, shape.sizes());
        team.agree(
            format_args!("`sum_axis` of {len} positions along axis {axis}, to {sizes:?}"),
            0,
        );
        team.sum_lanes(lanes)
            .with_shape(shape)
            .expect("the other axes are whole")
    }
}

/// The shape has the axes `A` and `K`, so a tensor that is split along `A` can be summed along `K`.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` has no axis {K}",
    label = "axes count from 0, and -1 is the last"
)]
pub trait Reduce<const A: isize, const K: isize>: Shape {
    /// See [`Reduced`].
    type Output<T: Element>;

    #[doc(hidden)]
    #[track_caller]
    fn __sum<T: Number>(x: &Sharded<T, Self, A>) -> Reduced<T, Self, A, K>;
}

/// A whole [`Tensor`] if `K` is the split axis `A`, and otherwise a [`Sharded`] that is split as before.
pub type Reduced<T, S, const A: isize, const K: isize> = <S as Reduce<A, K>>::Output<T>;

type PositionOf<S, const A: isize> = <S as Axis<A>>::At;
type Relation<S, const A: isize, const K: isize> =
    <PositionOf<S, K> as Order<PositionOf<S, A>>>::Is;

#[diagnostic::do_not_recommend]
impl<S, const A: isize, const K: isize> Reduce<A, K> for S
where
    S: Axis<A, At: Split> + Axis<K>,
    PositionOf<S, K>: Order<PositionOf<S, A>, Is: Remainder<PositionOf<S, A>>>,
{
    type Output<T: Element> =
        <Relation<S, A, K> as Remainder<PositionOf<S, A>>>::Output<T, <S as Axis<K>>::Without>;

    fn __sum<T: Number>(x: &Sharded<T, S, A>) -> Reduced<T, S, A, K> {
        let (axis, mut sizes) = (<S as Axis<K>>::POSITION, x.shape.sizes());
        sizes.as_mut().copy_within(axis + 1.., axis);
        let local = x.local();
        let lanes: (Dyn, Dyn, Dyn) =
            shape::from_sizes(&shape::around(local.sizes().as_ref(), axis..axis + 1));
        Relation::<S, A, K>::sum(
            &x.team,
            local.with_shape(lanes).expect("these are the same cells"),
            x.shape.sizes().as_ref()[axis],
            shape::from_sizes(&sizes.as_ref()[..S::RANK - 1]),
        )
    }
}

/// The position of the first `Equal` in a list `(First, (Second, ()))`.
pub trait Find {
    type At: Split;
}

impl<Rest> Find for (Equal, Rest) {
    type At = At<0>;
}

impl<Rest: Find> Find for (Before, Rest) {
    type At = <Rest::At as Split>::Next;
}

impl<Rest: Find> Find for (After, Rest) {
    type At = <Rest::At as Split>::Next;
}

macro_rules! list {
    () => { () };
    ($first:ty, $($rest:ty,)*) => { ($first, list!($($rest,)*)) };
}

// One inherent method for each rank gives a turbofish of varying length.
macro_rules! permute {
    ($(#[$example:meta])* $Trait:ident: $($D:ident $AXIS:ident),*) => {
        permute!(@impl $(#[$example])* $Trait, ($($D,)*), [$($D)*] [$($AXIS)*]);
    };
    (@impl $(#[$example:meta])* $Trait:ident, $S:ty, [$($D:ident)*] [$($AXIS:ident)*]) => {
        impl<T: Element, $($D: Dim,)* const A: isize> Sharded<T, $S, A> {
            /// Reorders the axes, as [`Tensor::permute`] does. The split follows its axis, so each rank
            /// only copies its own block.
            $(#[$example])*
            #[must_use]
            pub fn permute<$(const $AXIS: isize),*>(self) -> Permuted<T, <$S as axes::$Trait<$($AXIS),*>>::Permuted, <$S as axes::$Trait<$($AXIS),*>>::Positions, <$S as Axis<A>>::At>
            where
                $S: Axis<A> + axes::$Trait<$($AXIS),*, Positions: Permute<<$S as Axis<A>>::At>>,
            {
                permuted::<_, _, _, <$S as axes::$Trait<$($AXIS),*>>::Positions, A>(self, <$S as axes::$Trait<$($AXIS),*>>::ORDER)
            }
        }

        impl<P, $($D: Order<P>),*> Permute<P> for $S
        where
            list!($($D::Is,)*): Find,
        {
            type Split = <list!($($D::Is,)*) as Find>::At;
        }
    };
}

/// An order of axes that has the position `P`. Every permutation has the split axis.
pub trait Permute<P> {
    #[doc(hidden)]
    type Split: Split;
}

/// A [`Sharded`] of the shape `R`, which is split where the order `O` has put the axis `P`.
pub type Permuted<T, R, O, P> = <<O as Permute<P>>::Split as Split>::Sharded<T, R>;

fn permuted<T: Element, S: Axis<A>, R: Shape, O: Permute<S::At>, const A: isize>(
    x: Sharded<T, S, A>,
    order: &[usize],
) -> Permuted<T, R, O, S::At> {
    let (old, mut sizes) = (x.shape.sizes(), R::Index::default());
    sizes
        .as_mut()
        .iter_mut()
        .zip(order)
        .for_each(|(size, &from)| *size = old.as_ref()[from]);
    let source = x.local().into_erased().permute(order);
    let local = Tensor::build(x.cells.shape(), |output| output.copy(&source));
    O::Split::sharded(&x.team, shape::from_sizes(sizes.as_ref()), local)
}

permute!(Permute1: D0 AXIS_0);
permute!(
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     let y: Sharded<i32, Shape![2, 3], 1> = x.permute::<1, 0>();
    ///     assert_eq!(y.all_gather(), tensor![[0, 2, 4], [1, 3, 5]]);
    /// });
    /// ```
    Permute2: D0 AXIS_0, D1 AXIS_1
);
permute!(Permute3: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2);
permute!(Permute4: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3);
permute!(Permute5: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4);
permute!(Permute6: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4, D5 AXIS_5);
permute!(Permute7: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4, D5 AXIS_5, D6 AXIS_6);
permute!(Permute8: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4, D5 AXIS_5, D6 AXIS_6, D7 AXIS_7);
