//! From arrays to a value: check all of the type against the entries, then read.

use super::check::{Column, Plan, check};
use crate::data::{BYTES_TO_DESCRIBE_AN_ARRAY, Cells, Content, DataError, Entry, Node, within};
use crate::element::Type;
use crate::scalar::ScalarType;
use crate::storage::memory;

/// What a format allows. By default extra arrays are ignored, and no type is converted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rules {
    /// Whether an array that the type does not name is a fault.
    pub(crate) refuse_extras: bool,
    /// Whether any float type may be read as any other.
    pub(crate) convert_floats: bool,
    /// The note on a mismatch that `convert_floats` would mend.
    pub(crate) float_remedy: Option<&'static str>,
}

/// Gives the cells of the entry at a position, in row-major order, as the scalar type asked for.
///
/// That is the entry's own, unless floats are converted. No entry is read twice, and its name is
/// added to an error.
pub(crate) type Read<'r, 'a> = dyn FnMut(usize, ScalarType) -> Result<Cells<'a>, DataError> + 'r;

/// A node of the type `ty`, from the arrays that `entries` describe.
///
/// Every missing or mismatched array is reported in one error. Until there is known to be none,
/// nothing is read but the tags of enums that are not elements.
pub(crate) fn unflatten<'a>(
    ty: &Type,
    entries: &[Entry],
    rules: Rules,
    read: &mut Read<'_, 'a>,
) -> Result<Node<'a>, DataError> {
    memory::check_room_for_parts(entries.len(), BYTES_TO_DESCRIBE_AN_ARRAY)?;
    let plan = check(ty, entries, rules, read)?;
    fill(plan, entries, read)
}

fn fill<'a>(plan: Plan, entries: &[Entry], read: &mut Read<'_, 'a>) -> Result<Node<'a>, DataError> {
    let mut all = |plans: Vec<Plan>| {
        let nodes = plans.into_iter().map(|plan| fill(plan, entries, read));
        memory::collect(nodes)
    };
    Ok(match plan {
        Plan::Array(sizes, columns) => {
            let columns = columns.iter().map(|column| column.read(entries, read));
            Node(Content::Array(sizes, columns.collect::<Result<_, _>>()?))
        }
        Plan::Record(fields) => Node(Content::Record(all(fields)?)),
        Plan::List(items) => Node(Content::List(all(items)?)),
        Plan::Variant(index, payload) => Node::variant(index, fill(*payload, entries, read)?),
        Plan::Typed(ty, plan) => Node::typed(ty, fill(*plan, entries, read)?),
    })
}

impl Column {
    pub(super) fn read<'a>(
        &self,
        entries: &[Entry],
        read: &mut Read<'_, 'a>,
    ) -> Result<Cells<'a>, DataError> {
        within(entries[self.position].name(), || {
            let cells = read(self.position, self.scalar)?;
            if let Some(variants) = self.variants {
                let tags = cells.bytes();
                if let Some(at) = tags.iter().position(|&tag| usize::from(tag) >= variants) {
                    return Err(DataError::mismatch(
                        format!("a tag below {variants}"),
                        format!("tag {} in cell {at}", tags[at]),
                    ));
                }
            }
            Ok(cells)
        })
    }
}
