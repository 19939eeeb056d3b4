//! Values from the server, each with one `store`.

use super::description::Description;
use super::dialect::Dialect;
use super::error::Result;
use super::session::{Session, Variable};
use super::stored::Stored;
use crate::data::{self, DataError, FromData, Node, Sizes, Value};
use crate::element::{Axis, Field, Kind, Type, Variant};
use crate::futhark::decode;
use crate::futhark::layout::{LeafLayout, Slot};
use crate::futhark::leaf::Incoming;

/// The value of one variable, or the tuple that several variables stand for.
pub(super) fn fetch<T: FromData>(session: &Session, variables: &[Variable]) -> Result<T> {
    let (ty, leaves) = (T::data_type(), Stored::new(session, variables)?.leaves()?);
    if ty.contains(&Kind::AnyValue) {
        return Ok(value(session.dialect, &session.describe(variables)?, leaves)?.into_typed()?);
    }
    let layout = layout_of(session.dialect, &ty, &leaves, |slot, leaf| {
        slot.admits(leaf.scalar, &leaf.sizes)
    })?;
    Ok(data::put_together(&ty, decode::decode(&layout, leaves)?)?)
}

/// The layout, with or without lone tags, that has a slot for each of `leaves`.
fn layout_of<'t>(
    dialect: Dialect,
    ty: &'t Type,
    leaves: &[Incoming],
    fits: fn(&Slot, &Incoming) -> bool,
) -> Result<LeafLayout<'t>> {
    let attempt = |lone_tags| {
        let layout = LeafLayout::of(ty, lone_tags)?;
        if let Some((slot, leaf)) = layout
            .slots
            .iter()
            .zip(leaves)
            .find(|(slot, leaf)| !fits(slot, leaf))
        {
            return Err(DataError::mismatch(
                slot,
                format!("{}{}", Sizes(&leaf.sizes), leaf.scalar),
            )
            .within(&slot.path));
        }
        if layout.slots.len() != leaves.len() {
            let expected = format!(
                "the {} arrays of {}",
                layout.slots.len(),
                Description::of(ty)
            );
            return Err(DataError::mismatch(expected, leaves.len()));
        }
        Ok(layout)
    };
    Ok(attempt(dialect.may_tag_lone_constructors())
        .or_else(|error| attempt(false).map_err(|_| error))?)
}

/// A value with the server's names. If the server hides any name, the value is a tuple of the leaves.
fn value(dialect: Dialect, description: &Description, leaves: Vec<Incoming>) -> Result<Value> {
    // An element's lengths are part of its type, but only the leaves have them. So a first layout
    // is made with each axis's number in place of its length. The slots of that layout show
    // which size of which leaf belongs to each axis.
    let mut lengths = Vec::new();
    let mut number = || {
        lengths.push(0);
        lengths.len() - 1
    };
    let Some(numbered) = element_type(description, &mut number) else {
        return Ok(Value::from_node(decode::untyped(leaves))?);
    };
    let layout = layout_of(dialect, &numbered, &leaves, |slot, leaf| {
        slot.scalar() == Some(leaf.scalar) && slot.axes.len() == leaf.sizes.len()
    })?;
    for (axis, &size) in layout
        .slots
        .iter()
        .zip(&leaves)
        .flat_map(|(slot, leaf)| slot.axes.iter().zip(&leaf.sizes))
    {
        lengths[axis.fixed().unwrap_or(0)] = size;
    }
    let mut lengths = lengths.into_iter();
    let element = element_type(description, &mut || lengths.next().unwrap_or(0));
    let ty = Type::tensor(Vec::new(), element.unwrap_or(numbered.clone()));
    let layout = layout_of(dialect, &ty, &leaves, |slot, leaf| {
        slot.admits(leaf.scalar, &leaf.sizes)
    })?;
    let node = decode::decode(&layout, leaves)?;
    Ok(Value::from_node(Node::typed(ty.clone(), node))?)
}

/// The type of an element, unless a part is opaque. `length` gives each axis's, in turn.
fn element_type(ty: &Description, length: &mut dyn FnMut() -> usize) -> Option<Type> {
    Some(Type(match ty {
        Description::Scalar(scalar) => Kind::Scalar(*scalar),
        Description::Array(item) => Kind::Array(
            vec![Axis::Const(length())],
            Box::new(element_type(item, length)?),
        ),
        Description::Record(fields) => {
            let field = |(name, ty): &(String, Description)| {
                Some(Field::new(name.clone(), element_type(ty, length)?))
            };
            Kind::Record(fields.iter().map(field).collect::<Option<_>>()?)
        }
        Description::Sum(constructors) => {
            let variant = |(name, payload): &(String, Vec<Description>)| {
                let mut payload: Vec<_> = payload
                    .iter()
                    .map(|ty| element_type(ty, length))
                    .collect::<Option<_>>()?;
                Some(match payload.len() {
                    1 => Variant::new(name.clone(), payload.pop()?),
                    _ => Variant::spread(name.clone(), Type::tuple(payload)),
                })
            };
            Kind::Sum(
                constructors
                    .iter()
                    .map(variant)
                    .collect::<Option<Vec<_>>>()
                    .filter(|all| !all.is_empty())?,
            )
        }
        Description::Opaque(_) => return None,
    }))
}
