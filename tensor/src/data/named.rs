//! A value as arrays with dotted names, for formats that have names but no structure.
//!
//! | Part | Name |
//! |---|---|
//! | a field | `outer.field` |
//! | an item of a list that is not of elements | `outer.0` |
//! | the tag of an enum, a `u8` in declaration order | the enum's own |
//! | a variant's payload | `outer.variant` |
//!
//! The value as a whole has the empty name.

use super::{Cells, Content, DataError, Node, Sizes, join, not_of_its_type};
use crate::element::{Axis, Field, Kind, Type};
use crate::scalar::ScalarType;
use crate::storage::Buffer;
use std::collections::{BTreeMap, HashSet};

/// A dense array. The product of its sizes is the number of its cells.
pub(crate) struct Leaf<'a> {
    pub(crate) name: String,
    pub(crate) sizes: Vec<usize>,
    pub(crate) cells: Cells<'a>,
}

/// What an element's type says of one of its columns.
struct Slot {
    name: String,
    scalar: ScalarType,
    /// The axes within one cell.
    inner: Vec<usize>,
    /// If it is a tag, the number of variants.
    variants: Option<usize>,
}

fn slots(ty: &Type, name: &str, inner: &[usize]) -> Vec<Slot> {
    let slot = |scalar, variants| Slot {
        name: name.into(),
        scalar,
        inner: inner.into(),
        variants,
    };
    let part = |part: &str, ty| slots(ty, &join(name, part), inner);
    match &ty.0 {
        Kind::Scalar(scalar) => vec![slot(*scalar, None)],
        Kind::Record(fields) => fields
            .iter()
            .flat_map(|field| part(&field.name, &field.ty))
            .collect(),
        Kind::Sum(variants) => {
            let payloads = variants
                .iter()
                .flat_map(|variant| part(&variant.name, &variant.payload));
            [slot(ScalarType::U8, Some(variants.len()))]
                .into_iter()
                .chain(payloads)
                .collect()
        }
        Kind::Array(axes, item) => {
            let lengths = axes.iter().filter_map(|axis| axis.fixed());
            slots(
                item,
                name,
                &inner.iter().copied().chain(lengths).collect::<Vec<_>>(),
            )
        }
        Kind::List(..) | Kind::AnyArray | Kind::AnyValue => not_of_its_type(),
    }
}

fn has_no_arrays(ty: &Type, name: &str) -> DataError {
    let error = DataError::unsupported("a constant length, or items that hold data", ty);
    error
        .note("there is no array to keep the length")
        .within(name)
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

fn repeated(name: &str) -> DataError {
    DataError::mismatch("one array of this name", "two").within(name)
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
            let mut tag = Buffer::zeroed(1);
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

/// A node of the type `ty`, which must account for all of `leaves`.
pub(crate) fn unflatten<'a>(ty: &Type, leaves: Vec<Leaf<'a>>) -> Result<Node<'a>, DataError> {
    let mut pool = Pool(BTreeMap::new());
    for leaf in leaves {
        if let Some(earlier) = pool.0.insert(leaf.name.clone(), leaf) {
            return Err(repeated(&earlier.name));
        }
    }
    let node = pool.node(ty, "")?;
    match pool.0.into_values().next() {
        Some(leaf) => {
            Err(DataError::mismatch("no array of this name", leaf.type_text()).within(leaf.name))
        }
        None => Ok(node),
    }
}

impl Leaf<'_> {
    fn type_text(&self) -> String {
        format!("{}{}", Sizes(&self.sizes), self.cells.scalar())
    }
}

/// The arrays that have not been used yet.
struct Pool<'a>(BTreeMap<String, Leaf<'a>>);

impl<'a> Pool<'a> {
    fn node(&mut self, ty: &Type, name: &str) -> Result<Node<'a>, DataError> {
        Ok(Node(match &ty.0 {
            Kind::AnyArray => {
                let leaf = self.take(name, "an array")?;
                Content::Array(leaf.sizes, vec![leaf.cells])
            }
            Kind::AnyValue => return self.untyped(name),
            Kind::Array(axes, element) => self.array(ty, axes, slots(element, name, &[]), name)?,
            Kind::Record(fields) => {
                let field = |field: &Field| self.node(&field.ty, &join(name, &field.name));
                Content::Record(fields.iter().map(field).collect::<Result<_, _>>()?)
            }
            Kind::Sum(variants) => {
                let slot = Slot {
                    name: name.into(),
                    scalar: ScalarType::U8,
                    inner: Vec::new(),
                    variants: Some(variants.len()),
                };
                let index = usize::from(self.column(&[], &slot)?.cells.bytes()[0]);
                let variant = &variants[index];
                Content::Variant(
                    index,
                    Box::new(self.node(&variant.payload, &join(name, &variant.name))?),
                )
            }
            Kind::List(axis, item) => {
                let place = |index: usize| join(name, &index.to_string());
                let present = || {
                    (0..)
                        .take_while(|&index| self.names_within(&place(index)).next().is_some())
                        .count()
                };
                let items = (0..axis.fixed().unwrap_or_else(present))
                    .map(|index| self.node(item, &place(index)));
                Content::List(items.collect::<Result<_, _>>()?)
            }
            Kind::Scalar(_) => not_of_its_type(),
        }))
    }

    /// `name` itself, and the names below it.
    fn names_within(&self, name: &str) -> impl Iterator<Item = &String> {
        let prefix = if name.is_empty() {
            String::new()
        } else {
            format!("{name}.")
        };
        let own = self.0.get_key_value(name).filter(|_| !name.is_empty());
        let below = self
            .0
            .range(prefix.clone()..)
            .take_while(move |(key, _)| key.starts_with(&prefix));
        own.into_iter().chain(below).map(|(key, _)| key)
    }

    /// A `Value`: the one array of this name, or a flat record of those below it.
    fn untyped(&mut self, name: &str) -> Result<Node<'a>, DataError> {
        let any = Type(Kind::AnyArray);
        if self.0.contains_key(name) {
            return Ok(Node::typed(any.clone(), self.node(&any, name)?));
        }
        let skip = if name.is_empty() { 0 } else { name.len() + 1 };
        let field = |key: &String| Field {
            name: key[skip..].to_owned().into(),
            ty: any.clone(),
        };
        let ty = Type(Kind::Record(self.names_within(name).map(field).collect()));
        let node = self.node(&ty, name)?;
        Ok(Node::typed(ty, node))
    }

    fn array(
        &mut self,
        ty: &Type,
        axes: &[Axis],
        slots: Vec<Slot>,
        name: &str,
    ) -> Result<Content<'a>, DataError> {
        // The first column fixes the lengths that the others must have.
        let (mut axes, mut columns) = (axes.to_vec(), Vec::new());
        for slot in &slots {
            let leaf = self.column(&axes, slot)?;
            axes.iter_mut()
                .zip(leaf.sizes)
                .for_each(|(axis, size)| *axis = Axis::Const(size));
            columns.push(leaf.cells);
        }
        let sizes: Option<_> = axes.iter().map(|axis| axis.fixed()).collect();
        Ok(Content::Array(
            sizes.ok_or_else(|| has_no_arrays(ty, name))?,
            columns,
        ))
    }

    fn column(&mut self, outer: &[Axis], slot: &Slot) -> Result<Leaf<'a>, DataError> {
        let axes: Vec<_> = outer
            .iter()
            .copied()
            .chain(slot.inner.iter().copied().map(Axis::Const))
            .collect();
        let expected = Type::tensor(axes.clone(), Type::scalar(slot.scalar));
        let leaf = self.take(&slot.name, &expected)?;
        let fits = |(axis, &size): (&Axis, _)| axis.fixed().is_none_or(|len| len == size);
        if leaf.cells.scalar() != slot.scalar
            || leaf.sizes.len() != axes.len()
            || !axes.iter().zip(&leaf.sizes).all(fits)
        {
            return Err(DataError::mismatch(expected, leaf.type_text()).within(&slot.name));
        }
        if let Some(variants) = slot.variants {
            let tags = leaf.cells.bytes();
            if let Some(at) = tags.iter().position(|&tag| usize::from(tag) >= variants) {
                let found = format!("tag {} in cell {at}", tags[at]);
                return Err(
                    DataError::mismatch(format!("a tag below {variants}"), found)
                        .within(&slot.name),
                );
            }
        }
        Ok(leaf)
    }

    fn take(
        &mut self,
        name: &str,
        expected: impl std::fmt::Display,
    ) -> Result<Leaf<'a>, DataError> {
        self.0
            .remove(name)
            .ok_or_else(|| DataError::mismatch(expected, "no array of this name").within(name))
    }
}
