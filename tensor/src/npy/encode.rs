//! An array on its way to a file.

use super::header::{self, Header};
use super::literal::{Lengths, Quoted};
use super::{dtype, items};
use crate::data::named::{self, variant_names};
use crate::data::sections::{Slab, WriteCells};
use crate::data::{Cells, Content, DataError, Node, join, not_of_its_type, within};
use crate::element::{Kind, Type};
use crate::scalar::ScalarType;
use std::io::Write;

pub(super) struct Encoded<'a> {
    prefix: Vec<u8>,
    header: Header,
    columns: Vec<Cells<'a>>,
}

impl<'a> Encoded<'a> {
    /// Fails unless `ty` is that of one array.
    pub(super) fn of(ty: &Type, node: Node<'a>) -> Result<Self, DataError> {
        match (&ty.0, node.0) {
            (Kind::AnyArray, Content::Array(sizes, columns)) => {
                Self::new(&Type::scalar(columns[0].scalar()), &sizes, columns)
            }
            (Kind::Array(_, element), Content::Array(sizes, columns)) => {
                Self::new(element, &sizes, columns)
            }
            _ => Err(not_one_array(ty)),
        }
    }

    pub(super) fn new(
        element: &Type,
        sizes: &[usize],
        columns: Vec<Cells<'a>>,
    ) -> Result<Self, DataError> {
        let mut fields = Vec::new();
        push_fields(element, "", &[], &mut fields)?;
        let leaves = named::flatten_array(element, columns);
        let comment = variant_names::write(&leaves);
        let prefix = match &fields[..] {
            [] => {
                let found = Type::tensor(Vec::new(), element.clone());
                return Err(DataError::unsupported("elements that hold data", found));
            }
            [only] if only.name.is_empty() => {
                header::to_bytes(&only.descr, &[sizes, &only.inner].concat(), comment)
            }
            fields => header::to_bytes(&list(fields), sizes, comment),
        };
        // Reading it back gives the layout, and refuses what is past a limit of the reader.
        let header = Header::read(&mut &prefix[..], None)?;
        Ok(Self {
            prefix,
            header,
            columns: leaves.into_iter().map(|leaf| leaf.cells).collect(),
        })
    }

    /// The header of a `whole` tensor, and the writer of the items of its part `node`.
    pub(super) fn part_of(
        ty: &Type,
        mut node: Node<'a>,
        whole: Slab,
    ) -> Result<(Vec<u8>, WriteCells<'a>), DataError> {
        let Content::Array(sizes, _) = &mut node.0 else {
            not_of_its_type()
        };
        let len = std::mem::replace(&mut sizes[whole.axis], whole.len);
        let Self {
            prefix,
            mut header,
            columns,
        } = Self::of(ty, node)?;
        header.resize(Slab { len, ..whole });
        Ok((
            prefix,
            Box::new(move |writer| items::write(&header, &columns, writer)),
        ))
    }

    /// The bytes that [`write`](Self::write) gives.
    pub(super) fn len(&self) -> usize {
        self.prefix.len() + self.header.len()
    }

    pub(super) fn write(&self, writer: &mut dyn Write) -> Result<(), DataError> {
        writer.write_all(&self.prefix)?;
        items::write(&self.header, &self.columns, writer)
    }
}

pub(super) fn not_one_array(ty: &Type) -> DataError {
    DataError::unsupported("one array", ty).note("`npz` holds several")
}

struct Field {
    name: String,
    descr: String,
    inner: Vec<usize>,
}

fn list(fields: &[Field]) -> String {
    let text = |Field { name, descr, inner }: &Field| match inner[..] {
        [] => format!("({}, {descr})", Quoted(name)),
        _ => format!("({}, {descr}, {})", Quoted(name), Lengths(inner)),
    };
    format!("[{}]", Vec::from_iter(fields.iter().map(text)).join(", "))
}

/// Adds what stands for a part called `name` in the record around it. An enum is its tag and a
/// field for each payload, so that the dotted names are those of the other formats.
fn push_fields(
    ty: &Type,
    name: &str,
    inner: &[usize],
    fields: &mut Vec<Field>,
) -> Result<(), DataError> {
    let field = |descr| Field {
        name: name.into(),
        descr,
        inner: inner.into(),
    };
    if let Some(descr) = dtype::describe_complex(ty) {
        fields.push(field(descr));
        return Ok(());
    }
    match &ty.0 {
        Kind::Scalar(scalar) => fields.push(field(within(name, || dtype::describe(*scalar))?)),
        Kind::Array(axes, item) => {
            let lengths = axes.iter().filter_map(|axis| axis.fixed());
            let inner = Vec::from_iter(inner.iter().copied().chain(lengths));
            push_fields(item, name, &inner, fields)?;
        }
        Kind::Record(parts) => {
            let mut own = Vec::new();
            for part in parts {
                within(name, || push_fields(&part.ty, &part.name, &[], &mut own))?;
            }
            if !own.is_empty() {
                fields.push(field(list(&own)));
            }
        }
        Kind::Sum(variants) => {
            fields.push(field(dtype::describe(ScalarType::U8)?));
            for variant in variants {
                push_fields(&variant.payload, &join(name, &variant.name), inner, fields)?;
            }
        }
        Kind::List(..) | Kind::AnyArray | Kind::AnyValue => not_of_its_type(),
    }
    Ok(())
}
