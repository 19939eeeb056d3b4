//! Columns to Arrow's arrays.

use super::form::{
    LENGTH_KEY, OPTION_KEY, VARIANT, bare, is_hollow, list_item, nullable_item, variant_key,
};
use super::{Table, memory};
use crate::data::{Cells, DataError, columns, not_of_its_type, within};
use crate::element::{Kind, Type, Variant};
use crate::scalar::ScalarType;
use arrow_array::{Array, ArrayRef, DictionaryArray, FixedSizeListArray, Int32Array};
use arrow_array::{LargeListArray, LargeStringArray, RecordBatch, StringArray, StructArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use std::sync::Arc;

impl Table<'_> {
    pub(crate) fn into_batch(self) -> Result<RecordBatch, DataError> {
        let place = Place {
            len: self.len,
            nulls: None,
            depth: 0,
            under_nulls: false,
        };
        Ok(Writer(self.columns.into_iter())
            .record(&self.row, place)?
            .into())
    }
}

/// Where an array lies in the batch.
#[derive(Clone)]
struct Place {
    len: usize,
    /// Present if the array may have nulls of its own.
    nulls: Option<NullBuffer>,
    /// 1 for a column of the batch.
    depth: usize,
    /// Whether it, or an array around it, may have nulls.
    under_nulls: bool,
}

impl Place {
    fn inner(&self, len: usize) -> Self {
        Self {
            len,
            nulls: None,
            depth: self.depth + 1,
            ..*self
        }
    }

    fn null_unless(self, is_present: impl Fn(usize) -> bool) -> Self {
        let own = NullBuffer::new(BooleanBuffer::collect_bool(self.len, is_present));
        let nulls = Some(NullBuffer::union(self.nulls.as_ref(), Some(&own)).unwrap_or(own));
        Self {
            nulls,
            under_nulls: true,
            ..self
        }
    }
}

/// The columns that have yet to be written.
struct Writer<'a>(std::vec::IntoIter<Cells<'a>>);

type Named = (Arc<Field>, ArrayRef);

impl<'a> Writer<'a> {
    fn next(&mut self) -> Cells<'a> {
        self.0.next().unwrap_or_else(|| not_of_its_type())
    }

    /// A part that holds nothing gives `None`.
    fn field(
        &mut self,
        name: &str,
        ty: &Type,
        mut place: Place,
    ) -> Result<Option<Named>, DataError> {
        if is_hollow(ty) {
            columns::of(ty, 1).iter().for_each(|_| drop(self.next()));
            return Ok(None);
        }
        let (mut ty, mut metadata) = (bare(ty), Vec::new());
        if let Some(item) = nullable_item(ty) {
            let tags = self.next();
            let tags = tags.bytes();
            (ty, place) = (bare(item), place.null_unless(|at| tags[at] != 0));
            metadata.push((OPTION_KEY.to_owned(), String::new()));
        }
        let is_nullable = place.nulls.is_some();
        let array = match &ty.0 {
            Kind::Scalar(_) => scalars(self.next(), place)?,
            Kind::Record(_) => Arc::new(self.record(ty, place)?),
            Kind::Sum(variants) => {
                let names = variants.iter().map(|variant| variant.name.to_string());
                metadata.extend((0..).map(variant_key).zip(names));
                self.sum(variants, place)?
            }
            _ => self.list(ty, place)?,
        };
        let field = Field::new(name, array.data_type().clone(), is_nullable);
        Ok(Some((
            Arc::new(field.with_metadata(std::collections::HashMap::from_iter(metadata))),
            array,
        )))
    }

    fn record(&mut self, ty: &Type, place: Place) -> Result<StructArray, DataError> {
        let mut fields = Vec::new();
        for (name, ty) in ty.names().into_iter().zip(ty.parts()) {
            fields.extend(within(name, || {
                self.field(name, ty, place.inner(place.len))
            })?);
        }
        Ok(structure(fields, place))
    }

    fn sum(&mut self, variants: &[Variant], place: Place) -> Result<ArrayRef, DataError> {
        let tags = self.next();
        let (tags, last) = (tags.bytes(), variants.len() - 1);
        let tag = |at: usize| last.min(tags[at].into());
        let mut fields = Vec::new();
        for (own, Variant { name, payload, .. }) in variants.iter().enumerate() {
            if name == VARIANT && !is_hollow(payload) {
                let error = DataError::unsupported(
                    "another name for a variant with a payload",
                    "`variant`",
                );
                return Err(
                    error.note("that field holds the variant's name: use `#[tensor(rename)]`")
                );
            }
            let place = place.inner(place.len).null_unless(|at| tag(at) == own);
            fields.extend(within(name, || self.field(name, payload, place))?);
        }
        // pyarrow cannot read a dictionary inside another array from several row groups.
        if fields.is_empty() && place.depth == 1 {
            let keys = Int32Array::new(
                (0..place.len).map(|at| tag(at) as i32).collect(),
                place.nulls,
            );
            let names = StringArray::from_iter_values(variants.iter().map(|variant| &variant.name));
            return Ok(Arc::new(DictionaryArray::new(keys, Arc::new(names))));
        }
        let names =
            LargeStringArray::from_iter_values((0..place.len).map(|at| &variants[tag(at)].name));
        if fields.is_empty() {
            let (offsets, text, _) = names.into_parts();
            return Ok(Arc::new(LargeStringArray::new(offsets, text, place.nulls)));
        }
        let field = Field::new(VARIANT, names.data_type().clone(), false);
        fields.insert(0, (Arc::new(field), Arc::new(names)));
        Ok(Arc::new(structure(fields, place)))
    }

    fn list(&mut self, ty: &Type, place: Place) -> Result<ArrayRef, DataError> {
        let (len, item) = list_item(ty).unwrap_or_else(|| not_of_its_type());
        let items = self.field("item", &item, place.inner(place.len * len))?;
        let (field, items) = items.expect("the list is not hollow");
        Ok(match i32::try_from(len) {
            // pyarrow cannot read a list of fixed size that is null from Parquet.
            Ok(len) if !place.under_nulls => {
                Arc::new(FixedSizeListArray::new(field, len, items, None))
            }
            _ => {
                let offsets = OffsetBuffer::from_repeated_length(len, place.len);
                let mut field = Arc::unwrap_or_clone(field);
                field
                    .metadata_mut()
                    .insert(LENGTH_KEY.to_owned(), len.to_string());
                Arc::new(LargeListArray::new(
                    field.into(),
                    offsets,
                    items,
                    place.nulls,
                ))
            }
        })
    }
}

fn structure(fields: Vec<Named>, place: Place) -> StructArray {
    let (fields, arrays): (Vec<_>, _) = fields.into_iter().unzip();
    StructArray::new(fields.into(), arrays, place.nulls)
}

fn scalars(cells: Cells<'_>, place: Place) -> Result<ArrayRef, DataError> {
    use arrow_array::*;
    macro_rules! numbers {
        ($Array:ident) => {
            Arc::new($Array::new(
                memory::lend(cells.into_shared()?).into(),
                place.nulls,
            ))
        };
    }
    Ok(match cells.scalar() {
        ScalarType::Bool => {
            let bytes = cells.bytes();
            Arc::new(BooleanArray::new(
                BooleanBuffer::collect_bool(bytes.len(), |at| bytes[at] != 0),
                place.nulls,
            ))
        }
        ScalarType::I8 => numbers!(Int8Array),
        ScalarType::I16 => numbers!(Int16Array),
        ScalarType::I32 => numbers!(Int32Array),
        ScalarType::I64 => numbers!(Int64Array),
        ScalarType::U8 => numbers!(UInt8Array),
        ScalarType::U16 => numbers!(UInt16Array),
        ScalarType::U32 => numbers!(UInt32Array),
        ScalarType::U64 => numbers!(UInt64Array),
        ScalarType::F16 => numbers!(Float16Array),
        ScalarType::F32 => numbers!(Float32Array),
        ScalarType::F64 => numbers!(Float64Array),
        ScalarType::Bf16 => {
            let error = DataError::unsupported("a type that Arrow has", "bf16");
            return Err(error.note("`astype::<f32>()` converts it exactly"));
        }
    })
}
