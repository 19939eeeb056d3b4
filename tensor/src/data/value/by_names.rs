//! Rebuilds a value as the node of a static type by way of dotted names, as a file would.

use super::Value;
use crate::data::named::{self, Catalog, Leaf, Leftovers, Rules};
use crate::data::{DataError, Entry, Node};
use crate::element::{Absence, Field, Kind, Type};

/// `mismatch` is how the structure of `value` differs from `ty`. It is the better error unless
/// names, tags or attributes explain the difference.
pub(super) fn node(
    ty: &Type,
    value: Value,
    mismatch: Option<DataError>,
) -> Result<Node<'static>, DataError> {
    let (own, node) = value.into_parts();
    let is_named = any_field(&own, &|field| {
        field.name.contains('.') || field.name.is_empty()
    }) || ty.any(&has_attributes);
    // Names leave out the types of absent variants and of empty lists, which must fit too.
    let loses_types = own.any(&|ty| matches!(ty.0, Kind::Sum(_) | Kind::List(..)));
    let mismatch = match mismatch.filter(|_| !is_named) {
        Some(error) if loses_types => return Err(error),
        mismatch => mismatch,
    };
    let mut has_tags = false;
    let result = named::flatten(&own, node, "").and_then(|leaves| {
        has_tags = leaves.iter().any(|leaf| leaf.cells.variants().is_some());
        unflatten(ty, leaves)
    });
    result.map_err(|error| mismatch.filter(|_| !has_tags).unwrap_or(error))
}

fn unflatten(ty: &Type, leaves: Vec<Leaf<'static>>) -> Result<Node<'static>, DataError> {
    let (mut entries, mut arrays) = (Vec::new(), Vec::new());
    for Leaf {
        name, sizes, cells, ..
    } in leaves
    {
        let name = named::name_of_unnamed(ty, &name).unwrap_or(&name);
        let mut entry = Entry::new(name.into(), Ok(cells.scalar()), sizes);
        entry.variants = cells.variants().cloned();
        entries.push(entry);
        arrays.push(Some(cells));
    }
    let rules = Rules::leftovers(Leftovers::Refused);
    let mut take = |position: usize, _| Ok(arrays[position].take().expect("each is read once"));
    named::unflatten(ty, &Catalog::new(&entries), &rules, &mut take)
}

/// The items of a list of such records need not have the same fields.
pub(super) fn has_optional_fields(ty: &Type) -> bool {
    any_field(ty, &|field| matches!(field.absence, Absence::Optional))
}

fn any_field(ty: &Type, test: &dyn Fn(&Field) -> bool) -> bool {
    ty.any(&|ty| matches!(&ty.0, Kind::Record(fields) if fields.iter().any(test)))
}

/// Whether a field or variant of `ty` is read in another way than under one plain name.
fn has_attributes(ty: &Type) -> bool {
    match &ty.0 {
        Kind::Record(fields) => fields.iter().any(|field| {
            let is_required = matches!(field.absence, Absence::Error);
            !is_required || !field.aliases.is_empty() || field.name.contains('.')
        }),
        Kind::Sum(variants) => variants.iter().any(|variant| !variant.aliases.is_empty()),
        _ => false,
    }
}
