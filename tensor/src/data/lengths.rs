//! Checks the lengths and the columns of a value against its type, once for every format.

use super::{Content, DataError, Node, columns, join, not_of_its_type, within};
use crate::element::{Axis, Kind, Type};
use std::any::TypeId;

/// The lengths that `dyn` names stand for in one value, or in one item of a list.
#[derive(Clone, Default)]
pub(crate) struct Lengths(Vec<Binding>);

#[derive(Clone)]
struct Binding {
    name: TypeId,
    len: usize,
    /// The array that first gave the name a length.
    path: String,
}

/// A list whose items wait until the names outside it are known.
struct Pending<'n, 'a> {
    path: String,
    item: &'n Type,
    items: &'n [Node<'a>],
}

pub(super) fn check(ty: &Type, node: &Node) -> Result<(), DataError> {
    check_scope(Lengths::default(), ty, node, "")
}

fn check_scope(mut lengths: Lengths, ty: &Type, node: &Node, path: &str) -> Result<(), DataError> {
    let mut lists = Vec::new();
    lengths.visit(ty, node, path, &mut lists)?;
    for Pending { path, item, items } in lists {
        for (index, node) in items.iter().enumerate() {
            check_scope(
                lengths.clone(),
                item,
                node,
                &join(&path, &index.to_string()),
            )?;
        }
    }
    Ok(())
}

impl Lengths {
    /// These lengths, and those that `node` gives outside its lists.
    pub(crate) fn extended(&self, ty: &Type, node: &Node) -> Result<Self, DataError> {
        let mut lengths = self.clone();
        lengths.visit(ty, node, "", &mut Vec::new())?;
        Ok(lengths)
    }

    /// The length that `axis` must have, if anything fixes it.
    pub(crate) fn of(&self, axis: Axis) -> Option<usize> {
        axis.fixed().or_else(|| Some(self.binding(axis)?.len))
    }

    fn binding(&self, axis: Axis) -> Option<&Binding> {
        let Axis::Named(name, _) = axis else {
            return None;
        };
        self.0.iter().find(|binding| binding.name == name)
    }

    fn visit<'n, 'a>(
        &mut self,
        ty: &'n Type,
        node: &'n Node<'a>,
        path: &str,
        lists: &mut Vec<Pending<'n, 'a>>,
    ) -> Result<(), DataError> {
        match (&ty.0, &node.0) {
            (Kind::Array(axes, element), Content::Array(sizes, cells)) => {
                within(path, || self.bind(axes, sizes, element, path))?;
                within(path, || columns::check(element, sizes, cells))
            }
            (Kind::List(axis, item), Content::List(items)) => {
                lists.push(Pending {
                    path: path.into(),
                    item,
                    items,
                });
                within(path, || self.bind(&[*axis], &[items.len()], item, path))
            }
            (Kind::Record(fields), Content::Record(nodes)) => {
                fields.iter().zip(nodes).try_for_each(|(field, node)| {
                    self.visit(&field.ty, node, &join(path, &field.name), lists)
                })
            }
            (Kind::Sum(variants), Content::Variant(index, payload)) => {
                let variant = &variants[*index];
                self.visit(&variant.payload, payload, &join(path, &variant.name), lists)
            }
            (_, Content::OutOfMemory(error)) => Err(DataError::from(*error).within(path)),
            (Kind::AnyArray, Content::Array(..)) | (Kind::AnyValue, _) => Ok(()),
            (_, Content::Absent) => Ok(()),
            _ => not_of_its_type(),
        }
    }

    /// Checks the lengths of the array at `path`, and keeps those that give a name its first.
    pub(super) fn bind(
        &mut self,
        axes: &[Axis],
        sizes: &[usize],
        item: &Type,
        path: &str,
    ) -> Result<(), DataError> {
        let mismatch = |lengths: &Self| {
            let expected = axes
                .iter()
                .map(|&axis| lengths.of(axis).map_or(axis, Axis::Const));
            let found = sizes.iter().copied().map(Axis::Const);
            DataError::mismatch(
                Type::tensor(expected.collect(), item.clone()),
                Type::tensor(found.collect(), item.clone()),
            )
        };
        if axes.len() != sizes.len() {
            return Err(mismatch(self));
        }
        for (&axis, &len) in axes.iter().zip(sizes) {
            match (axis, self.binding(axis)) {
                (Axis::Const(expected), _) if expected != len => return Err(mismatch(self)),
                (Axis::Named(_, name), Some(first)) if first.len != len => {
                    return Err(mismatch(self).note(first.explain(name)));
                }
                (Axis::Named(name, _), None) => self.0.push(Binding {
                    name,
                    len,
                    path: path.into(),
                }),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Binding {
    fn explain(&self, name: &str) -> String {
        match self.path.as_str() {
            "" => format!("`{name}` is {} on an earlier axis", self.len),
            path => format!("`{name}` is {} in `{path}`", self.len),
        }
    }
}
