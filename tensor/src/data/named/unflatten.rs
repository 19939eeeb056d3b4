//! From arrays to a value: check all of the type against the entries, then read.

use super::check::Checker;
use super::plan::{ColumnPlan, Guard, Plan, Source};
use super::reader::{Read, Reader};
use super::tags::TagMap;
use super::{Catalog, Rules, leftovers};
use crate::data::{BYTES_TO_DESCRIBE_AN_ARRAY, Cells, Content, DataError, Node, columns, within};
use crate::element::Type;
use crate::scalar::ScalarType;
use crate::storage::{Buffer, memory};

/// A node of the type `ty`, from the arrays in `catalog`.
///
/// Every missing or mismatched array is reported in one error. Until there is known to be none,
/// nothing is read but the tags of enums that are not elements.
pub(crate) fn unflatten<'a>(
    ty: &Type,
    catalog: &Catalog,
    rules: &Rules,
    read: &mut Read<'_, 'a>,
) -> Result<Node<'a>, DataError> {
    memory::check_room_for_parts(catalog.entries.len(), BYTES_TO_DESCRIBE_AN_ARRAY)?;
    let mut read = |position, scalar| read(position, scalar);
    let mut checker = Checker::new(catalog, rules, Reader::new(catalog.entries, &mut read))?;
    let plan = checker.whole(ty, &rules.prefix);
    leftovers::check(&mut checker, ty);
    if let Some(error) = checker.matcher.out_of_memory {
        drop((plan, checker));
        return Err(error.into());
    }
    DataError::gather(checker.matcher.findings.faults)?;
    let (reader, uses) = (checker.reader, checker.matcher.uses);
    Filler { reader, uses }.node(plan.expect("there is no fault"))
}

struct Filler<'r, 'a> {
    reader: Reader<'r, 'a>,
    /// How often each entry has yet to be read.
    uses: Vec<usize>,
}

impl<'a> Filler<'_, 'a> {
    fn node(&mut self, plan: Plan) -> Result<Node<'a>, DataError> {
        let mut all = |plans: Vec<Plan>| memory::collect(plans.into_iter().map(|it| self.node(it)));
        Ok(match plan {
            Plan::Record(fields) => Node(Content::Record(all(fields)?)),
            Plan::List(items) => Node(Content::List(all(items)?)),
            Plan::Variant(index, payload) => Node::variant(index, self.node(*payload)?),
            Plan::Typed(ty, plan) => Node::typed(ty, self.node(*plan)?),
            Plan::Absent => Node::absent(),
            Plan::Array(sizes, plans) => {
                let (count, mut columns) = (columns::count(sizes.iter().copied()), Vec::new());
                for plan in plans {
                    columns.push(self.column(plan, count, &columns)?);
                }
                Node(Content::Array(sizes, columns))
            }
        })
    }

    /// One column of an array of `count` cells, which has the `earlier` ones.
    fn column(
        &mut self,
        plan: ColumnPlan,
        count: usize,
        earlier: &[Cells],
    ) -> Result<Cells<'a>, DataError> {
        let ColumnPlan { scalar, guards, .. } = &plan;
        match &plan.source {
            Source::Entry(position) => self.entry(*position, *scalar),
            Source::Tags(position, map) => {
                let tags = self.entry(*position, *scalar)?.without_variants();
                within(self.reader.entries[*position].name(), || {
                    map.check(tags.bytes())?;
                    match map.is_identity() {
                        true => Ok(tags),
                        false => reordered(tags.bytes(), map, &Live::new(guards, earlier)),
                    }
                })
            }
            Source::Constant { pattern, width } => {
                let len = columns::count([count, *width, scalar.size()]);
                let mut bytes = Buffer::zeroed(len)?;
                if pattern.iter().any(|&byte| byte != 0) {
                    let (live, places) = (Live::new(guards, earlier), len / pattern.len());
                    for (at, place) in bytes.chunks_exact_mut(pattern.len()).enumerate() {
                        if live.is_live(at, places) {
                            place.copy_from_slice(pattern);
                        }
                    }
                }
                Ok(Cells::from_bytes(*scalar, bytes))
            }
        }
    }

    fn entry(&mut self, position: usize, scalar: ScalarType) -> Result<Cells<'a>, DataError> {
        self.uses[position] -= 1;
        (self.reader).cells(position, scalar, self.uses[position] == 0)
    }
}

/// The tags of the variants around a column, each with the value that it has where a cell is live.
struct Live<'c>(Vec<(&'c [u8], usize)>);

impl<'c> Live<'c> {
    fn new(guards: &[Guard], columns: &'c [Cells]) -> Self {
        let tags = |guard: &Guard| (columns[guard.column].bytes(), guard.tag);
        Self(guards.iter().map(tags).collect())
    }

    /// Whether the cell `at` of `len` is live. An array in a payload gives several for each tag.
    #[inline]
    fn is_live(&self, at: usize, len: usize) -> bool {
        (self.0.iter()).all(|(tags, tag)| usize::from(tags[at / (len / tags.len())]) == *tag)
    }
}

/// Filler becomes zero, so a variant that the type lacks does no harm there.
fn reordered(tags: &[u8], map: &TagMap, live: &Live) -> Result<Cells<'static>, DataError> {
    let mut bytes = Buffer::zeroed(tags.len())?;
    for (at, (own, &tag)) in bytes.iter_mut().zip(tags).enumerate() {
        if live.is_live(at, tags.len()) {
            *own = map.position(tag, at)? as u8;
        }
    }
    Ok(Cells::from_bytes(ScalarType::U8, bytes))
}
