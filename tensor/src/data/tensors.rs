//! Tensors as data.

use super::{Cells, Content, Data, DataError, FromData, Node, Sizes, columns};
use crate::element::{Axis, Element, Type};
use crate::shape::{self, Layout, Name, Shape};
use crate::storage::{OutOfMemory, Shared, Storage};
use crate::tensor::{Column, Tensor, View};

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

/// The node of a copy, or the mark of one that could not be made.
pub(super) fn copied_node<T: Element, S: Shape>(
    copy: Result<Tensor<T, S>, OutOfMemory>,
) -> Node<'static> {
    copy.map_or_else(|error| Node(Content::OutOfMemory(error)), owned_node)
}

pub(super) fn borrowed_node<T: Element, S: Shape>(view: View<'_, T, S>) -> Node<'_> {
    let columns = view.into_columns().into_iter().map(Cells::Borrowed);
    Node(Content::Array(
        view.sizes().as_ref().into(),
        columns.collect(),
    ))
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Data for Tensor<T, S, B, L> {
    type Cell = ();

    fn data_type() -> Type {
        Type::tensor(axes::<S>(), T::element_type())
    }

    fn to_node(&self) -> Node<'_> {
        match self.view().try_into_dense() {
            Ok(dense) => borrowed_node(dense),
            Err(_) => copied_node(self.try_to_dense()),
        }
    }
}

fn from_node<'a, T: Element, S: Shape, B: Storage>(
    node: Node<'a>,
    column: fn(Cells<'a>) -> Result<Column<B>, OutOfMemory>,
) -> Result<Tensor<T, S, B>, DataError> {
    let (sizes, columns) = node.into_array();
    // The lengths are checked already, but empty cells can be too many to count.
    let shape = S::with_sizes(&sizes)
        .filter(|_| shape::checked_count(&sizes).is_some())
        .ok_or_else(|| DataError::unsupported("at most `isize::MAX` cells", Sizes(&sizes)))?;
    Tensor::from_columns(
        shape,
        columns.into_iter().map(column).collect::<Result<_, _>>()?,
    )
    .ok_or_else(|| columns::misdescribed(&T::element_type()))
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> FromData for Tensor<T, S> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        from_node(node, Cells::into_owned)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> FromData for Tensor<T, S, Shared> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        from_node(node, Cells::into_shared)
    }
}
