//! Turns Futhark's leaves into a value. Each leaf has already been admitted to its slot.

use super::layout::{Constructor, Form, LeafLayout, Part, Sum};
use super::leaf::{Bytes, Incoming, byte_len};
use super::select::copy_tagged;
use crate::data::{
    Cells, Content, DataError, MAX_EMPTY_ITEMS, Node, Sizes, not_of_its_type, within,
};
use crate::element::{Axis, Kind, Type};
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory, memory};

type Columns = Result<Vec<Cells<'static>>, DataError>;

pub(super) fn decode(
    layout: &LeafLayout,
    leaves: Vec<Incoming>,
) -> Result<Node<'static>, DataError> {
    Decoder { empty_items: 0 }.value(layout, leaves)
}

/// The node of a `Value`: the only array, or else a tuple of them all.
pub(super) fn untyped(leaves: Vec<Incoming>) -> Node<'static> {
    let mut arrays: Vec<_> = leaves.into_iter().map(any_array).collect();
    if arrays.len() == 1 {
        return Node::typed(Type(Kind::AnyArray), arrays.remove(0));
    }
    let ty = Type::tuple(vec![Type(Kind::AnyArray); arrays.len()]);
    Node::typed(ty, Node(Content::Record(arrays)))
}

pub(super) fn any_array(leaf: Incoming) -> Node<'static> {
    Node(Content::Array(
        leaf.sizes,
        vec![leaf.bytes.into_cells(leaf.scalar)],
    ))
}

struct Decoder {
    /// The items made so far for which the input held no bytes.
    empty_items: usize,
}

impl Decoder {
    fn value(
        &mut self,
        layout: &LeafLayout,
        mut leaves: Vec<Incoming>,
    ) -> Result<Node<'static>, DataError> {
        Ok(Node(match &layout.form {
            Form::Array(axes, element) => {
                let sizes = outer_sizes(layout, axes, &leaves)?;
                let columns = self.columns(element, &sizes, leaves)?;
                Content::Array(sizes, columns)
            }
            Form::AnyArray => any_array(leaves.remove(0)).0,
            Form::Unit => Content::Record(Vec::new()),
            Form::Record(parts) => Content::Record(each_field(parts, leaves, |layout, leaves| {
                self.value(layout, leaves)
            })?),
            Form::Sum(Sum {
                tagged,
                constructors,
            }) => {
                let tag = if *tagged { leaves[0].bytes[0] } else { 0 };
                check_tags(&[tag], constructors, &[])?;
                let Constructor { part, places } = &constructors[usize::from(tag)];
                let mut slots: Vec<_> = leaves.into_iter().map(Some).collect();
                let used = places
                    .iter()
                    .filter_map(|&place| slots[place].take())
                    .collect();
                let payload = within(part.name, || self.value(&part.layout, used))?;
                Content::Variant(part.index, Box::new(payload))
            }
            Form::List(axis, item) => {
                let len = outer_sizes(layout, &[*axis], &leaves)?[0];
                self.afford(&[len], &leaves)?;
                let item = |index| {
                    let row = leaves.iter().map(|leaf| leaf.row(index));
                    within(index, || self.value(item, row.collect::<Result<_, _>>()?))
                };
                Content::List(memory::collect((0..len).map(item))?)
            }
            Form::Scalar(_) => not_of_its_type(),
        }))
    }

    /// The columns of an array of elements, in declaration order.
    fn columns(
        &mut self,
        layout: &LeafLayout,
        sizes: &[usize],
        mut leaves: Vec<Incoming>,
    ) -> Columns {
        match &layout.form {
            Form::Scalar(scalar) => Ok(vec![leaves.remove(0).bytes.into_cells(*scalar)]),
            Form::Unit => Ok(Vec::new()),
            Form::Array(axes, item) => {
                let inner = axes.iter().filter_map(|axis| axis.fixed());
                self.columns(
                    item,
                    &sizes.iter().copied().chain(inner).collect::<Vec<_>>(),
                    leaves,
                )
            }
            Form::Record(parts) => {
                let fields = each_field(parts, leaves, |layout, leaves| {
                    self.columns(layout, sizes, leaves)
                })?;
                Ok(fields.into_iter().flatten().collect())
            }
            Form::Sum(sum) => self.sums(sum, sizes, &leaves),
            Form::List(..) | Form::AnyArray => not_of_its_type(),
        }
    }

    fn sums(
        &mut self,
        Sum {
            tagged,
            constructors,
        }: &Sum,
        sizes: &[usize],
        leaves: &[Incoming],
    ) -> Columns {
        let implied;
        let tags: &[u8] = if *tagged {
            &leaves[0].bytes
        } else {
            implied = Buffer::zeroed(self.afford(sizes, leaves)?)?;
            &implied
        };
        check_tags(tags, constructors, sizes)?;

        let mut payloads: Vec<_> = constructors.iter().map(|_| Vec::new()).collect();
        for (Constructor { part, places }, tag) in constructors.iter().zip(0..=u8::MAX) {
            // Other cells hold leftovers or another constructor's values. Zeros take their
            // place, which are valid even as the tags of a nested sum.
            let own = |&place: &usize| {
                let Incoming {
                    scalar,
                    sizes,
                    bytes: shared,
                } = &leaves[place];
                let mut bytes = Buffer::zeroed(shared.len())?;
                copy_tagged(&mut bytes, shared, tags, tag);
                Ok(Incoming {
                    scalar: *scalar,
                    sizes: sizes.clone(),
                    bytes: Bytes::Read(bytes),
                })
            };
            let own = places.iter().map(own).collect::<Result<_, OutOfMemory>>()?;
            payloads[part.index] = within(part.name, || self.columns(&part.layout, sizes, own))?;
        }

        let mut indices = Buffer::zeroed(tags.len())?;
        for (index, &tag) in indices.iter_mut().zip(tags.iter()) {
            *index = constructors[usize::from(tag)].part.index as u8;
        }
        let indices = Cells::from_bytes(ScalarType::U8, indices);
        Ok([indices]
            .into_iter()
            .chain(payloads.into_iter().flatten())
            .collect())
    }

    /// The number of items in `sizes`, unless it is past the limit for items without bytes.
    fn afford(&mut self, sizes: &[usize], leaves: &[Incoming]) -> Result<usize, DataError> {
        let count = byte_len(ScalarType::U8, sizes).unwrap_or(usize::MAX);
        if leaves.iter().all(|leaf| leaf.bytes.is_empty()) {
            self.empty_items = self.empty_items.saturating_add(count);
        }
        if self.empty_items > MAX_EMPTY_ITEMS {
            let expected = format!("at most {MAX_EMPTY_ITEMS} items that hold no data");
            return Err(DataError::unsupported(expected, self.empty_items));
        }
        Ok(count)
    }
}

/// Calls `f` on each field with its leaves, and gives the results in declaration order.
fn each_field<T>(
    parts: &[Part],
    leaves: Vec<Incoming>,
    mut f: impl FnMut(&LeafLayout, Vec<Incoming>) -> Result<T, DataError>,
) -> Result<Vec<T>, DataError> {
    let mut results: Vec<_> = parts.iter().map(|_| None).collect();
    let mut leaves = leaves.into_iter();
    for Part {
        index,
        name,
        layout,
    } in parts
    {
        let own = leaves.by_ref().take(layout.slots.len()).collect();
        results[*index] = Some(within(name, || f(layout, own))?);
    }
    Ok(results.into_iter().flatten().collect())
}

/// The lengths of an array's own `axes`, on which all of its leaves must agree.
fn outer_sizes(
    array: &LeafLayout,
    axes: &[Axis],
    leaves: &[Incoming],
) -> Result<Vec<usize>, DataError> {
    let Some(first) = leaves.first() else {
        let sizes: Option<_> = axes.iter().map(|axis| axis.fixed()).collect();
        return sizes.ok_or_else(|| {
            let error = DataError::unsupported("an array of a constant shape", array.ty);
            error.note("Futhark stores nothing for it, not even its length")
        });
    };
    let outer = &first.sizes[..axes.len()];
    for (Incoming { scalar, sizes, .. }, slot) in leaves.iter().zip(&array.slots) {
        if !sizes.starts_with(outer) {
            let expected = format!("{}{}{scalar}", Sizes(outer), Sizes(&sizes[axes.len()..]));
            let error = DataError::mismatch(expected, format!("{}{scalar}", Sizes(sizes)));
            return Err(error
                .note("all parts of an array must be equally long")
                .within(&slot.path));
        }
    }
    Ok(outer.into())
}

fn check_tags(tags: &[u8], constructors: &[Constructor], sizes: &[usize]) -> Result<(), DataError> {
    let Some(at) = tags
        .iter()
        .position(|&tag| usize::from(tag) >= constructors.len())
    else {
        return Ok(());
    };
    let (mut index, mut rest) = (sizes.to_vec(), at);
    for position in index.iter_mut().rev() {
        (*position, rest) = (rest % *position, rest / *position);
    }
    let place = if index.is_empty() {
        String::new()
    } else {
        format!(" at index {index:?}")
    };
    let expected = format!("a tag below {}", constructors.len());
    Err(DataError::mismatch(
        expected,
        format!("tag {}{place}", tags[at]),
    ))
}
