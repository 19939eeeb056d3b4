//! The types that `#[tensor(optional)]` takes. Traits find them under any alias.

use super::{Data, DataError, FromData, Node};
use crate::element::Type;

/// Like [`Data`], for an `Option` that is stored as its payload or not at all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be `optional`",
    label = "not an `Option`",
    note = "make the field an `Option`, or use `#[tensor(default)]` to fill in a missing value"
)]
pub trait Optional {
    /// That of the payload.
    const MUST_NOT_BE_RECURSIVE: ();

    /// The type of the payload.
    fn data_type() -> Type;

    /// The node of the payload, or an absent one.
    fn to_node(&self) -> Node<'_>;
}

/// Like [`FromData`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be loaded or received",
    note = "references can only be written: own the `Option`, or add `#[tensor(write_only)]`"
)]
pub trait FromOptional: Optional + Sized {
    /// `None` for an absent node.
    fn from_node(node: Node<'_>) -> Result<Self, DataError>;
}

impl<T: Data> Optional for Option<T> {
    const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

    fn data_type() -> Type {
        T::data_type()
    }

    fn to_node(&self) -> Node<'_> {
        self.as_ref().map_or_else(Node::absent, T::to_node)
    }
}

impl<T: FromData> FromOptional for Option<T> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        node.present().map(T::from_node).transpose()
    }
}

macro_rules! references {
    ($($reference:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Optional> Optional for $reference {
            const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

            fn data_type() -> Type {
                T::data_type()
            }

            fn to_node(&self) -> Node<'_> {
                T::to_node(self)
            }
        }
    )*};
}
references!(&T, &mut T);
