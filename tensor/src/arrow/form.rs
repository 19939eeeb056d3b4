//! What reading and writing agree on: which Arrow type stands for which of ours.

use crate::data::columns;
use crate::element::{Kind, Type};
use crate::scalar::ScalarType;
use arrow_schema::DataType;

/// The only column of a table whose rows are not records.
pub(super) const VALUE: &str = "value";
/// The field with the variant's name, beside the payloads.
pub(super) const VARIANT: &str = "variant";
/// A key in the metadata of an `Option`, for `Value` to know it by when it has no null.
pub(super) const OPTION_KEY: &str = "tensor.option";
/// A key in the metadata of a list's item, for `Value` to know the length of lists that are all null.
pub(super) const LENGTH_KEY: &str = "tensor.length";

/// The key in an enum's metadata that has the name of variant `tag`, for `Value` to know their order.
pub(super) fn variant_key(tag: usize) -> String {
    format!("tensor.variant.{tag}")
}

/// Whether `ty` holds nothing. Such a part is left out, since Parquet has no empty struct.
pub(super) fn is_hollow(ty: &Type) -> bool {
    columns::of(ty, 1).iter().all(|&(_, len)| len == 0)
}

/// The `T` of an `Option<T>`, if null can stand for `None`. Otherwise it is written as any other enum.
pub(super) fn nullable_item(ty: &Type) -> Option<&Type> {
    (ty.option_item()).filter(|item| !is_hollow(item) && nullable_item(item).is_none())
}

/// The length of an array's first axis, and the type of its rows.
pub(super) fn list_item(ty: &Type) -> Option<(usize, Type)> {
    let Kind::Array(axes, item) = &ty.0 else {
        return None;
    };
    let (first, rest) = axes.split_first()?;
    Some((first.fixed()?, Type::tensor(rest.into(), (**item).clone())))
}

/// `ty` without the arrays of no axes around it.
pub(super) fn bare(ty: &Type) -> &Type {
    match &ty.0 {
        Kind::Array(axes, item) if axes.is_empty() => bare(item),
        _ => ty,
    }
}

/// The scalar that holds each value of `data_type`, bit for bit but for `bool`.
pub(super) fn scalar_of(data_type: &DataType) -> Option<ScalarType> {
    use DataType::*;
    Some(match data_type {
        Boolean => ScalarType::Bool,
        Int8 => ScalarType::I8,
        Int16 => ScalarType::I16,
        Int32 | Date32 | Time32(_) => ScalarType::I32,
        Int64 | Date64 | Time64(_) | Timestamp(..) | Duration(_) => ScalarType::I64,
        UInt8 => ScalarType::U8,
        UInt16 => ScalarType::U16,
        UInt32 => ScalarType::U32,
        UInt64 => ScalarType::U64,
        Float16 => ScalarType::F16,
        Float32 => ScalarType::F32,
        Float64 => ScalarType::F64,
        _ => return None,
    })
}

/// `data_type` in the words of our messages.
pub(super) fn text(data_type: &DataType) -> String {
    use DataType::*;
    match (data_type, scalar_of(data_type)) {
        (_, Some(scalar)) if data_type.is_temporal() => format!("{scalar} as {data_type}"),
        (_, Some(scalar)) => scalar.to_string(),
        (Utf8 | LargeUtf8 | Utf8View, _) => "string".into(),
        (Dictionary(_, values), _) => text(values),
        (FixedSizeList(item, len), _) => format!("[{len}]{}", text(item.data_type())),
        (List(item) | LargeList(item), _) => format!("[_]{}", text(item.data_type())),
        (Struct(fields), _) => {
            let fields = (fields.iter())
                .map(|field| format!("{}: {}", field.name(), text(field.data_type())));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        _ => data_type.to_string(),
    }
}
