//! Whether a list of axes names each one once.

use super::ranks;

/// An axis, counted from the start, as a type.
pub struct At<const A: usize>;

/// The axis is not `B`.
#[diagnostic::on_unimplemented(
    message = "a permutation must name each axis once, but this one repeats axis {B}",
    label = "axis {B} appears twice, so another is missing"
)]
pub trait Differs<const B: usize> {}

/// No two axes of the tuple are the same.
pub trait Distinct {}

impl Distinct for () {}

macro_rules! differs {
    () => {};
    ($a:literal $($b:literal)*) => {
        $(
            #[diagnostic::do_not_recommend]
            impl Differs<$b> for At<$a> {}
            #[diagnostic::do_not_recommend]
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
