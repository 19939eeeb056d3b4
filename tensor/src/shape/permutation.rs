//! Whether a list of axes names each one once.

use super::{Axis, DimAt, Shape, ranks};

/// An axis, counted from the start, as a type.
pub struct At<const A: usize>;

/// The axis is not `B`.
pub trait Differs<const B: usize> {}

/// No two axes of the tuple are the same.
pub trait Distinct {}

impl Distinct for () {}

macro_rules! differs {
    () => {};
    ($a:literal $($b:literal)*) => {
        $(
            impl Differs<$b> for At<$a> {}
            impl Differs<$a> for At<$b> {}
        )*
        differs!($($b)*);
    };
}
differs!(0 1 2 3 4 5 6 7);

macro_rules! distinct {
    ($_:ident $first:ident $($_rest:ident $A:ident)*) => {
        impl<const $first: usize, $(const $A: usize),*> Distinct for (At<$first>, $(At<$A>,)*)
        where
            $(At<$first>: Differs<$A>,)*
            ($(At<$A>,)*): Distinct,
        {
        }
    };
}
ranks!(distinct);

// One trait for each rank, so that its message can list the axes as the user wrote them.
macro_rules! permutations {
    ($($Trait:ident<$($A:ident),*>: $message:literal;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "it must name each axis once: none is repeated, and none out of range"
        )]
        pub trait $Trait<$(const $A: isize),*> {
            type Permuted: Shape;
            /// The position of each axis, as a tuple of `At`.
            type Positions;
            const ORDER: &[usize];
        }

        #[diagnostic::do_not_recommend]
        impl<S, $(const $A: isize),*> $Trait<$($A),*> for S
        where
            $(S: Axis<$A>,)*
            ($(<S as Axis<$A>>::At,)*): Distinct,
        {
            type Permuted = ($(DimAt<S, $A>,)*);
            type Positions = ($(<S as Axis<$A>>::At,)*);
            const ORDER: &[usize] = &[$(<S as Axis<$A>>::POSITION),*];
        }
    )*};
}
permutations! {
    Permute1<A>: "<{A}> is not a permutation of the axes of `{Self}`";
    Permute2<A, B>: "<{A}, {B}> is not a permutation of the axes of `{Self}`";
    Permute3<A, B, C>: "<{A}, {B}, {C}> is not a permutation of the axes of `{Self}`";
    Permute4<A, B, C, D>: "<{A}, {B}, {C}, {D}> is not a permutation of the axes of `{Self}`";
    Permute5<A, B, C, D, E>: "<{A}, {B}, {C}, {D}, {E}> is not a permutation of the axes of `{Self}`";
    Permute6<A, B, C, D, E, F>: "<{A}, {B}, {C}, {D}, {E}, {F}> is not a permutation of the axes of `{Self}`";
    Permute7<A, B, C, D, E, F, G>: "<{A}, {B}, {C}, {D}, {E}, {F}, {G}> is not a permutation of the axes of `{Self}`";
    Permute8<A, B, C, D, E, F, G, H>: "<{A}, {B}, {C}, {D}, {E}, {F}, {G}, {H}> is not a permutation of the axes of `{Self}`";
}
