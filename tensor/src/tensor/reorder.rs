//! The same cells in another order.

use super::{Tensor, View};
use crate::element::Element;
use crate::shape::permutation as axes;
use crate::shape::{Axis, Dim, Layout, Shape, Strided, Transpose};
use crate::storage::Storage;

/// # Reordering
///
/// None of these copies. Each gives a [`Strided`] tensor; see also [`rearrange!`](crate::rearrange).
impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Swaps the last two axes.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2, 3]].transpose(), tensor![[1], [2], [3]]);
    /// ```
    // Were the result `S::Transposed`, method lookup would fail first, and ignore our message.
    #[inline]
    #[must_use]
    pub fn transpose<R: Shape>(self) -> Tensor<T, R, B, Strided>
    where
        S: Transpose<Transposed = R>,
    {
        self.swap_last_axes()
    }

    /// A view with the last two axes swapped.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2], [3, 4]];
    /// assert_eq!(x.t()[[0, 1]], x[[1, 0]]);
    /// ```
    #[inline]
    #[must_use]
    pub fn t<R: Shape>(&self) -> View<'_, T, R, Strided>
    where
        S: Transpose<Transposed = R>,
    {
        self.view().transpose()
    }

    /// Reverses axis `A`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].flip::<1>(), tensor![[2, 1], [4, 3]]);
    /// ```
    #[inline]
    #[must_use]
    pub fn flip<const A: isize>(self) -> Tensor<T, S, B, Strided>
    where
        S: Axis<A>,
    {
        self.remap().flip(S::POSITION).finish()
    }
}

// One inherent method for each rank gives a turbofish of varying length.
macro_rules! permute {
    ($Trait:ident: $($D:ident $AXIS:ident),*) => {
        impl<T: Element, $($D: Dim,)* B: Storage, L: Layout> Tensor<T, ($($D,)*), B, L> {
            /// Reorders the axes: the turbofish lists the old axis that each new one is.
            ///
            /// ```
            /// # use tensor::prelude::*;
            /// let image = Tensor::<u8, Shape![480, 640, 3]>::zeros();
            /// assert_eq!(image.permute::<2, 0, 1>().sizes(), [3, 480, 640]);
            /// ```
            #[inline]
            #[must_use]
            pub fn permute<$(const $AXIS: isize),*>(
                self,
            ) -> Tensor<T, <($($D,)*) as axes::$Trait<$($AXIS),*>>::Permuted, B, Strided>
            where
                ($($D,)*): axes::$Trait<$($AXIS),*>,
            {
                self.remap().permute(<($($D,)*) as axes::$Trait<$($AXIS),*>>::ORDER).finish()
            }
        }
    };
}
permute!(Permute1: D0 AXIS_0);
permute!(Permute2: D0 AXIS_0, D1 AXIS_1);
permute!(Permute3: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2);
permute!(Permute4: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3);
permute!(Permute5: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4);
permute!(Permute6: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4, D5 AXIS_5);
permute!(Permute7: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4, D5 AXIS_5, D6 AXIS_6);
permute!(Permute8: D0 AXIS_0, D1 AXIS_1, D2 AXIS_2, D3 AXIS_3, D4 AXIS_4, D5 AXIS_5, D6 AXIS_6, D7 AXIS_7);
