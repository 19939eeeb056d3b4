//! The parts of a row's type that only the data can tell: run-time lengths, and all of a `Value`.

use super::form::{self, LENGTH_KEY, OPTION_KEY, VALUE, VARIANT, variant_key};
use super::picks::{Lists, strings};
use super::read::find;
use super::table::{check_required, nested, not_a_table};
use crate::data::{DataError, Value, within};
use crate::element::{Field, Kind, Type, Variant};
use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch, StructArray};
use std::collections::BTreeSet;

/// What one row of `batches` is read as, on the way to a value of `ty`.
pub(super) fn row_type(ty: &Type, batches: &[RecordBatch]) -> Result<Type, DataError> {
    let records: Vec<_> = batches.iter().cloned().map(StructArray::from).collect();
    if ty.is_any_value() {
        let records: Vec<&dyn Array> = records.iter().map(|record| record as _).collect();
        return Ok(Type(Kind::Record(
            fields_of(&records, 0).flatten().collect(),
        )));
    }
    let array = match (&ty.0, batches[0].columns()) {
        (Kind::Record(_), _) => Some(&records[0] as _),
        (_, [only]) => Some(&**only),
        _ => find(&records[0], [VALUE].into_iter())?,
    };
    row_of(ty, array)
}

/// `array` holds the first rows, if there is such a column. What does not fit is found when it is read.
fn row_of(ty: &Type, mut array: Option<&dyn Array>) -> Result<Type, DataError> {
    match &ty.0 {
        Kind::Record(fields) => {
            let record = array.and_then(|array| array.as_struct_opt());
            let fields = fields.iter().map(|field| {
                within(&field.name, || {
                    check_required(field)?;
                    let array = record
                        .map(|record| find(record, field.names()))
                        .transpose()?;
                    Ok(Field {
                        ty: row_of(&field.ty, array.flatten())?,
                        ..field.clone()
                    })
                })
            });
            Ok(Type(Kind::Record(fields.collect::<Result<_, _>>()?)))
        }
        Kind::Array(axes, item) if !axes.is_empty() => {
            let sizes = axes[1..].iter().map(|axis| {
                let lists = array.and_then(Lists::of);
                let found = array.and_then(|array| list_len(&[array]));
                array = lists.map(|lists| lists.items);
                axis.fixed().or(found).unwrap_or(0)
            });
            Ok(nested(&sizes.collect::<Vec<_>>(), (**item).clone()))
        }
        Kind::AnyArray => {
            let (mut sizes, mut array) = (
                Vec::new(),
                array.ok_or_else(|| DataError::mismatch(ty, "no such column"))?,
            );
            while let Some(lists) = Lists::of(array) {
                sizes.push(list_len(&[array]).unwrap_or(0));
                array = lists.items;
            }
            let scalar = form::scalar_of(array.data_type());
            let scalar = scalar
                .ok_or_else(|| DataError::mismatch("scalars", form::text(array.data_type())))?;
            Ok(nested(&sizes, Type::scalar(scalar)))
        }
        _ => Err(not_a_table(ty)),
    }
}

/// The lengths of the lists in `arrays` that are not null.
fn list_lens<'a>(arrays: &'a [&dyn Array]) -> impl Iterator<Item = usize> + 'a {
    let lists = arrays
        .iter()
        .filter_map(|&array| Some((array, Lists::of(array)?)));
    lists.flat_map(|(array, lists)| {
        (0..array.len())
            .filter(|&at| array.is_valid(at))
            .map(move |at| (lists.range)(at).len())
    })
}

/// The greatest of those, so that a type with it is hollow only if all the lists are.
fn list_len(arrays: &[&dyn Array]) -> Option<usize> {
    match arrays[0].data_type() {
        arrow_schema::DataType::FixedSizeList(_, len) => Some(*len as usize),
        _ => list_lens(arrays).max().or_else(|| {
            let stated = Lists::of(arrays[0])?.field.metadata().get(LENGTH_KEY)?;
            // No data stands behind this length, so it is kept small.
            stated.parse::<u16>().ok().map(usize::from)
        }),
    }
}

fn null_count(arrays: &[&dyn Array]) -> usize {
    arrays.iter().map(|array| array.logical_null_count()).sum()
}

/// Field `index` of each of `records`.
fn children<'a>(records: &[&'a dyn Array], index: usize) -> Vec<&'a dyn Array> {
    records
        .iter()
        .map(|record| &**record.as_struct().column(index))
        .collect()
}

/// Each field of a struct that comes in several arrays, if a `Value` can hold it.
fn fields_of<'a>(
    records: &'a [&dyn Array],
    depth: usize,
) -> impl Iterator<Item = Option<Field>> + 'a {
    records[0]
        .as_struct()
        .fields()
        .iter()
        .enumerate()
        .map(move |(index, field)| {
            let arrays = children(records, index);
            let ty = type_of(
                field,
                &arrays,
                null_count(&arrays) > null_count(records),
                depth + 1,
            )?;
            Some(Field::new(field.name().clone(), ty))
        })
}

fn type_of(
    field: &arrow_schema::Field,
    arrays: &[&dyn Array],
    has_nulls: bool,
    depth: usize,
) -> Option<Type> {
    let stored = (0..256).map_while(|tag| field.metadata().get(&variant_key(tag)));
    let stored: Vec<_> = stored.map(|name| name.as_str()).collect();
    let ty = if depth >= Value::MAX_DEPTH {
        return None;
    } else if !stored.is_empty() {
        sum_of(&stored, arrays, depth)?
    } else if let Some(dictionary) = arrays[0].as_any_dictionary_opt() {
        match form::scalar_of(dictionary.values().data_type()) {
            Some(scalar) => Type::scalar(scalar),
            None => sum_of(&categories(arrays)?, arrays, depth)?,
        }
    } else if arrays[0].as_struct_opt().is_some() {
        Type(Kind::Record(
            fields_of(arrays, depth).collect::<Option<_>>()?,
        ))
    } else if let Some(lists) = Lists::of(arrays[0]) {
        let len = list_len(arrays).filter(|&len| list_lens(arrays).all(|other| other == len))?;
        let items: Vec<_> = arrays
            .iter()
            .filter_map(|&array| Some(Lists::of(array)?.items))
            .collect();
        Type::array(
            len,
            type_of(lists.field, &items, null_count(&items) > 0, depth + 1)?,
        )
    } else {
        Type::scalar(form::scalar_of(arrays[0].data_type())?)
    };
    Some(if has_nulls || field.metadata().contains_key(OPTION_KEY) {
        Type::option(ty)
    } else {
        ty
    })
}

/// The strings in some dictionaries, in order, if an enum can have so many variants.
fn categories<'a>(dictionaries: &[&'a dyn Array]) -> Option<Vec<&'a str>> {
    let mut all = BTreeSet::new();
    for dictionary in dictionaries {
        let values = dictionary.as_any_dictionary().values();
        all.extend(
            (0..values.len())
                .filter(|&at| values.is_valid(at))
                .map(strings(values)?),
        );
    }
    (1..=256)
        .contains(&all.len())
        .then(|| all.into_iter().collect())
}

fn sum_of(names: &[&str], arrays: &[&dyn Array], depth: usize) -> Option<Type> {
    let variant = |&name: &&str| {
        let payload = arrays[0]
            .as_struct_opt()
            .and_then(|record| record.fields().find(name));
        Some(match payload.filter(|_| name != VARIANT) {
            Some((index, field)) => Variant::new(
                name.to_owned(),
                type_of(field, &children(arrays, index), false, depth + 1)?,
            ),
            None => Variant::spread(name.to_owned(), Type::record([])),
        })
    };
    Some(Type(Kind::Sum(
        names.iter().map(variant).collect::<Option<_>>()?,
    )))
}

/// A column of `rows` rows, as `list` gives it.
#[cfg(feature = "parquet")]
pub(crate) fn entry(field: &arrow_schema::Field, rows: usize) -> crate::data::Entry {
    let (mut sizes, mut data_type) = (vec![rows], field.data_type());
    while let arrow_schema::DataType::FixedSizeList(item, len) = data_type {
        sizes.push(*len as usize);
        data_type = item.data_type();
    }
    let scalar = form::scalar_of(data_type).ok_or_else(|| form::text(data_type));
    crate::data::Entry::new(field.name().clone(), scalar, sizes)
}
