//! The contents of a value.

use super::{Cells, Value};
use crate::element::Type;
use crate::storage::{OutOfMemory, memory};

/// A value taken apart. It has no names, since it is always walked beside its `Type`.
pub struct Node<'a>(pub(crate) Content<'a>);

pub(crate) enum Content<'a> {
    /// The length of each axis that the type lists, and the element's columns in declaration
    /// order. An enum's are its tag, then those of each variant.
    Array(Vec<usize>, Vec<Cells<'a>>),
    /// Fields in declaration order.
    Record(Vec<Node<'a>>),
    /// The position of the variant in its declaration, and its payload.
    Variant(usize, Box<Node<'a>>),
    List(Vec<Node<'a>>),
    /// An optional field that is `None`, or a field that is read as its default.
    Absent,
    /// A `Value` as a format or `to_node` gives it: a type without any `Value`, and its node.
    Typed(Box<(Type, Node<'a>)>),
    /// A `Value` that is passed on whole, from a larger one.
    Value(Box<Value>),
    /// A part that `to_node` had no memory to copy. `take_apart` makes an error of it.
    OutOfMemory(OutOfMemory),
    /// In place of `Typed`, why `to_node` could not fetch a value.
    Failed(String),
}

impl Content<'_> {
    /// Compares contents that hold no `Value`.
    pub(crate) fn equals(&self, other: &Content) -> bool {
        match (self, other) {
            (Self::Array(sizes, a), Content::Array(others, b)) => {
                sizes == others && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(b))
            }
            (Self::Record(a), Content::Record(b)) | (Self::List(a), Content::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0.equals(&b.0))
            }
            (Self::Variant(index, a), Content::Variant(other, b)) => {
                index == other && a.0.equals(&b.0)
            }
            (Self::Absent, Content::Absent) => true,
            _ => false,
        }
    }
}

impl<'a> Node<'a> {
    /// A record of `fields`.
    pub fn record<const N: usize>(fields: [Self; N]) -> Self {
        Self(Content::Record(fields.into()))
    }

    /// The variant that is declared at `index`.
    pub fn variant(index: usize, payload: Self) -> Self {
        Self(Content::Variant(index, Box::new(payload)))
    }

    /// An optional field that is `None`.
    pub fn absent() -> Self {
        Self(Content::Absent)
    }

    /// `None` if the field is absent.
    pub fn present(self) -> Option<Self> {
        (!matches!(self.0, Content::Absent)).then_some(self)
    }

    /// Undoes [`record`](Self::record).
    pub fn into_fields<const N: usize>(self) -> [Self; N] {
        match self.0 {
            Content::Record(fields) => fields.try_into().unwrap_or_else(|_| not_of_its_type()),
            _ => not_of_its_type(),
        }
    }

    /// Undoes [`variant`](Self::variant).
    pub fn into_variant(self) -> (usize, Self) {
        match self.0 {
            Content::Variant(index, payload) => (index, *payload),
            _ => not_of_its_type(),
        }
    }

    /// The node of a `Value` that has the type `ty`.
    pub(crate) fn typed(ty: Type, node: Self) -> Self {
        Self(Content::Typed(Box::new((ty, node))))
    }

    /// Borrows the cells of a node that holds no `Value`.
    pub(crate) fn view(&self) -> Node<'_> {
        Node(match &self.0 {
            Content::Array(sizes, columns) => {
                Content::Array(sizes.clone(), columns.iter().map(Cells::borrowed).collect())
            }
            Content::Record(fields) => Content::Record(fields.iter().map(Self::view).collect()),
            Content::Variant(index, payload) => Content::Variant(*index, Box::new(payload.view())),
            Content::List(items) => Content::List(items.iter().map(Self::view).collect()),
            Content::Absent => Content::Absent,
            Content::OutOfMemory(error) => Content::OutOfMemory(*error),
            Content::Typed(_) | Content::Value(_) | Content::Failed(_) => not_of_its_type(),
        })
    }

    /// Copies the borrowed cells of a node that holds no `Value`.
    pub(crate) fn into_owned(self) -> Result<Node<'static>, OutOfMemory> {
        let all = |nodes: Vec<Self>| memory::collect(nodes.into_iter().map(Self::into_owned));
        Ok(Node(match self.0 {
            Content::Array(sizes, columns) => {
                let owned = |cells: Cells| {
                    let variants = cells.variants().cloned();
                    Ok(Cells::Owned(cells.into_owned()?).with_variants(variants.as_ref()))
                };
                Content::Array(sizes, memory::collect(columns.into_iter().map(owned))?)
            }
            Content::Record(fields) => Content::Record(all(fields)?),
            Content::Variant(index, payload) => {
                Content::Variant(index, Box::new(payload.into_owned()?))
            }
            Content::List(items) => Content::List(all(items)?),
            Content::Absent => Content::Absent,
            Content::OutOfMemory(error) => return Err(error),
            Content::Typed(_) | Content::Value(_) | Content::Failed(_) => not_of_its_type(),
        }))
    }

    /// The number of columns, with one for each tag.
    pub(crate) fn columns(&self) -> usize {
        match &self.0 {
            Content::Array(_, columns) => columns.len(),
            Content::Record(parts) | Content::List(parts) => parts.iter().map(Self::columns).sum(),
            Content::Variant(_, payload) => 1 + payload.columns(),
            Content::Typed(typed) => typed.1.columns(),
            Content::Absent | Content::Value(_) | Content::OutOfMemory(_) | Content::Failed(_) => 0,
        }
    }

    pub(crate) fn into_array(self) -> (Vec<usize>, Vec<Cells<'a>>) {
        match self.0 {
            Content::Array(sizes, columns) => (sizes, columns),
            _ => not_of_its_type(),
        }
    }

    pub(crate) fn into_list(self) -> Vec<Self> {
        match self.0 {
            Content::List(items) => items,
            _ => not_of_its_type(),
        }
    }
}

/// No input leads here, since nodes are built from the type that they are later walked beside.
#[cold]
#[track_caller]
pub fn not_of_its_type() -> ! {
    panic!("a value does not have the type that describes it")
}
