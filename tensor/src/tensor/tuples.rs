//! The fields of a tensor of tuples, as a tuple of tensors.

use super::fields::{cast, pair, unpair};
use super::{Record, Tensor};
use crate::element::Element;
use crate::shape::{Layout, Shape, ShapeError};
use crate::storage::Storage;

/// A tuple has the same leaves as the pair of its first item and the tuple of the rest.
macro_rules! tuples {
    ($T:ident $first:ident) => {
        tuples!(@impl [$T] |tensor| (cast::<$T, Self, _, _, _>(tensor),), |($first,)| $first);
    };
    ($T:ident $first:ident $($Rest:ident $rest:ident)+) => {
        tuples!(
            @impl [$T $($Rest)+]
            |tensor| {
                let ($first, rest) = unpair(cast::<($T, ($($Rest,)+)), Self, _, _, _>(tensor));
                let ($($rest,)+) = rest.into_fields();
                ($first, $($rest),+)
            },
            |($first, $($rest),+)| pair($first, <($($Rest,)+)>::from_fields(($($rest,)+))?)?
        );
        tuples!($($Rest $rest)+);
    };
    (@impl [$($T:ident)+] |$tensor:ident| $split:expr, |$fields:pat_param| $joined:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($T: Element),+> Record for ($($T,)+) {
            type Fields<S: Shape, B: Storage, L: Layout> = ($(Tensor<$T, S, B, L>,)+);

            #[inline]
            fn into_fields<S: Shape, B: Storage, L: Layout>(
                $tensor: Tensor<Self, S, B, L>,
            ) -> Self::Fields<S, B, L> {
                $split
            }

            fn from_fields<S: Shape, B: Storage, L: Layout>(
                $fields: Self::Fields<S, B, L>,
            ) -> Result<Tensor<Self, S, B, L>, ShapeError> {
                Ok(cast($joined))
            }
        }
    };
}
tuples!(T0 a T1 b T2 c T3 d T4 e T5 f T6 g T7 h T8 i T9 j T10 k T11 l);
