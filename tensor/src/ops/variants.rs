//! Masks of one variant, from the tag column alone.

use crate::element::Element;
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::fields::{cast, unpair};
use crate::tensor::{Tensor, View};

/// An [`Element`] with variants. `#[derive(Element)]` implements it for enums.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no variants",
    note = "`is` needs an enum with `#[derive(Element)]`; for `Option`, use `is_some` or `is_none`"
)]
pub trait Enum: Element {
    /// The same enum without its payloads.
    type Variant: Copy;

    #[doc(hidden)]
    fn __tag(variant: Self::Variant) -> u8;

    #[doc(hidden)]
    fn __tags<S: Shape, L: Layout>(cells: View<'_, Self, S, L>) -> View<'_, u8, S, L>;
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Where the cell is this variant. It reads one byte of each cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// enum Kind { Dust, Star(f32) }
    ///
    /// let kinds = tensor![Kind::Star(1.0), Kind::Dust, Kind::Star(9.0)];
    /// assert_eq!(kinds.is(KindVariant::Star), tensor![true, false, true]);
    /// ```
    #[must_use]
    pub fn is(&self, variant: T::Variant) -> Tensor<bool, S>
    where
        T: Enum,
    {
        T::__tags(self.view()).equal(T::__tag(variant))
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<Option<T>, S, B, L> {
    /// Where the cell is `Some`. It reads one byte of each cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![Some(1.5), None].is_some(), tensor![true, false]);
    /// ```
    #[must_use]
    pub fn is_some(&self) -> Tensor<bool, S> {
        tags::<T, _, _, _>(self.view()).not_equal(0u8)
    }

    /// Where the cell is `None`. It reads one byte of each cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![Some(1.5), None].is_none(), tensor![false, true]);
    /// ```
    #[must_use]
    pub fn is_none(&self) -> Tensor<bool, S> {
        tags::<T, _, _, _>(self.view()).equal(0u8)
    }
}

/// The tag column of an element that is stored as a tag and then `Payloads`.
#[inline]
pub fn tags<Payloads, T, S, L>(cells: View<'_, T, S, L>) -> View<'_, u8, S, L>
where
    (u8, Payloads): Element<Leaves = T::Leaves>,
    Payloads: Element,
    T: Element,
    S: Shape,
    L: Layout,
{
    unpair(cast::<(u8, Payloads), T, _, _, _>(cells)).0
}
