//! Tuples, options and pointers as data.

use super::{Data, DataError, FromData, Node, within};
use super::{element_from_node, element_to_node, element_type_as_data};
use crate::element::Type;

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Data + ?Sized> Data for $pointer {
            const IS_ELEMENT: bool = T::IS_ELEMENT;
            const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

            type Cell = T::Cell;

            fn to_cell(&self) -> T::Cell {
                T::to_cell(self)
            }

            fn data_type() -> Type {
                T::data_type()
            }

            fn to_node(&self) -> Node<'_> {
                T::to_node(self)
            }
        }
    )*};
}
pointers!(&T, &mut T, Box<T>);

#[diagnostic::do_not_recommend]
impl<T: FromData> FromData for Box<T> {
    fn from_cell(cell: T::Cell) -> Self {
        Self::new(T::from_cell(cell))
    }

    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        T::from_node(node).map(Self::new)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Data> Data for Option<T> {
    const IS_ELEMENT: bool = T::IS_ELEMENT;
    const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

    type Cell = Option<T::Cell>;

    fn to_cell(&self) -> Self::Cell {
        self.as_ref().map(T::to_cell)
    }

    fn data_type() -> Type {
        if T::IS_ELEMENT {
            element_type_as_data::<Self::Cell>()
        } else {
            Type::option(T::data_type())
        }
    }

    fn to_node(&self) -> Node<'_> {
        match self {
            _ if T::IS_ELEMENT => element_to_node(self.to_cell()),
            None => Node::variant(0, Node::record([])),
            Some(value) => Node::variant(1, value.to_node()),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromData> FromData for Option<T> {
    fn from_cell(cell: Self::Cell) -> Self {
        cell.map(T::from_cell)
    }

    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        if T::IS_ELEMENT {
            return element_from_node(node).map(Self::from_cell);
        }
        match node.into_variant() {
            (0, _) => Ok(None),
            (_, payload) => within("some", || T::from_node(payload)).map(Some),
        }
    }
}

macro_rules! tuples {
    ($(($($T:ident $index:tt),+))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($T: Data),+> Data for ($($T,)+) {
            const IS_ELEMENT: bool = $($T::IS_ELEMENT)&&+;
            const MUST_NOT_BE_RECURSIVE: () = { $(let () = $T::MUST_NOT_BE_RECURSIVE;)+ };

            type Cell = ($($T::Cell,)+);

            fn to_cell(&self) -> Self::Cell {
                ($(self.$index.to_cell(),)+)
            }

            fn data_type() -> Type {
                Type::tuple(vec![$($T::data_type()),+])
            }

            fn to_node(&self) -> Node<'_> {
                Node::record([$(self.$index.to_node()),+])
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($T: FromData),+> FromData for ($($T,)+) {
            fn from_cell(cell: Self::Cell) -> Self {
                ($($T::from_cell(cell.$index),)+)
            }

            #[allow(non_snake_case)]
            fn from_node(node: Node<'_>) -> Result<Self, DataError> {
                let [$($T),+] = node.into_fields();
                Ok(($(within($index, || $T::from_node($T))?,)+))
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11)
}
