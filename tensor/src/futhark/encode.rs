//! Turns a value into Futhark's leaves.

use super::layout::{Constructor, Form, LeafLayout, Part, Slot, Sum, storable};
use super::leaf::{Outgoing, Piece};
use super::select::copy_tagged;
use crate::data::{Cells, Content, DataError, Lengths, Node, not_of_its_type, within};
use crate::element::Type;
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory, memory};

type Leaves<'a> = Result<Vec<Outgoing<'a>>, DataError>;

/// One leaf for each slot of the type's layout, all of which can be written.
pub(super) fn encode<'a>(ty: &Type, node: Node<'a>, lone_tags: bool) -> Leaves<'a> {
    let leaves = scope(&LeafLayout::of(ty, lone_tags)?, node, &Lengths::default())?;
    leaves.iter().try_for_each(Outgoing::check)?;
    Ok(leaves)
}

/// A whole value or an item of a list, each of which gives lengths to names.
fn scope<'a>(layout: &LeafLayout, node: Node<'a>, outer: &Lengths) -> Leaves<'a> {
    let lengths = outer.extended(layout.ty, &node)?;
    value(layout, node, &lengths)
}

fn value<'a>(layout: &LeafLayout, node: Node<'a>, lengths: &Lengths) -> Leaves<'a> {
    match (&layout.form, node.0) {
        (Form::Array(_, element), Content::Array(sizes, columns)) => {
            elements(element, &sizes, columns)
        }
        (Form::AnyArray, Content::Array(sizes, columns)) => {
            let leaf = |cells: Cells<'a>| {
                Ok(Outgoing::new(
                    storable(cells.scalar())?,
                    &sizes,
                    Some(cells),
                ))
            };
            columns.into_iter().map(leaf).collect()
        }
        (Form::Unit, _) => elements(layout, &[], Vec::new()),
        (Form::Record(parts), Content::Record(fields)) => {
            let mut fields: Vec<_> = fields.into_iter().map(Some).collect();
            let mut leaves = Vec::new();
            for Part {
                index,
                name,
                layout,
            } in parts
            {
                let field = fields[*index].take().unwrap_or_else(|| not_of_its_type());
                leaves.extend(within(name, || value(layout, field, lengths))?);
            }
            Ok(leaves)
        }
        (Form::Sum(sum), Content::Variant(index, payload)) => {
            variant(&layout.slots, sum, index, *payload, lengths)
        }
        (Form::List(_, item), Content::List(items)) => list(item, items, lengths),
        _ => not_of_its_type(),
    }
}

/// Futhark compares the unused slots of a sum and checks their shapes, so each is filled with
/// zeros at the size that its type and the value's `dyn` names give it.
fn blanks<'a>(slots: &[Slot], outer: &[usize], lengths: &Lengths) -> Leaves<'a> {
    let blank = |slot: &Slot| {
        let inner = slot.axes.iter().map(|&axis| lengths.of(axis));
        Outgoing::blank(slot, outer.iter().copied().map(Some).chain(inner).collect())
    };
    slots.iter().map(blank).collect()
}

fn variant<'a>(
    slots: &[Slot],
    Sum {
        tagged,
        constructors,
    }: &Sum,
    index: usize,
    payload: Node<'a>,
    lengths: &Lengths,
) -> Leaves<'a> {
    let mut leaves = blanks(slots, &[], lengths)?;
    let tag = tags_by_declaration(constructors)[index];
    if *tagged {
        leaves[0]
            .pieces
            .push(Piece::Cells(tag_column([tag].into_iter())?));
    }
    let Constructor { part, places } = &constructors[usize::from(tag)];
    let used = within(part.name, || value(&part.layout, payload, lengths))?;
    for (leaf, &place) in used.into_iter().zip(places) {
        leaves[place] = Outgoing {
            scalar: leaves[place].scalar,
            ..leaf
        };
    }
    Ok(leaves)
}

fn list<'a>(item: &LeafLayout, items: Vec<Node<'a>>, lengths: &Lengths) -> Leaves<'a> {
    if items.is_empty() {
        return blanks(&item.slots, &[0], lengths);
    }
    let mut stacks: Vec<_> = item.slots.iter().map(|_| Vec::new()).collect();
    for rows in &mut stacks {
        memory::reserve(rows, items.len())?;
    }
    for (index, node) in items.into_iter().enumerate() {
        let leaves = within(index, || scope(item, node, lengths))?;
        stacks
            .iter_mut()
            .zip(leaves)
            .for_each(|(rows, leaf)| rows.push(leaf));
        memory::keep_headroom(0)?;
    }
    let stacks = stacks.into_iter().zip(&item.slots);
    stacks
        .map(|(rows, slot)| Outgoing::stack(rows, &slot.path))
        .collect()
}

/// The leaves of an array of elements, from its columns in declaration order.
fn elements<'a>(layout: &LeafLayout, sizes: &[usize], mut columns: Vec<Cells<'a>>) -> Leaves<'a> {
    match &layout.form {
        Form::Scalar(scalar) => Ok(vec![Outgoing::new(*scalar, sizes, columns.pop())]),
        Form::Unit => Ok(vec![Outgoing::new(ScalarType::Bool, sizes, None)]),
        Form::Array(axes, item) => {
            let inner = axes.iter().filter_map(|axis| axis.fixed());
            elements(
                item,
                &sizes.iter().copied().chain(inner).collect::<Vec<_>>(),
                columns,
            )
        }
        Form::Record(parts) => {
            let mut leaves = Vec::new();
            for (part, columns) in parts.iter().zip(deal(parts.iter(), columns)) {
                leaves.extend(elements(&part.layout, sizes, columns)?);
            }
            Ok(leaves)
        }
        Form::Sum(sum) => sums(&layout.slots, sum, sizes, columns),
        Form::List(..) | Form::AnyArray => not_of_its_type(),
    }
}

fn sums<'a>(
    slots: &[Slot],
    Sum {
        tagged,
        constructors,
    }: &Sum,
    sizes: &[usize],
    mut columns: Vec<Cells<'a>>,
) -> Leaves<'a> {
    let mut leaves = blanks(slots, sizes, &Lengths::default())?;
    // As in `Element::from_leaves`, an unknown tag means the last variant.
    let (table, last) = (tags_by_declaration(constructors), constructors.len() - 1);
    let indices = columns.remove(0);
    let tags = tag_column(
        indices
            .bytes()
            .iter()
            .map(|&index| table[usize::from(index).min(last)]),
    )?;

    let mut merged: Vec<Option<Buffer<u8>>> = slots.iter().map(|_| None).collect();
    let payloads = deal(
        constructors.iter().map(|constructor| &constructor.part),
        columns,
    );
    for ((Constructor { part, places }, columns), tag) in
        constructors.iter().zip(payloads).zip(0..=u8::MAX)
    {
        for (leaf, &place) in elements(&part.layout, sizes, columns)?.iter().zip(places) {
            if let [Piece::Cells(cells)] = &leaf.pieces[..] {
                let slot = match &mut merged[place] {
                    Some(slot) => slot,
                    none => none.insert(Buffer::zeroed(cells.bytes().len())?),
                };
                copy_tagged(slot, cells.bytes(), tags.bytes(), tag);
            }
        }
    }
    for (leaf, bytes) in leaves.iter_mut().zip(merged) {
        leaf.pieces
            .extend(bytes.map(|bytes| Piece::Cells(Cells::from_bytes(leaf.scalar, bytes))));
    }
    if *tagged {
        leaves[0].pieces.push(Piece::Cells(tags));
    }
    Ok(leaves)
}

/// Futhark's tag for each variant, in declaration order.
fn tags_by_declaration(constructors: &[Constructor]) -> Vec<u8> {
    let mut tags = vec![0; constructors.len()];
    for (constructor, tag) in constructors.iter().zip(0..=u8::MAX) {
        tags[constructor.part.index] = tag;
    }
    tags
}

fn tag_column<'a>(tags: impl ExactSizeIterator<Item = u8>) -> Result<Cells<'a>, OutOfMemory> {
    let mut bytes = Buffer::zeroed(tags.len())?;
    bytes
        .iter_mut()
        .zip(tags)
        .for_each(|(byte, tag)| *byte = tag);
    Ok(Cells::from_bytes(ScalarType::I8, bytes))
}

/// Gives each of `parts` its own columns, out of all of them in declaration order.
fn deal<'a, 'p>(
    parts: impl Iterator<Item = &'p Part<'p>>,
    columns: Vec<Cells<'a>>,
) -> Vec<Vec<Cells<'a>>> {
    let mut declared: Vec<_> = parts.enumerate().collect();
    declared.sort_unstable_by_key(|(_, part)| part.index);
    let mut hands: Vec<_> = declared.iter().map(|_| Vec::new()).collect();
    let mut columns = columns.into_iter();
    for (position, part) in declared {
        hands[position].extend(columns.by_ref().take(part.layout.columns));
    }
    hands
}
