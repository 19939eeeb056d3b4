//! A value as rows of one element, whether it is a tensor of records or a record of tensors.

use super::form::VALUE;
use crate::data::{Cells, Content, DataError, Node, columns, within};
use crate::element::{Absence, Axis, Field, Kind, Type};

pub(crate) struct Table<'a> {
    /// A record, with a field for each of Arrow's columns.
    pub(super) row: Type,
    pub(super) len: usize,
    pub(super) columns: Vec<Cells<'a>>,
}

impl<'a> Table<'a> {
    pub(crate) fn of(ty: &Type, node: Node<'a>) -> Result<Self, DataError> {
        let (mut len, mut columns) = (None, Vec::new());
        let row = as_record(gather(ty, node, &mut len, &mut columns)?);
        match len {
            Some(len) if !super::form::is_hollow(&row) => Ok(Self { row, len, columns }),
            _ => Err(DataError::unsupported("a table with a column", ty)),
        }
    }

    /// Copies of runs of rows that each take about `bytes`. There is at least one.
    #[cfg(feature = "parquet")]
    pub(crate) fn pieces(&self, bytes: usize) -> impl Iterator<Item = Table<'static>> {
        let width = |cells: &Cells| cells.bytes().len().checked_div(self.len).unwrap_or(0);
        let step = bytes.div_ceil(self.columns.iter().map(width).sum::<usize>().max(1));
        (0..self.len.max(1)).step_by(step).map(move |start| {
            let len = step.min(self.len - start);
            let piece = |cells: &Cells| {
                let bytes = &cells.bytes()[start * width(cells)..][..len * width(cells)];
                let copy = crate::storage::Buffer::copy_of(bytes)
                    .unwrap_or_else(crate::storage::OutOfMemory::abort);
                Cells::from_bytes(cells.scalar(), copy)
            };
            Table {
                row: self.row.clone(),
                len,
                columns: self.columns.iter().map(piece).collect(),
            }
        })
    }
}

pub(super) fn as_record(row: Type) -> Type {
    match row.0 {
        Kind::Record(_) => row,
        _ => Type::record([Field::new(VALUE, row)]),
    }
}

pub(super) fn not_a_table(ty: &Type) -> DataError {
    DataError::unsupported("a table", ty)
        .note("that is a tensor with an axis, or a struct of equally long ones")
}

/// A column cannot be left out of some rows.
pub(super) fn check_required(field: &Field) -> Result<(), DataError> {
    match field.absence {
        Absence::Optional => Err(DataError::unsupported("a column", "an optional field")),
        _ => Ok(()),
    }
}

/// `item` within an array for each of `sizes`.
pub(super) fn nested(sizes: &[usize], item: Type) -> Type {
    sizes
        .iter()
        .rfold(item, |item, &len| Type::array(len, item))
}

/// Adds the columns of `node`, and gives the type of one row.
fn gather<'a>(
    ty: &Type,
    node: Node<'a>,
    len: &mut Option<usize>,
    all: &mut Vec<Cells<'a>>,
) -> Result<Type, DataError> {
    match (&ty.0, node.0) {
        (Kind::Array(..) | Kind::AnyArray, Content::Array(sizes, columns)) if !sizes.is_empty() => {
            let rows = *len.get_or_insert(sizes[0]);
            if rows != sizes[0] {
                return Err(DataError::mismatch(
                    format!("{rows} rows, as in the columns before"),
                    sizes[0],
                ));
            }
            let item = ty
                .parts()
                .pop()
                .map_or_else(|| Type::scalar(columns[0].scalar()), Type::clone);
            all.extend(columns);
            Ok(nested(&sizes[1..], item))
        }
        (Kind::Record(fields), Content::Record(nodes)) => {
            let fields = fields.iter().zip(nodes).map(|(field, node)| {
                within(&field.name, || {
                    check_required(field)?;
                    Ok(Field::new(
                        field.name.clone(),
                        gather(&field.ty, node, len, all)?,
                    ))
                })
            });
            Ok(Type(Kind::Record(fields.collect::<Result<_, _>>()?)))
        }
        _ => Err(not_a_table(ty)),
    }
}

/// Undoes [`gather`]: the node of `ty`, from `len` rows of the type `row`.
pub(super) fn scatter(
    ty: &Type,
    row: &Type,
    len: usize,
    all: &mut dyn Iterator<Item = Cells<'static>>,
) -> Node<'static> {
    match &ty.0 {
        Kind::Record(fields) => {
            let nodes = (fields.iter().zip(row.parts()))
                .map(|(field, row)| scatter(&field.ty, row, len, all));
            Node(Content::Record(nodes.collect()))
        }
        Kind::AnyValue => {
            let ty = Type::tensor(vec![Axis::Any], row.clone());
            let node = scatter(&ty, row, len, all);
            Node::typed(ty, node)
        }
        _ => {
            let (mut sizes, mut item) = (vec![len], row);
            while let Kind::Array(axes, inner) = &item.0
                && (sizes.len() < ty.axes().len() || ty.0 == Kind::AnyArray)
            {
                sizes.extend(axes[0].fixed());
                item = inner;
            }
            Node(Content::Array(
                sizes,
                all.take(columns::of(row, 1).len()).collect(),
            ))
        }
    }
}
