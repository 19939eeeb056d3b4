//! From a value to its arrays.

use super::naming::{has_no_arrays, repeated};
use crate::data::{Cells, Content, DataError, Node, VariantNames, join, not_of_its_type};
use crate::element::{Absence, Field, Kind, Type, Variant};
use crate::scalar::ScalarType;
use crate::storage::Buffer;
use std::collections::{HashMap, HashSet};

/// A dense array. The product of its sizes is the number of its cells. Tags carry their names.
pub(crate) struct Leaf<'a> {
    pub(crate) name: String,
    pub(crate) sizes: Vec<usize>,
    pub(crate) cells: Cells<'a>,
    /// Whether it has the real parts of complex numbers, whose imaginary parts are the next leaf.
    #[cfg_attr(not(feature = "npy"), allow(dead_code))]
    pub(crate) is_real_part: bool,
}

/// The arrays of `node`, which is called `name`, and whose lengths have been checked against `ty`.
pub(crate) fn flatten<'a>(
    ty: &Type,
    node: Node<'a>,
    name: &str,
) -> Result<Vec<Leaf<'a>>, DataError> {
    let mut flattener = Flattener::default();
    flattener.node(ty, node, name)?;
    let (leaves, mut seen) = (flattener.leaves, HashSet::new());
    match leaves.iter().find(|leaf| !seen.insert(&leaf.name)) {
        Some(leaf) => Err(repeated(&leaf.name)),
        None => Ok(leaves),
    }
}

/// Each of the `columns` of an array of `element`, with its name and the axes within one cell.
#[cfg(feature = "npy")]
pub(crate) fn flatten_array<'a>(element: &Type, columns: Vec<Cells<'a>>) -> Vec<Leaf<'a>> {
    let mut flattener = Flattener::default();
    flattener.element(element, &[], &mut columns.into_iter(), "");
    flattener.leaves
}

#[derive(Default)]
struct Flattener<'a> {
    leaves: Vec<Leaf<'a>>,
    /// The names of each enum in the type, which the items of a list share.
    variants: HashMap<*const Variant, VariantNames>,
}

impl<'a> Flattener<'a> {
    fn node(&mut self, ty: &Type, node: Node<'a>, name: &str) -> Result<(), DataError> {
        match (&ty.0, node.0) {
            (Kind::AnyArray, Content::Array(sizes, mut columns)) => {
                self.push(name, &sizes, columns.remove(0));
            }
            (Kind::Array(axes, element), Content::Array(sizes, columns)) => {
                if columns.is_empty() && axes.iter().any(|axis| axis.fixed().is_none()) {
                    return Err(has_no_arrays(ty, name));
                }
                self.element(element, &sizes, &mut columns.into_iter(), name);
            }
            (Kind::Record(fields), Content::Record(nodes)) => {
                for (field, node) in fields.iter().zip(nodes) {
                    self.field(field, node, &join(name, &field.name))?;
                }
            }
            (Kind::Sum(variants), Content::Variant(index, payload)) => {
                let too_many =
                    |_| DataError::unsupported("at most 256 variants", variants.len()).within(name);
                let tag = Buffer::copy_of(&[u8::try_from(index).map_err(too_many)?])?;
                self.push_tags(name, &[], Cells::from_bytes(ScalarType::U8, tag), variants);
                let variant = &variants[index];
                self.node(&variant.payload, *payload, &join(name, &variant.name))?;
            }
            (Kind::List(axis, item), Content::List(nodes)) => {
                for (index, node) in nodes.into_iter().enumerate() {
                    let before = self.leaves.len();
                    self.node(item, node, &join(name, &index.to_string()))?;
                    if self.leaves.len() == before && axis.fixed().is_none() {
                        return Err(has_no_arrays(ty, name));
                    }
                }
            }
            _ => not_of_its_type(),
        }
        Ok(())
    }

    /// Refuses a value that leaves no trace, where that would be read as something else.
    fn field(&mut self, field: &Field, node: Node<'a>, name: &str) -> Result<(), DataError> {
        let (Some(node), before) = (node.present(), self.leaves.len()) else {
            return Ok(());
        };
        self.node(&field.ty, node, name)?;
        let instead = match field.absence {
            _ if self.leaves.len() > before => return Ok(()),
            Absence::Optional => "`None`",
            Absence::DefaultValue { has_arrays } if has_arrays() => "its default",
            _ => return Ok(()),
        };
        let error = DataError::unsupported("a value that has an array", "an empty one");
        let why = format!("the file would lack the field, which is then read as {instead}");
        Err(error.note(why).within(name))
    }

    /// `sizes` are those of the array, and then those of the arrays in its element around `ty`.
    fn element(
        &mut self,
        ty: &Type,
        sizes: &[usize],
        columns: &mut dyn Iterator<Item = Cells<'a>>,
        name: &str,
    ) {
        let mut next = || columns.next().unwrap_or_else(|| not_of_its_type());
        match &ty.0 {
            Kind::Scalar(_) => return self.push(name, sizes, next()),
            Kind::Sum(variants) => self.push_tags(name, sizes, next(), variants),
            Kind::Record(_) => {}
            Kind::Array(axes, item) => {
                let inner = axes.iter().filter_map(|axis| axis.fixed());
                let sizes = Vec::from_iter(sizes.iter().copied().chain(inner));
                return self.element(item, &sizes, columns, name);
            }
            Kind::List(..) | Kind::AnyArray | Kind::AnyValue => not_of_its_type(),
        }
        let first = self.leaves.len();
        for (part, ty) in ty.names().into_iter().zip(ty.parts()) {
            self.element(ty, sizes, columns, &join(name, part));
        }
        if matches!(&ty.0, Kind::Record(fields) if fields.iter().any(|field| field.is_complex_part))
        {
            self.leaves[first].is_real_part = true;
        }
    }

    fn push_tags(&mut self, name: &str, sizes: &[usize], tags: Cells<'a>, variants: &[Variant]) {
        let names = || (variants.iter().take(256).map(|one| one.name.to_string())).collect();
        let names = self.variants.entry(variants.as_ptr()).or_insert_with(names);
        let tags = tags.with_variants(Some(names));
        self.push(name, sizes, tags);
    }

    fn push(&mut self, name: &str, sizes: &[usize], cells: Cells<'a>) {
        let (name, sizes) = (name.into(), sizes.into());
        self.leaves.push(Leaf {
            name,
            sizes,
            cells,
            is_real_part: false,
        });
    }
}
