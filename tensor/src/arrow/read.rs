//! Arrow's arrays to columns, a batch at a time.

use super::form::{self, VALUE, VARIANT, bare, is_hollow, list_item, nullable_item};
use super::picks::{Lists, Picks, strings};
use super::sink::Sink;
use super::{infer, table};
use crate::data::named::Rules;
use crate::data::{DataError, MAX_EMPTY_ITEMS, Node, columns, join};
use crate::element::{Absence, Field, Kind, Type, Variant};
use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch, StructArray};
use arrow_schema::DataType;

pub(crate) struct Reader<'t> {
    ty: &'t Type,
    rules: &'t Rules,
    /// What a row is read as.
    row: Type,
    sinks: Vec<Sink>,
    len: usize,
}

impl<'t> Reader<'t> {
    /// The names of the columns that `ty` reads, or `None` if that depends on what there is.
    #[cfg(feature = "parquet")]
    pub(crate) fn columns_read(ty: &Type) -> Option<Vec<&str>> {
        let row = match &ty.0 {
            Kind::Array(axes, item) if axes.len() == 1 => item,
            _ => ty,
        };
        let Kind::Record(fields) = &row.0 else {
            return None;
        };
        Some(fields.iter().flat_map(Field::names).collect())
    }

    /// A reader of `rows` rows in all. What `ty` leaves open is taken from `sample`, which is not empty.
    pub(crate) fn new(
        ty: &'t Type,
        rules: &'t Rules,
        sample: &[RecordBatch],
        rows: usize,
    ) -> Result<Self, DataError> {
        let row = infer::row_type(ty, sample)?;
        let is_read = |field: &Field| {
            field
                .names()
                .any(|name| sample[0].column_by_name(name).is_some())
        };
        // A length that no column stands behind must not fill memory with defaults.
        if rows > MAX_EMPTY_ITEMS
            && matches!(&row.0, Kind::Record(fields) if !fields.iter().any(is_read) && fields.iter().all(may_be_absent))
        {
            let expected = format!("at most {MAX_EMPTY_ITEMS} rows that hold only defaults");
            return Err(DataError::unsupported(expected, rows));
        }
        let sinks = columns::of(&row, rows)
            .into_iter()
            .map(|(scalar, len)| Sink::new(scalar, len));
        Ok(Self {
            ty,
            rules,
            sinks: sinks.collect(),
            row,
            len: 0,
        })
    }

    pub(crate) fn append(&mut self, batch: &RecordBatch) -> Result<(), DataError> {
        let picks = Picks::rows(self.len, batch.num_rows());
        let mut walk = Walk {
            sinks: &mut self.sinks,
            rules: self.rules,
            next: 0,
            faults: Vec::new(),
        };
        match (&self.row.0, batch.columns()) {
            (Kind::Record(_), _) => {
                walk.part(&self.row, "", &StructArray::from(batch.clone()), &picks)
            }
            (_, [only]) => walk.part(&self.row, batch.schema_ref().field(0).name(), only, &picks),
            _ => walk.field(
                &Field::new(VALUE, self.row.clone()),
                "",
                &batch.clone().into(),
                &picks,
            ),
        }
        self.len += batch.num_rows();
        DataError::gather(walk.faults)
    }

    pub(crate) fn finish(self) -> Result<Node<'static>, DataError> {
        let columns: Vec<_> = self
            .sinks
            .into_iter()
            .map(Sink::finish)
            .collect::<Result<_, _>>()?;
        Ok(table::scatter(
            self.ty,
            &self.row,
            self.len,
            &mut columns.into_iter(),
        ))
    }
}

fn may_be_absent(field: &Field) -> bool {
    matches!(field.absence, Absence::DefaultCell { .. }) || is_hollow(&field.ty)
}

/// One pass over the type of a row. A fault ends the part that it is in, and the other parts go on.
struct Walk<'a> {
    sinks: &'a mut [Sink],
    rules: &'a Rules,
    next: usize,
    faults: Vec<DataError>,
}

impl Walk<'_> {
    fn sink(&mut self) -> &mut Sink {
        self.next += 1;
        &mut self.sinks[self.next - 1]
    }

    /// Has `read` append to each column of `ty`, and notes its fault.
    fn attempt(
        &mut self,
        ty: &Type,
        path: &str,
        read: impl FnOnce(&mut Self) -> Result<(), DataError>,
    ) {
        let end = self.next + columns::of(ty, 1).len();
        if let Err(fault) = read(self) {
            self.faults.push(fault.within(path));
        }
        self.next = end;
    }

    fn part(&mut self, ty: &Type, path: &str, array: &dyn Array, picks: &Picks) {
        if !is_hollow(ty) {
            self.attempt(ty, path, |walk| walk.present(bare(ty), path, array, picks));
        } else {
            self.next += columns::of(ty, 1).len();
        }
    }

    fn present(
        &mut self,
        ty: &Type,
        path: &str,
        array: &dyn Array,
        picks: &Picks,
    ) -> Result<(), DataError> {
        let nulls = array.logical_nulls().filter(|nulls| nulls.null_count() > 0);
        if let Some(item) = nullable_item(ty) {
            let some = nulls.map(|nulls| picks.and_then(|at, _| nulls.is_valid(at).then_some(at)));
            let some = some.as_ref().unwrap_or(picks);
            self.sink()
                .extend(some.iter().map(|at| u8::from(at.is_some())))?;
            return self.valid(bare(item), path, array, some);
        }
        if let Some(cell) = nulls.and_then(|nulls| {
            picks
                .iter()
                .position(|at| at.is_some_and(|at| nulls.is_null(at)))
        }) {
            return Err(picks
                .fault(cell, ty, "null")
                .note("a field of type `Option` takes nulls"));
        }
        self.valid(ty, path, array, picks)
    }

    /// None of the values that are picked is null.
    fn valid(
        &mut self,
        ty: &Type,
        path: &str,
        array: &dyn Array,
        picks: &Picks,
    ) -> Result<(), DataError> {
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            let values = dictionary.values();
            let keys = if values.is_empty() {
                Vec::new()
            } else {
                dictionary.normalized_keys()
            };
            return self.valid(
                ty,
                path,
                values,
                &picks.and_then(|at, _| keys.get(at).copied()),
            );
        }
        let wrong_type = || DataError::mismatch(ty, form::text(array.data_type()));
        match &ty.0 {
            _ if array.data_type() == &DataType::Null => self.constants(ty, Vec::new(), picks),
            Kind::Scalar(wanted) => match form::scalar_of(array.data_type()) {
                Some(stored) if self.rules.converts(stored, *wanted) => {
                    Ok(self.sink().pick_scalars(stored, array, picks)?)
                }
                _ => Err(wrong_type()),
            },
            Kind::Record(fields) => {
                let record = array.as_struct_opt().ok_or_else(wrong_type)?;
                fields
                    .iter()
                    .for_each(|field| self.field(field, path, record, picks));
                Ok(())
            }
            Kind::Sum(variants) => self.sum(variants, path, array, picks),
            _ => {
                let (lists, (len, item)) =
                    Lists::of(array).zip(list_item(ty)).ok_or_else(wrong_type)?;
                self.part(&item, path, lists.items, &picks.items(&lists, len)?);
                Ok(())
            }
        }
    }

    fn field(&mut self, field: &Field, outer: &str, record: &StructArray, picks: &Picks) {
        let (ty, path) = (&field.ty, &join(outer, &field.name));
        self.attempt(ty, path, |walk| {
            match (find(record, field.names())?, field.absence) {
                (Some(array), _) => {
                    walk.part(ty, path, array, picks);
                    Ok(())
                }
                (None, Absence::DefaultCell { columns }) => walk.constants(ty, columns(), picks),
                (None, _) if is_hollow(ty) => Ok(()),
                (None, _) => Err(DataError::mismatch(ty, "no such column")),
            }
        });
    }

    fn sum(
        &mut self,
        variants: &[Variant],
        path: &str,
        array: &dyn Array,
        picks: &Picks,
    ) -> Result<(), DataError> {
        let record = array.as_struct_opt();
        let names = record
            .and_then(|record| record.column_by_name(VARIANT))
            .map_or(array, |names| names);
        let tags = tags(variants, names, picks)?;
        self.sink().extend(tags.iter().copied())?;
        for (variant, tag) in variants.iter().zip(0..=u8::MAX) {
            let (ty, path) = (&variant.payload, &join(path, &variant.name));
            self.attempt(ty, path, |walk| {
                if is_hollow(ty) {
                    return Ok(());
                }
                let own = picks.and_then(|at, cell| (tags[cell] == tag).then_some(at));
                let payload = record
                    .map(|record| find(record, variant.names()))
                    .transpose()?
                    .flatten();
                match (payload, own.iter().position(|at| at.is_some())) {
                    (Some(payload), _) => walk.present(bare(ty), path, payload, &own),
                    (None, None) => walk.constants(ty, Vec::new(), &own),
                    (None, Some(cell)) => Err(own.fault(cell, ty, "the variant's name alone")),
                }
            });
        }
        Ok(())
    }

    /// Fills the columns of `ty` with the bytes of one value, or with zeros if there are none.
    fn constants(
        &mut self,
        ty: &Type,
        patterns: Vec<Vec<u8>>,
        picks: &Picks,
    ) -> Result<(), DataError> {
        let mut patterns = patterns.into_iter();
        for (scalar, width) in columns::of(ty, 1) {
            let zeros = vec![0; width * scalar.size()];
            let pattern = patterns.next().unwrap_or_else(|| zeros.clone());
            let cells = picks
                .iter()
                .flat_map(|at| if at.is_some() { &pattern } else { &zeros });
            self.sink().extend(cells.copied())?;
        }
        Ok(())
    }
}

/// The field of `record` that has one of `names`.
pub(super) fn find<'a, 'n>(
    record: &'a StructArray,
    names: impl Iterator<Item = &'n str>,
) -> Result<Option<&'a dyn Array>, DataError> {
    let names: Vec<_> = names.collect();
    let fields = record.fields().iter().zip(record.columns());
    let mut found = fields.filter(|(field, _)| names.contains(&field.name().as_str()));
    match (found.next(), found.next()) {
        (Some((a, _)), Some((b, _))) => Err(DataError::mismatch(
            "one column",
            format!("both `{}` and `{}`", a.name(), b.name()),
        )),
        (only, _) => Ok(only.map(|(_, array)| &**array)),
    }
}

/// The tag of the variant that each of the picked `names` is of, and 0 for filler.
fn tags(variants: &[Variant], names: &dyn Array, picks: &Picks) -> Result<Vec<u8>, DataError> {
    let expected = || {
        let names: Vec<_> = variants
            .iter()
            .map(|variant| format!("`{}`", variant.name))
            .collect();
        format!("one of the variants {}", names.join(", "))
    };
    let nulls = names.logical_nulls();
    if let Some(cell) = nulls.and_then(|nulls| {
        picks
            .iter()
            .position(|at| at.is_some_and(|at| nulls.is_null(at)))
    }) {
        return Err(picks.fault(cell, expected(), "null"));
    }
    if let Some(dictionary) = names
        .as_any_dictionary_opt()
        .filter(|all| !all.values().is_empty())
    {
        let keys = dictionary.normalized_keys();
        return tags(
            variants,
            dictionary.values(),
            &picks.and_then(|at, _| Some(keys[at])),
        );
    }
    let name = strings(names)
        .ok_or_else(|| DataError::mismatch(expected(), form::text(names.data_type())))?;
    let known = variants.iter().zip(0..=u8::MAX);
    let mut known: Vec<_> = known
        .flat_map(|(variant, tag)| variant.names().map(move |name| (name, tag)))
        .collect();
    known.sort_unstable();
    // The values of a dictionary are picked many times each.
    let mut seen = vec![None; names.len()];
    let mut tags = Vec::with_capacity(picks.len());
    for (cell, at) in picks.iter().enumerate() {
        tags.push(match at.map(|at| (at, seen[at])) {
            None => 0,
            Some((_, Some(tag))) => tag,
            Some((at, None)) => match known.binary_search_by_key(&name(at), |known| known.0) {
                Ok(found) => *seen[at].insert(known[found].1),
                Err(_) => return Err(picks.fault(cell, expected(), format!("`{:.80}`", name(at)))),
            },
        });
    }
    Ok(tags)
}
