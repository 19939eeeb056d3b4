//! What the macros' output calls. None of it is part of the public API.

pub use crate::data::{FromOptional, Optional, cell_in_memory, stored_cell};
pub use crate::data::{Node, has_arrays, not_of_its_type, within};
pub use crate::data::{element_from_node, element_to_node, element_type_as_data};
pub use crate::element::{Coded, Field, Tag, Variant, filler};
#[cfg(feature = "grad")]
pub use crate::grad::params::{Rebuild, Visit, VisitMut};
pub use crate::ops::einsum::{Term, einsum, operand, term};
pub use crate::ops::reduce_axes::{owned, reduce_axes};
pub use crate::ops::tags;
pub use crate::shape::rule::Rule;
pub use crate::tensor::fields::{cast, pair, unpair};
pub use crate::{__element_as_data as element_as_data, __element_from_data as element_from_data};

pub use crate::__python_conversions as python_conversions;
#[cfg(feature = "python")]
pub use {
    crate::python::{export::data_to_python, import::data_from_python},
    pyo3,
};

/// Without pyo3 there is nothing to implement.
#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __python_conversions {
    ($($ignored:tt)*) => {};
}

/// Asks more of a type only if `T` passed an earlier check, so that one mistake gives one error.
///
/// Where the bound of an impl below fails, rustc takes the function of [`AlreadyRefused`].
pub struct IfAccepted<T>(std::marker::PhantomData<T>);

impl<T: crate::Element> IfAccepted<T> {
    /// Its name appears in the compile error.
    pub fn an_element_must_be_copy<Whole: Copy>() {}
}

impl<T: crate::Data> IfAccepted<T> {
    pub fn read<Field: crate::FromData>(node: Node<'_>) -> Result<Field, crate::DataError> {
        Field::from_node(node)
    }
}

impl<T: Optional> IfAccepted<T> {
    pub fn read_optional<Field: FromOptional>(node: Node<'_>) -> Result<Field, crate::DataError> {
        Field::from_node(node)
    }
}

/// These never run, since a compile error comes with them.
pub trait AlreadyRefused {
    fn an_element_must_be_copy<Whole>() {}

    fn read<Field>(_: Node<'_>) -> Result<Field, crate::DataError> {
        unreachable!()
    }

    fn read_optional<Field>(_: Node<'_>) -> Result<Field, crate::DataError> {
        unreachable!()
    }
}

impl<T> AlreadyRefused for IfAccepted<T> {}

/// Its name appears in the compile error.
pub const fn a_field_must_be_an_element<T: crate::Element>() {}
pub use crate::tensor::rearrange::{
    axes, fills, holds, merge, product, quotient, reorder, run_time_product, split, stated_product,
    subscripted, unit,
};
pub use tensor_derive::{__einsum as einsum, __reduce as reduce};
pub use tensor_derive::{__literal as literal, __rearrange as rearrange, __slice as slice};
