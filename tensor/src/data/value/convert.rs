//! Rebuilds a value as the node of a static type, which may order and store its parts otherwise.

use super::{AnyArray, Value, fit};
use crate::data::{Cells, Content, DataError, MAX_EMPTY_ITEMS, Node};
use crate::data::{columns, not_of_its_type, within};
use crate::element::{Axis, Kind, Type};
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory, memory};
use std::collections::HashMap;

type Columns = Result<Vec<Cells<'static>>, DataError>;

/// The type of `value` has passed [`fit::check`], so `ty` has all its names.
pub(super) fn node(ty: &Type, value: Value) -> Result<Node<'static>, DataError> {
    Converter { empty_items: 0 }.node(ty, value)
}

struct Converter {
    /// The items made so far for which the value held no bytes.
    empty_items: usize,
}

impl Converter {
    fn node(&mut self, ty: &Type, value: Value) -> Result<Node<'static>, DataError> {
        Ok(Node(match (&ty.0, value) {
            (Kind::AnyValue, value) => Content::Value(Box::new(value)),
            (Kind::AnyArray, Value::Tensor(tensor)) => tensor.into_node().0,
            (Kind::AnyArray, value) => {
                let found = value.sized_type();
                let (axes, held) = fit::peel(&found);
                if !matches!(held.0, Kind::Scalar(_)) {
                    return Err(DataError::mismatch("an array of one scalar type", found));
                }
                return self.node(&Type::tensor(axes, held.clone()), value);
            }
            (Kind::Array(axes, element), value) => {
                let sizes = outer_sizes(ty, axes, &value)?;
                let columns = self.columns(element, &sizes, value)?;
                Content::Array(sizes, columns)
            }
            (Kind::Record(_), Value::Record(record)) => {
                Content::Record(by_name(ty, record.into_fields(), |ty, value| {
                    self.node(ty, value.unwrap_or_else(|| not_of_its_type()))
                })?)
            }
            (Kind::Sum(variants), Value::Sum(sum)) => {
                let index = position(ty, sum.name());
                let variant = &variants[index];
                let payload = || self.node(&variant.payload, sum.into_payload());
                Content::Variant(index, Box::new(within(&variant.name, payload)?))
            }
            (Kind::List(_, item), value) => {
                let Some(len) = value.len() else {
                    return Err(DataError::mismatch(ty, value.sized_type()));
                };
                self.afford(len, &value)?;
                let item = |index| within(index, || self.node(item, value.row(index)?));
                Content::List(memory::collect((0..len).map(item))?)
            }
            (_, value) => return Err(DataError::mismatch(ty, value.sized_type())),
        }))
    }

    /// The columns of `value` as an array of `element`, which must have these `sizes`.
    fn columns(&mut self, element: &Type, sizes: &[usize], value: Value) -> Columns {
        match (&element.0, value) {
            (Kind::Array(axes, item), value) => {
                let inner = axes.iter().filter_map(|axis| axis.fixed());
                self.columns(
                    item,
                    &Vec::from_iter(sizes.iter().copied().chain(inner)),
                    value,
                )
            }
            (Kind::Scalar(scalar), Value::Tensor(tensor))
                if tensor.scalar_type() == *scalar && tensor.sizes() == sizes =>
            {
                Ok(tensor.into_node().into_array().1)
            }
            (Kind::Record(_), Value::Record(record)) if sizes.is_empty() => {
                self.parts(element, sizes, record.into_fields())
            }
            (Kind::Sum(variants), Value::Sum(sum)) if sizes.is_empty() => {
                let index = position(element, sum.name());
                let variant = &variants[index];
                let payload = || self.columns(&variant.payload, sizes, sum.into_payload());
                let mut present = within(&variant.name, payload)?;
                let mut all = vec![tag_column(&[0], &[index])?];
                for (at, variant) in variants.iter().enumerate() {
                    if at == index {
                        all.append(&mut present);
                    } else {
                        all.extend(columns::zeros(&variant.payload, 1)?);
                    }
                }
                Ok(all)
            }
            (Kind::Record(_) | Kind::Sum(_), Value::Array(AnyArray(typed))) if matches!(&typed.node.0, Content::Array(own, _) if own == sizes) =>
            {
                let (tags, parts) = typed.into_columns();
                let order: Vec<_> = parts
                    .iter()
                    .map(|part| position(element, &part.0))
                    .collect();
                let tags = tags
                    .map(|tags| tag_column(tags.bytes(), &order))
                    .transpose()?;
                Ok(tags
                    .into_iter()
                    .chain(self.parts(element, sizes, parts)?)
                    .collect())
            }
            (_, Value::Array(list))
                if matches!(list.0.node.0, Content::List(_))
                    && sizes.first() == Some(&list.len()) =>
            {
                self.stack(element, sizes, &list)
            }
            (_, value) => {
                let axes = sizes.iter().copied().map(Axis::Const).collect();
                let expected = Type::tensor(axes, element.clone());
                Err(DataError::mismatch(expected, value.sized_type()))
            }
        }
    }

    fn parts(&mut self, element: &Type, sizes: &[usize], parts: Vec<(String, Value)>) -> Columns {
        let parts = by_name(element, parts, |ty, value| match value {
            Some(value) => self.columns(ty, sizes, value),
            None => Ok(columns::zeros(ty, columns::count(sizes.iter().copied()))?),
        })?;
        Ok(parts.into_iter().flatten().collect())
    }

    fn stack(&mut self, element: &Type, sizes: &[usize], list: &AnyArray) -> Columns {
        let empty = |(scalar, _)| Buffer::with_capacity(0).map(|stack| (scalar, stack));
        let mut stacks = memory::collect(columns::of(element, 0).into_iter().map(empty))?;
        for index in 0..list.len() {
            let row = within(index, || {
                self.columns(element, &sizes[1..], list.0.row(index)?)
            })?;
            for ((_, stack), cells) in stacks.iter_mut().zip(row) {
                stack.extend_from_slice(cells.bytes())?;
            }
        }
        let cells = |(scalar, bytes)| Cells::from_bytes(scalar, bytes);
        Ok(stacks.into_iter().map(cells).collect())
    }

    fn afford(&mut self, rows: usize, value: &Value) -> Result<(), DataError> {
        if let Content::Array(_, columns) = value.parts().1.0
            && columns.iter().all(|cells| cells.len() == 0)
        {
            self.empty_items = self.empty_items.saturating_add(rows);
        }
        if self.empty_items > MAX_EMPTY_ITEMS {
            let expected = format!("at most {MAX_EMPTY_ITEMS} items that hold no data");
            return Err(DataError::unsupported(expected, self.empty_items));
        }
        Ok(())
    }
}

/// The lengths that `value` has along the `axes` of `ty`.
fn outer_sizes(ty: &Type, axes: &[Axis], value: &Value) -> Result<Vec<usize>, DataError> {
    let found = value.sized_type();
    let (given, mut sizes) = (fit::peel(&found).0, Vec::new());
    for (at, axis) in axes.iter().enumerate() {
        sizes.push(match given.get(at).and_then(|axis| axis.fixed()) {
            Some(len) => len,
            None if sizes.contains(&0) => axis.fixed().unwrap_or(0),
            None if at < given.len() => {
                let why = "the rows of a tensor must be equally long";
                return Err(DataError::mismatch(ty, &found).note(why));
            }
            None => return Err(DataError::mismatch(ty, &found)),
        });
    }
    Ok(sizes)
}

/// Calls `f` on each field or variant of `ty`, in order, with the value of that name. Only a
/// variant can lack one.
fn by_name<T>(
    ty: &Type,
    parts: Vec<(String, Value)>,
    mut f: impl FnMut(&Type, Option<Value>) -> Result<T, DataError>,
) -> Result<Vec<T>, DataError> {
    let mut parts: HashMap<_, _> = parts.into_iter().collect();
    let part = |(name, ty): (&str, _)| within(name, || f(ty, parts.remove(name)));
    ty.names().into_iter().zip(ty.parts()).map(part).collect()
}

fn position(ty: &Type, name: &str) -> usize {
    let position = ty.names().iter().position(|own| *own == name);
    position.unwrap_or_else(|| not_of_its_type())
}

/// Replaces each tag by its entry in `order`. An unknown tag means the last variant.
fn tag_column(tags: &[u8], order: &[usize]) -> Result<Cells<'static>, OutOfMemory> {
    let mut bytes = Buffer::zeroed(tags.len())?;
    for (byte, &tag) in bytes.iter_mut().zip(tags) {
        *byte = order[usize::from(tag).min(order.len() - 1)] as u8;
    }
    Ok(Cells::from_bytes(ScalarType::U8, bytes))
}
