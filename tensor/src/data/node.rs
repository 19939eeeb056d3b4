//! The contents of a value.

use super::Cells;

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
