//! Tensors as data.

use super::{Cells, Content, Data, DataError, FromData, Node, Sizes, columns};
use crate::element::{Axis, Element, Type};
use crate::shape::{self, Layout, Name, Shape};
use crate::storage::{Shared, Storage};
use crate::tensor::Tensor;

fn axes<S: Shape>() -> Vec<Axis> {
    let axis = |(length, name): (&Option<usize>, &fn() -> Option<Name>)| match (*length, name()) {
        (Some(len), _) => Axis::Const(len),
        (None, Some(name)) => Axis::Named(name.id, name.text),
        (None, None) => Axis::Any,
    };
    S::LENGTHS.iter().zip(S::NAMES).map(axis).collect()
}

pub(super) fn owned_node<T: Element, S: Shape>(tensor: Tensor<T, S>) -> Node<'static> {
    let sizes = tensor.sizes().as_ref().into();
    Node(Content::Array(
        sizes,
        tensor
            .into_columns()
            .into_iter()
            .map(Cells::Owned)
            .collect(),
    ))
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Data for Tensor<T, S, B, L> {
    type Cell = ();

    fn data_type() -> Type {
        Type::tensor(axes::<S>(), T::element_type())
    }

    fn to_node(&self) -> Node<'_> {
        let Ok(dense) = self.view().try_into_dense() else {
            return owned_node(self.to_dense());
        };
        let columns = dense
            .into_columns()
            .into_iter()
            .map(Cells::Borrowed)
            .collect();
        Node(Content::Array(self.sizes().as_ref().into(), columns))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> FromData for Tensor<T, S> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        let (sizes, columns) = node.into_array();
        let columns = columns.into_iter().map(Cells::into_owned).collect();
        // The lengths are checked already, but empty cells can be too many to count.
        let shape = S::with_sizes(&sizes)
            .filter(|_| shape::checked_count(&sizes).is_some())
            .ok_or_else(|| DataError::unsupported("at most `isize::MAX` cells", Sizes(&sizes)))?;
        Self::from_columns(shape, columns).ok_or_else(|| columns::misdescribed(&T::element_type()))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> FromData for Tensor<T, S, Shared> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        Tensor::<T, S>::from_node(node).map(Tensor::into_shared)
    }
}
