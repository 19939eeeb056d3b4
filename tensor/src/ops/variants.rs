//! The variants of enums, from the tag column alone.

use crate::element::{Element, Kind, Type};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::fields::{cast, unpair};
use crate::tensor::{Tensor, View};
use std::fmt;

/// An [`Element`] with variants. `#[derive(Element)]` implements it for enums.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no variants",
    note = "`is` needs an enum with `#[derive(Element)]`; for `Option`, use `is_some` or `is_none`"
)]
pub trait Enum: Element {
    /// The same enum without its payloads.
    type Variant: Copy + Send + Sync;

    /// Which variant the value is.
    ///
    /// ```
    /// use tensor::{Element, Enum};
    ///
    /// #[derive(Element, Clone, Copy)]
    /// enum Kind { Dust, Star(f32) }
    ///
    /// assert_eq!(Kind::Star(1.0).variant(), KindVariant::Star);
    /// ```
    #[must_use]
    fn variant(&self) -> Self::Variant;

    #[doc(hidden)]
    const __VARIANTS: &[Self::Variant];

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

    /// The variant of each cell, without its payload. It reads one byte of each cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// enum Kind { Dust, Star(f32) }
    ///
    /// let kinds = tensor![Kind::Star(1.0), Kind::Dust, Kind::Star(9.0)];
    /// assert_eq!(kinds.variants().get([1]).0, KindVariant::Dust);
    /// assert_eq!(kinds.variants().unique().len(), 2);
    /// ```
    #[must_use]
    pub fn variants(&self) -> Tensor<VariantOf<T>, S>
    where
        T: Enum,
    {
        cast(T::__tags(self.view()).to_dense())
    }

    /// Each variant in the order of the definition, with the number of cells that are it.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// enum Kind { Dust, Star(f32) }
    ///
    /// let kinds = tensor![Kind::Star(1.0), Kind::Star(9.0)];
    /// assert_eq!(kinds.count_variants(), [(KindVariant::Dust, 0), (KindVariant::Star, 2)]);
    /// ```
    #[must_use]
    pub fn count_variants(&self) -> Vec<(T::Variant, usize)>
    where
        T: Enum,
    {
        let mut counts: Vec<_> = T::__VARIANTS.iter().map(|&variant| (variant, 0)).collect();
        let last = counts.len() - 1;
        (T::__tags(self.view()).iter()).for_each(|tag| counts[last.min(tag.into())].1 += 1);
        counts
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

/// A variant of `T` without its payload, as an element. Files hold it as an enum with no payloads.
pub struct VariantOf<T: Enum>(pub T::Variant);

impl<T: Enum> Element for VariantOf<T> {
    type Leaves = u8;

    fn element_type() -> Type {
        let mut ty = T::element_type();
        if let Kind::Sum(variants) = &mut ty.0 {
            for variant in variants {
                (variant.payload, variant.spread) = (Type::record([]), true);
            }
        }
        ty
    }

    #[inline(always)]
    fn into_leaves(self) -> u8 {
        T::__tag(self.0)
    }

    #[inline(always)]
    fn from_leaves(tag: u8) -> Self {
        Self(T::__VARIANTS[(T::__VARIANTS.len() - 1).min(tag.into())])
    }
}

// Derives would ask the same of `T`.
impl<T: Enum> Copy for VariantOf<T> {}

impl<T: Enum> Clone for VariantOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Enum> Eq for VariantOf<T> {}

impl<T: Enum> PartialEq for VariantOf<T> {
    fn eq(&self, other: &Self) -> bool {
        self.into_leaves() == other.into_leaves()
    }
}

impl<T: Enum<Variant: fmt::Debug>> fmt::Debug for VariantOf<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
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
