//! A node with its type, which is how a value holds a sum or an array of compound items.

use super::{AnyArray, AnyRecord, AnySum, Value, fit};
use crate::data::{AnyTensor, Cells, Content, DataError, Lengths, Node};
use crate::data::{columns, not_of_its_type, within};
use crate::element::{Axis, Kind, Type, Variant};
use crate::storage::OutOfMemory;
use std::mem;

/// The lengths in `node` are those that `ty` allows.
pub(super) struct Typed {
    pub(super) ty: Type,
    pub(super) node: Node<'static>,
}

impl Typed {
    /// The names that `node` gives a length are replaced by it, so that each part of the value
    /// still knows the size of its absent variants when it stands alone.
    pub(super) fn new(mut ty: Type, node: Node<'static>) -> Self {
        if let Ok(lengths) = Lengths::default().extended(&ty, &node) {
            fix_names(&mut ty, &lengths);
        }
        Self { ty, node }
    }

    pub(super) fn sized_type(&self) -> Type {
        fit::sized(&self.ty, &self.node)
    }

    pub(super) fn into_value(self) -> Value {
        let Self { ty, node } = self;
        match (ty.0, node.0) {
            (Kind::AnyArray, content) => Value::Tensor(AnyTensor::new(Node(content))),
            (Kind::Array(_, element), Content::Array(sizes, columns)) => {
                elements(*element, sizes, columns)
            }
            (Kind::Record(fields), Content::Record(nodes)) => {
                let fields = fields.into_iter().zip(nodes).filter_map(|(field, node)| {
                    let (ty, node) = (field.ty, node.present()?);
                    Some((field.name.into(), Self { ty, node }.into_value()))
                });
                Value::Record(AnyRecord::new(fields.collect()))
            }
            (kind @ Kind::Sum(_), content) => Value::Sum(AnySum(boxed(Type(kind), content))),
            (kind, content) => Value::Array(AnyArray(boxed(Type(kind), content))),
        }
    }

    pub(super) fn into_payload(self) -> Value {
        let Kind::Sum(mut variants) = self.ty.0 else {
            not_of_its_type()
        };
        let (index, node) = self.node.into_variant();
        let ty = variants.swap_remove(index).payload;
        Self { ty, node }.into_value()
    }

    pub(super) fn row(&self, index: usize) -> Result<Value, OutOfMemory> {
        Ok(match (&self.ty.0, &self.node.0) {
            (Kind::Array(_, element), Content::Array(sizes, columns)) => {
                let row = columns.iter().map(|cells| cells.part(index, sizes[0]));
                elements(
                    (**element).clone(),
                    sizes[1..].into(),
                    row.collect::<Result<_, _>>()?,
                )
            }
            (Kind::List(_, item), Content::List(items)) => {
                Self::new((**item).clone(), items[index].view().into_owned()?).into_value()
            }
            _ => not_of_its_type(),
        })
    }

    /// The tags of an array of sums, and an array for each variant or field.
    pub(super) fn into_columns(self) -> (Option<Cells<'static>>, Vec<(String, Value)>) {
        let (Kind::Array(_, element), (sizes, columns)) = (self.ty.0, self.node.into_array())
        else {
            not_of_its_type()
        };
        split(*element, &sizes, columns)
    }
}

impl Clone for Typed {
    fn clone(&self) -> Self {
        let node = self
            .node
            .view()
            .into_owned()
            .unwrap_or_else(OutOfMemory::abort);
        Self {
            ty: self.ty.clone(),
            node,
        }
    }
}

impl PartialEq for Typed {
    fn eq(&self, other: &Self) -> bool {
        self.sized_type() == other.sized_type() && self.node.0.equals(&other.node.0)
    }
}

fn boxed(ty: Type, content: Content<'static>) -> Box<Typed> {
    let node = Node(content);
    Box::new(Typed { ty, node })
}

/// The value of an array of elements.
fn elements(element: Type, mut sizes: Vec<usize>, mut columns: Vec<Cells<'static>>) -> Value {
    match element.0 {
        Kind::Scalar(_) => Value::Tensor(AnyTensor::new(Node(Content::Array(sizes, columns)))),
        Kind::Array(axes, item) => {
            sizes.extend(axes.iter().filter_map(|axis| axis.fixed()));
            elements(*item, sizes, columns)
        }
        Kind::Record(_) if sizes.is_empty() => {
            Value::Record(AnyRecord::new(split(element, &[], columns).1))
        }
        Kind::Sum(mut variants) if sizes.is_empty() => {
            // As in `Element::from_leaves`, an unknown tag means the last variant.
            let index = usize::from(columns[0].bytes()[0]).min(variants.len() - 1);
            let width = |variant: &Variant| columns::of(&variant.payload, 1).len();
            let first = 1 + variants[..index].iter().map(width).sum::<usize>();
            let mut own = columns.drain(first..first + width(&variants[index]));
            let payload = single(&variants[index].payload, &mut own);
            variants
                .iter_mut()
                .for_each(|one| as_data(&mut one.payload));
            let content = Content::Variant(index, Box::new(payload));
            Value::Sum(AnySum(boxed(Type(Kind::Sum(variants)), content)))
        }
        _ => {
            let ty = Type::tensor(vec![Axis::Any; sizes.len()], element);
            Value::Array(AnyArray(boxed(ty, Content::Array(sizes, columns))))
        }
    }
}

/// Turns an element's type into that of the node which [`single`] gives. A record stays a record,
/// so that its fields are still the arguments of a variant.
fn as_data(ty: &mut Type) {
    match &mut ty.0 {
        Kind::Record(fields) => fields.iter_mut().for_each(|field| as_data(&mut field.ty)),
        _ => *ty = Type::tensor(Vec::new(), mem::replace(ty, Type::record([]))),
    }
}

fn single(element: &Type, columns: &mut dyn Iterator<Item = Cells<'static>>) -> Node<'static> {
    Node(match &element.0 {
        Kind::Record(fields) => Content::Record(
            fields
                .iter()
                .map(|field| single(&field.ty, columns))
                .collect(),
        ),
        _ => Content::Array(
            Vec::new(),
            columns.take(columns::of(element, 1).len()).collect(),
        ),
    })
}

fn split(
    element: Type,
    sizes: &[usize],
    columns: Vec<Cells<'static>>,
) -> (Option<Cells<'static>>, Vec<(String, Value)>) {
    let mut columns = columns.into_iter();
    let (tags, parts): (_, Vec<_>) = match element.0 {
        Kind::Record(fields) => (None, fields.into_iter().map(|f| (f.name, f.ty)).collect()),
        Kind::Sum(variants) => {
            let payloads = variants.into_iter().map(|one| (one.name, one.payload));
            (columns.next(), payloads.collect())
        }
        _ => not_of_its_type(),
    };
    let parts = parts.into_iter().map(|(name, ty)| {
        let own = columns.by_ref().take(columns::of(&ty, 1).len()).collect();
        (name.into(), elements(ty, sizes.into(), own))
    });
    (tags, parts.collect())
}

fn fix_names(ty: &mut Type, lengths: &Lengths) {
    for axis in ty.axes_mut() {
        *axis = lengths.of(*axis).map_or(*axis, Axis::Const);
    }
    for part in ty.parts_mut() {
        fix_names(part, lengths);
    }
}

/// The most records, sums and lists that lie inside each other.
pub(super) fn depth(ty: &Type) -> usize {
    let own = matches!(ty.0, Kind::Record(_) | Kind::Sum(_) | Kind::List(..));
    usize::from(own) + ty.parts().into_iter().map(depth).max().unwrap_or(0)
}

/// Gives each `Value` in `ty` the type that it has in `node`, so that formats need not know of
/// values. A `Value` in an absent variant or an empty list has no type, and is left as it is.
pub(in crate::data) fn resolve(ty: &mut Type, node: &mut Node) -> Result<(), DataError> {
    if !ty.contains(&Kind::AnyValue) {
        return Ok(());
    }
    match (&mut ty.0, &mut node.0) {
        (_, Content::OutOfMemory(error)) => return Err((*error).into()),
        (_, Content::Absent) => {}
        (_, Content::Failed(why)) => return Err(std::io::Error::other(why.as_str()).into()),
        (Kind::AnyValue, Content::Typed(typed)) => {
            (*ty, *node) = mem::replace(&mut **typed, (Type::record([]), Node::record([])));
        }
        (Kind::Record(fields), Content::Record(nodes)) => {
            for (field, node) in fields.iter_mut().zip(nodes) {
                within(&field.name, || resolve(&mut field.ty, node))?;
            }
        }
        (Kind::Sum(variants), Content::Variant(index, node)) => {
            let Variant { name, payload, .. } = &mut variants[*index];
            within(name, || resolve(payload, node))?;
        }
        (Kind::List(_, item), Content::List(nodes)) => {
            let open = item.clone();
            for (index, node) in nodes.iter_mut().enumerate() {
                let mut own = open.clone();
                within(index, || resolve(&mut own, node))?;
                if index > 0 && own != *item {
                    let error = DataError::unsupported(item, fit::sized(&own, node));
                    let why = "the values in a list must have one type";
                    return Err(error.note(why).within(index));
                }
                *item = own;
            }
        }
        _ => not_of_its_type(),
    }
    Ok(())
}
