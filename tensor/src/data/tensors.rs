//! Tensors as data.

use super::{Cells, Content, Data, DataError, FromData, Node, Sizes, columns, stored};
use crate::element::{Axis, Element, Type};
use crate::shape::{self, Dyn, Layout, Name, Shape};
use crate::storage::{OutOfMemory, Shared, Storage};
use crate::tensor::{Column, Tensor, View};

fn axes(lengths: &[Option<usize>], names: &[fn() -> Option<Name>]) -> Vec<Axis> {
    let axis = |(length, name): (&Option<usize>, &fn() -> Option<Name>)| match (*length, name()) {
        (Some(len), _) => Axis::Const(len),
        (None, Some(name)) => Axis::Named(name.id, name.text),
        (None, None) => Axis::Any,
    };
    lengths.iter().zip(names).map(axis).collect()
}

/// The node of a tensor of `T`, given its columns in memory.
fn node<'a, T: Element>(
    sizes: Vec<usize>,
    mut columns: Vec<Cells<'a>>,
) -> Result<Node<'a>, OutOfMemory> {
    if T::__MAY_BE_CONVERTED {
        columns = stored::to_stored(&T::element_type(), &sizes, columns)?;
    }
    Ok(Node(Content::Array(sizes, columns)))
}

fn out_of_memory<'a>(error: OutOfMemory) -> Node<'a> {
    Node(Content::OutOfMemory(error))
}

/// A node that takes over the columns which are stored as they are.
pub(crate) fn try_owned_node<T: Element, S: Shape>(
    tensor: Tensor<T, S>,
) -> Result<Node<'static>, OutOfMemory> {
    flat_node(tensor.sizes().as_ref(), tensor.into_flat(), Cells::Owned)
}

/// [`take_apart`](super::take_apart), for a node that shares the tensor's columns if it can.
#[cfg(feature = "arrow")]
pub(crate) fn take_apart_shared<T: Element, S: Shape, B: Storage, L: Layout>(
    tensor: Tensor<T, S, B, L>,
) -> Result<(Type, Node<'static>), DataError> {
    let (ty, shared) = (Tensor::<T, S>::data_type(), tensor.try_into_shared_dense()?);
    let node = flat_node(shared.sizes().as_ref(), shared.into_flat(), Cells::Shared)?;
    super::lengths::check(&ty, &node)?;
    Ok((ty, node))
}

/// The part of making a node that all shapes share.
#[inline(never)]
fn flat_node<'a, T: Element, B: Storage>(
    sizes: &[usize],
    cells: Tensor<T, (Dyn,), B>,
    wrap: fn(Column<B>) -> Cells<'a>,
) -> Result<Node<'a>, OutOfMemory> {
    node::<T>(
        sizes.into(),
        cells.into_columns().into_iter().map(wrap).collect(),
    )
}

pub(super) fn owned_node<T: Element, S: Shape>(tensor: Tensor<T, S>) -> Node<'static> {
    try_owned_node(tensor).unwrap_or_else(out_of_memory)
}

/// The node of a copy, or the mark of one that could not be made.
pub(super) fn copied_node<T: Element, S: Shape>(
    copy: Result<Tensor<T, S>, OutOfMemory>,
) -> Node<'static> {
    copy.map_or_else(out_of_memory, owned_node)
}

pub(super) fn borrowed_node<T: Element, S: Shape>(view: View<'_, T, S>) -> Node<'_> {
    flat_node(view.sizes().as_ref(), view.into_flat(), Cells::Borrowed)
        .unwrap_or_else(out_of_memory)
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, B: Storage, L: Layout> Data for Tensor<T, S, B, L> {
    type Cell = ();

    fn data_type() -> Type {
        Type::tensor(axes(S::LENGTHS, S::NAMES), stored::type_of::<T>())
    }

    fn to_node(&self) -> Node<'_> {
        self.mark().refuse_if_live();
        if const { L::DENSE } {
            let dense = self.view().try_into_dense();
            return borrowed_node(dense.ok().expect("the layout is dense"));
        }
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
    let (sizes, columns) = columns_of::<T, B>(node, S::LENGTHS, column)?;
    let tensor = S::with_sizes(&sizes).and_then(|shape| Tensor::from_columns(shape, columns));
    tensor.ok_or_else(|| columns::misdescribed(&T::element_type()))
}

/// The part of [`from_node`] that all shapes share.
#[inline(never)]
fn columns_of<'a, T: Element, B: Storage>(
    node: Node<'a>,
    lengths: &[Option<usize>],
    column: fn(Cells<'a>) -> Result<Column<B>, OutOfMemory>,
) -> Result<(Vec<usize>, Vec<Column<B>>), DataError> {
    let (sizes, mut columns) = node.into_array();
    // The lengths are checked already, but empty cells can be too many to count.
    if shape::checked_count(&sizes).is_none() {
        return Err(DataError::unsupported(
            "at most `isize::MAX` cells",
            Sizes(&sizes),
        ));
    }
    if T::__MAY_BE_CONVERTED {
        let element = T::element_type();
        if lengths.contains(&None) {
            stored::check_backed(&element, &sizes, &columns)?;
        }
        columns = stored::from_stored(&element, &sizes, columns)?;
    }
    let columns = columns.into_iter().map(column).collect::<Result<_, _>>()?;
    Ok((sizes, columns))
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
