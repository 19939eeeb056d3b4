//! An inline array as data: the same as a tensor of its shape.

use super::{Data, DataError, FromData, Node, tensors};
use crate::element::Type;
use crate::scalar::Scalar;
use crate::shape::StaticShape;
use crate::tensor::{Array, Tensor};

#[diagnostic::do_not_recommend]
impl<T: Scalar, S: StaticShape> Data for Array<T, S> {
    type Cell = ();

    fn data_type() -> Type {
        Tensor::<T, S>::data_type()
    }

    fn to_node(&self) -> Node<'_> {
        tensors::borrowed_node(self.view())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, S: StaticShape> FromData for Array<T, S> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        Ok(Tensor::<T, S>::from_node(node)?.to_array())
    }
}
