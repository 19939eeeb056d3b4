//! The type that a value has, and whether it is the one that is asked for.

use crate::data::{Content, DataError, Node, within};
use crate::element::{Axis, Kind, Type};
use std::collections::HashMap;

/// `ty`, with all that `node` adds to it.
pub(super) fn sized(ty: &Type, node: &Node) -> Type {
    let mut sized = ty.clone();
    add_sizes(&mut sized, node);
    sized
}

fn add_sizes(ty: &mut Type, node: &Node) {
    let fixed = |sizes: &[usize]| sizes.iter().copied().map(Axis::Const).collect();
    match (&mut ty.0, &node.0) {
        (Kind::AnyArray, Content::Array(sizes, columns)) => {
            *ty = Type::tensor(fixed(sizes), Type::scalar(columns[0].scalar()));
        }
        (Kind::Array(axes, _), Content::Array(sizes, _)) => *axes = fixed(sizes),
        (Kind::Record(fields), Content::Record(nodes)) => {
            let fields = fields.iter_mut().zip(nodes);
            fields.for_each(|(field, node)| add_sizes(&mut field.ty, node));
        }
        (Kind::Sum(variants), Content::Variant(index, payload)) => {
            add_sizes(&mut variants[*index].payload, payload);
        }
        (Kind::List(axis, item), Content::List(nodes)) => {
            *axis = Axis::Const(nodes.len());
            let types = nodes.iter().map(|node| sized(item, node));
            let common = types.reduce(|mut common, other| {
                keep_common(&mut common, &other);
                common
            });
            if let Some(common) = common {
                **item = common;
            }
        }
        _ => {}
    }
}

/// Leaves open whatever `other` has differently. Both stem from one type.
fn keep_common(ty: &mut Type, other: &Type) {
    let scalars = matches!((&ty.0, &other.0), (Kind::Array(_, a), Kind::Array(_, b)) if a != b);
    if scalars || ty.axes().len() != other.axes().len() || other.0 == Kind::AnyArray {
        *ty = Type(Kind::AnyArray);
    }
    for (axis, other) in ty.axes_mut().iter_mut().zip(other.axes()) {
        if axis != other {
            *axis = Axis::Any;
        }
    }
    for (part, other) in ty.parts_mut().into_iter().zip(other.parts()) {
        keep_common(part, other);
    }
}

/// All the axes in front of a type, and what they hold.
pub(super) fn peel(mut ty: &Type) -> (Vec<Axis>, &Type) {
    let mut axes = Vec::new();
    while let Kind::Array(_, item) | Kind::List(_, item) = &ty.0 {
        axes.extend(ty.axes());
        ty = item;
    }
    (axes, ty)
}

/// Refuses what the types alone rule out, in absent variants and empty lists too.
pub(super) fn check(expected: &Type, found: &Type) -> Result<(), DataError> {
    let ((wanted, item), (given, held)) = (peel(expected), peel(found));
    let clash = |(a, b): (&Axis, &Axis)| a.fixed().zip(b.fixed()).is_some_and(|(a, b)| a != b);
    let (same_rank, enough) = (wanted.len() == given.len(), wanted.len() <= given.len());
    let mismatch = || DataError::mismatch(expected, found);
    if wanted.iter().zip(&given).any(clash) {
        return Err(mismatch());
    }
    let noun = match (&item.0, &held.0) {
        (_, Kind::AnyArray | Kind::AnyValue) => return Ok(()),
        (Kind::AnyValue, _) | (Kind::AnyArray, Kind::Scalar(_)) if enough => return Ok(()),
        (Kind::Scalar(a), Kind::Scalar(b)) if same_rank && a == b => return Ok(()),
        (Kind::Record(_), Kind::Record(_)) if same_rank => "field",
        (Kind::Sum(_), Kind::Sum(_)) if same_rank => "variant",
        _ => return Err(mismatch()),
    };
    let mut rest: HashMap<_, _> = held.names().into_iter().zip(held.parts()).collect();
    // A type may have gained variants, if it has lost none.
    let has_grown = noun == "variant" && rest.keys().all(|name| item.names().contains(name));
    for (name, expected) in item.names().into_iter().zip(item.parts()) {
        within(name, || match rest.remove(name) {
            Some(found) => check(expected, found),
            None if has_grown => Ok(()),
            None => Err(DataError::mismatch(expected, format!("no such {noun}"))),
        })?;
    }
    match rest.into_iter().min_by_key(|(name, _)| *name) {
        Some((name, found)) => {
            Err(DataError::mismatch(format!("no such {noun}"), found).within(name))
        }
        None => Ok(()),
    }
}
