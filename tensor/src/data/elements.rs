//! Elements as data: each is a tensor of rank 0.

use super::{Data, DataError, FromData, Node, stored, tensors};
use crate::element::{Element, Type};
use crate::scalar::for_types;
use crate::tensor::Tensor;

/// The items of an element's `Data` impl.
#[doc(hidden)]
#[macro_export]
macro_rules! __element_as_data {
    () => {
        const IS_ELEMENT: ::core::primitive::bool = true;

        type Cell = Self;

        #[inline(always)]
        fn to_cell(&self) -> Self {
            *self
        }

        fn data_type() -> $crate::Type {
            $crate::__private::element_type_as_data::<Self>()
        }

        fn to_node(&self) -> $crate::__private::Node<'_> {
            $crate::__private::element_to_node(*self)
        }
    };
}

/// The items of an element's `FromData` impl.
#[doc(hidden)]
#[macro_export]
macro_rules! __element_from_data {
    () => {
        #[inline(always)]
        fn from_cell(__cell: <Self as $crate::Data>::Cell) -> Self {
            __cell
        }

        fn from_node(
            __node: $crate::__private::Node<'_>,
        ) -> ::core::result::Result<Self, $crate::DataError> {
            $crate::__private::element_from_node(__node)
        }
    };
}

/// The type of an element that stands alone.
pub fn element_type_as_data<T: Element>() -> Type {
    Type::tensor(Vec::new(), stored::type_of::<T>())
}

/// The node of an element that stands alone.
pub fn element_to_node<T: Element>(value: T) -> Node<'static> {
    tensors::copied_node(Tensor::try_generate((), |_| value))
}

/// Undoes [`element_to_node`].
pub fn element_from_node<T: Element>(node: Node<'_>) -> Result<T, DataError> {
    Ok(Tensor::<T, ()>::from_node(node)?.get([]))
}

// A blanket impl for `Scalar` would overlap the one for references.
macro_rules! elements {
    ([$($type:ty,)*]) => {$(
        #[diagnostic::do_not_recommend]
        impl Data for $type {
            __element_as_data!();
        }

        #[diagnostic::do_not_recommend]
        impl FromData for $type {
            __element_from_data!();
        }
    )*};
}
elements!([(), bool,]);
for_types!(Number, elements);

#[cfg(feature = "complex")]
#[diagnostic::do_not_recommend]
impl<T: crate::scalar::Real> Data for num_complex::Complex<T> {
    __element_as_data!();
}

#[cfg(feature = "complex")]
#[diagnostic::do_not_recommend]
impl<T: crate::scalar::Real> FromData for num_complex::Complex<T> {
    __element_from_data!();
}
