//! From a value to its arrays.

use super::naming::{Slot, has_no_arrays, repeated, slots};
use crate::data::{Cells, Content, DataError, Node, join, not_of_its_type};
use crate::element::{Kind, Type};
use crate::scalar::ScalarType;
use crate::storage::Buffer;
use std::collections::HashSet;

/// A dense array. The product of its sizes is the number of its cells.
pub(crate) struct Leaf<'a> {
    pub(crate) name: String,
    pub(crate) sizes: Vec<usize>,
    pub(crate) cells: Cells<'a>,
}

/// The arrays of `node`, whose lengths have been checked against `ty`.
pub(crate) fn flatten<'a>(ty: &Type, node: Node<'a>) -> Result<Vec<Leaf<'a>>, DataError> {
    let mut leaves = Vec::new();
    push(ty, node, "", &mut leaves)?;
    let mut seen = HashSet::new();
    match leaves.iter().find(|leaf| !seen.insert(&leaf.name)) {
        Some(leaf) => Err(repeated(&leaf.name)),
        None => Ok(leaves),
    }
}

fn push<'a>(
    ty: &Type,
    node: Node<'a>,
    name: &str,
    leaves: &mut Vec<Leaf<'a>>,
) -> Result<(), DataError> {
    match (&ty.0, node.0) {
        (Kind::AnyArray, Content::Array(sizes, mut columns)) => {
            leaves.push(Leaf {
                name: name.into(),
                sizes,
                cells: columns.remove(0),
            });
        }
        (Kind::Array(axes, element), Content::Array(sizes, columns)) => {
            if columns.is_empty() && axes.iter().any(|axis| axis.fixed().is_none()) {
                return Err(has_no_arrays(ty, name));
            }
            for (Slot { name, inner, .. }, cells) in
                slots(element, name, &[]).into_iter().zip(columns)
            {
                leaves.push(Leaf {
                    name,
                    sizes: [&sizes[..], &inner].concat(),
                    cells,
                });
            }
        }
        (Kind::Record(fields), Content::Record(nodes)) => {
            for (field, node) in fields.iter().zip(nodes) {
                push(&field.ty, node, &join(name, &field.name), leaves)?;
            }
        }
        (Kind::Sum(variants), Content::Variant(index, payload)) => {
            let too_many =
                |_| DataError::unsupported("at most 256 variants", variants.len()).within(name);
            let mut tag = Buffer::zeroed(1)?;
            tag[0] = u8::try_from(index).map_err(too_many)?;
            leaves.push(Leaf {
                name: name.into(),
                sizes: Vec::new(),
                cells: Cells::from_bytes(ScalarType::U8, tag),
            });
            push(
                &variants[index].payload,
                *payload,
                &join(name, &variants[index].name),
                leaves,
            )?;
        }
        (Kind::List(axis, item), Content::List(nodes)) => {
            for (index, node) in nodes.into_iter().enumerate() {
                let before = leaves.len();
                push(item, node, &join(name, &index.to_string()), leaves)?;
                if leaves.len() == before && axis.fixed().is_none() {
                    return Err(has_no_arrays(ty, name));
                }
            }
        }
        _ => not_of_its_type(),
    }
    Ok(())
}
