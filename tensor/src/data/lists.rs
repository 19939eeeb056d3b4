//! Slices, vectors, arrays and strings as data. Elements become columns, and other items a list.

use super::{Cells, Content, Data, DataError, FromData, Node, not_of_its_type, within};
use super::{stored, tensors};
use crate::element::{Axis, Type};
use crate::shape::Dyn;
use crate::storage::memory;
use crate::tensor::Tensor;

/// The most items that are made from no bytes at all. Without a limit, a header such as
/// `[1099511627776][0]f32` would cost time and memory out of all proportion to its size.
pub(crate) const MAX_EMPTY_ITEMS: usize = 1 << 16;

fn list_type<T: Data>(axis: Axis) -> Type {
    if T::IS_ELEMENT {
        Type::tensor(vec![axis], stored::type_of::<T::Cell>())
    } else {
        Type::list(axis, T::data_type())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Data> Data for [T] {
    const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

    type Cell = ();

    fn data_type() -> Type {
        list_type::<T>(Axis::Any)
    }

    fn to_node(&self) -> Node<'_> {
        if T::IS_ELEMENT {
            let shape = (Dyn::<()>::new(self.len()),);
            tensors::copied_node(Tensor::try_generate(shape, |index| self[index].to_cell()))
        } else {
            // No closure, so that the panic of a tensor inside `grad` names the user's line.
            let mut items = Vec::new();
            let mut room = memory::reserve(&mut items, self.len());
            for item in self {
                if room.is_ok() {
                    room = memory::push(&mut items, item.to_node());
                }
            }
            Node(room.map_or_else(Content::OutOfMemory, |()| Content::List(items)))
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Data> Data for Vec<T> {
    const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

    type Cell = ();

    fn data_type() -> Type {
        <[T]>::data_type()
    }

    fn to_node(&self) -> Node<'_> {
        self.as_slice().to_node()
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromData> FromData for Vec<T> {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        if !T::IS_ELEMENT {
            let items = node.into_list().into_iter().enumerate();
            return memory::collect(
                items.map(|(index, item)| within(index, || T::from_node(item))),
            );
        }
        let cells = Tensor::<T::Cell, (Dyn,)>::from_node(node)?;
        let [len] = cells.sizes();
        if size_of::<T::Cell>() == 0 && len > MAX_EMPTY_ITEMS {
            let expected = format!("at most {MAX_EMPTY_ITEMS} items that hold no data");
            return Err(DataError::unsupported(expected, len));
        }
        let mut items = Vec::new();
        memory::reserve(&mut items, len)?;
        items.extend((0..len).map(|index| T::from_cell(cells.get([index]))));
        Ok(items)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Data, const N: usize> Data for [T; N] {
    const IS_ELEMENT: bool = T::IS_ELEMENT;
    const MUST_NOT_BE_RECURSIVE: () = T::MUST_NOT_BE_RECURSIVE;

    type Cell = [T::Cell; N];

    fn to_cell(&self) -> Self::Cell {
        self.each_ref().map(T::to_cell)
    }

    fn data_type() -> Type {
        list_type::<T>(Axis::Const(N))
    }

    fn to_node(&self) -> Node<'_> {
        self.as_slice().to_node()
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromData, const N: usize> FromData for [T; N] {
    fn from_cell(cell: Self::Cell) -> Self {
        cell.map(T::from_cell)
    }

    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        Ok(Vec::from_node(node)?
            .try_into()
            .unwrap_or_else(|_| not_of_its_type()))
    }
}

#[diagnostic::do_not_recommend]
impl Data for str {
    type Cell = ();

    fn data_type() -> Type {
        <[u8]>::data_type()
    }

    fn to_node(&self) -> Node<'_> {
        Node(Content::Array(
            vec![self.len()],
            vec![Cells::Text(self.as_bytes().into())],
        ))
    }
}

#[diagnostic::do_not_recommend]
impl Data for String {
    type Cell = ();

    fn data_type() -> Type {
        str::data_type()
    }

    fn to_node(&self) -> Node<'_> {
        self.as_str().to_node()
    }
}

#[diagnostic::do_not_recommend]
impl FromData for String {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        Self::from_utf8(Vec::from_node(node)?).map_err(|error| {
            let index = error.utf8_error().valid_up_to();
            let found = format!("the byte {:#04x} at index {index}", error.as_bytes()[index]);
            DataError::mismatch("UTF-8 text", found).note("a `Vec<u8>` takes any bytes")
        })
    }
}
