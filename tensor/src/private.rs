//! What the macros' output calls. None of it is part of the public API.

pub use crate::data::{Node, not_of_its_type, within};
pub use crate::data::{element_from_node, element_to_node, element_type_as_data};
pub use crate::element::{Variant, filler};
pub use crate::shape::rule::Rule;
pub use crate::tensor::fields::{cast, pair, unpair};
pub use crate::{__element_as_data as element_as_data, __element_from_data as element_from_data};

/// Its name appears in the compile error.
pub const fn an_element_must_be_copy<T: Copy>() {}

/// Its name appears in the compile error.
pub const fn a_field_must_be_an_element<T: crate::Element>() {}
pub use crate::tensor::rearrange::{
    axes, fills, holds, merge, product, quotient, reorder, split, unit,
};
pub use tensor_derive::{__literal as literal, __rearrange as rearrange, __slice as slice};
