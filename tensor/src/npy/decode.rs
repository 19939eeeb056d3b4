//! One array from a file, as the type that is asked for.

use super::header::Header;
use super::items;
use crate::data::named::{self, Catalog, Rules};
use crate::data::{Cells, Content, DataError, Node, not_of_its_type};
use crate::element::{Axis, Kind, Type};
use crate::scalar::ScalarType;
use std::io::Read;

/// A node of the type `ty`. `len` is the number of bytes in `reader`, if that is known.
pub(super) fn decode(
    ty: &Type,
    reader: &mut dyn Read,
    len: Option<u64>,
    rules: &Rules,
) -> Result<Node<'static>, DataError> {
    decode_items(
        ty,
        &Header::read(reader, len)?,
        reader,
        len.is_some(),
        rules,
    )
}

/// [`decode`] after the header. `is_checked` says that `reader` has just the bytes of the items.
pub(super) fn decode_items(
    ty: &Type,
    header: &Header,
    reader: &mut dyn Read,
    is_checked: bool,
    rules: &Rules,
) -> Result<Node<'static>, DataError> {
    let entries = header.entries("");
    let mut read_all = || items::read(header, reader, is_checked);

    // As named arrays, the records would come apart.
    let is_whole = rules.prefix.is_empty();
    if is_whole && ty.is_any_value() && header.is_structured() {
        if let Some(entry) = entries.iter().find(|entry| entry.scalar_type().is_none()) {
            let error = DataError::unsupported("one of the scalar types", entry.type_text());
            return Err(error.within(entry.name()));
        }
        let columns = read_all()?.into_iter().flatten().collect();
        let axes = vec![Axis::Any; header.shape.len()];
        let node = Node(Content::Array(header.shape.clone(), columns));
        return Ok(Node::typed(
            Type::tensor(axes, header.dtype.element.clone()),
            node,
        ));
    }

    match (innermost(ty), header.is_structured()) {
        _ if !is_whole => {}
        (Kind::AnyArray, true) => {
            let error = DataError::mismatch("an array of one scalar type", header.type_text());
            return Err(error.note("a `Value` takes records"));
        }
        (Kind::Scalar(_), true) | (Kind::Record(_), false) | (Kind::List(..), _) => {
            return Err(DataError::mismatch(ty, header.type_text()));
        }
        _ => {}
    }
    let mut columns = Pending::default();
    let mut read = |position, _: ScalarType| columns.take(position, &mut read_all);
    let catalog = Catalog {
        options: Some("npy::Options"),
        ..Catalog::new(&entries)
    };
    named::unflatten(ty, &catalog, rules, &mut read)
}

fn innermost(ty: &Type) -> &Kind {
    match &ty.0 {
        Kind::Array(_, item) => innermost(item),
        kind => kind,
    }
}

/// The columns of one array, which are all read when the first is asked for.
#[derive(Default)]
pub(super) struct Pending(Vec<Option<Cells<'static>>>);

impl Pending {
    /// Each column is taken at most once, and only if it is of one of our scalars.
    pub(super) fn take(
        &mut self,
        column: usize,
        read_all: impl FnOnce() -> Result<Vec<Option<Cells<'static>>>, DataError>,
    ) -> Result<Cells<'static>, DataError> {
        if self.0.is_empty() {
            self.0 = read_all()?;
        }
        Ok(self.0[column].take().unwrap_or_else(|| not_of_its_type()))
    }
}
