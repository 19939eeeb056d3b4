//! Compares a whole type with a list of entries, and gathers every fault.

use super::index::Index;
use super::naming::{Slot, has_no_arrays, slots};
use super::unflatten::{Read, Rules};
use crate::data::error::SHOWN_FAULTS;
use crate::data::{DataError, Entry, Lengths, join, not_of_its_type};
use crate::element::{Axis, Field, Kind, Type, Variant};
use crate::scalar::ScalarType;
use std::fmt::Display;
use std::mem;

/// A node whose cells have yet to be read.
pub(super) enum Plan {
    Array(Vec<usize>, Vec<Column>),
    Record(Vec<Plan>),
    Variant(usize, Box<Plan>),
    List(Vec<Plan>),
    Typed(Type, Box<Plan>),
}

/// An entry, and the type to read it as.
pub(super) struct Column {
    pub(super) position: usize,
    pub(super) scalar: ScalarType,
    /// If it holds tags, the number of variants.
    pub(super) variants: Option<usize>,
}

/// The arrays with `dyn` names in a value or in one item of a list, and the items of its lists.
#[derive(Default)]
struct Scope {
    arrays: Vec<(Vec<Axis>, usize, ScalarType)>,
    items: Vec<Scope>,
}

/// A method gives `None` only after it has recorded a fault.
struct Checker<'c, 'r, 'a> {
    entries: &'c [Entry],
    index: Index<'c>,
    rules: Rules,
    read: &'c mut Read<'r, 'a>,
    used: Vec<bool>,
    scope: Scope,
    faults: Vec<DataError>,
}

pub(super) fn check(
    ty: &Type,
    entries: &[Entry],
    rules: Rules,
    read: &mut Read,
) -> Result<Plan, DataError> {
    let mut checker = Checker {
        entries,
        index: Index::new(entries)?,
        rules,
        read,
        used: vec![false; entries.len()],
        scope: Scope::default(),
        faults: Vec::new(),
    };
    let plan = checker.plan(ty, "");
    let scope = mem::take(&mut checker.scope);
    checker.lengths(scope, Lengths::default());
    // After a fault, such as a missing tag, an unused array need not be an extra one.
    if rules.refuse_extras && checker.faults.is_empty() {
        let extras = entries.iter().zip(checker.used).filter(|(_, used)| !used);
        checker.faults.extend(extras.map(|(entry, _)| {
            DataError::mismatch("no array of this name", entry.type_text()).within(entry.name())
        }));
    }
    DataError::gather(checker.faults)?;
    Ok(plan.expect("there is no fault"))
}

/// Unlike `collect`, it goes on past a `None`, so that later faults are found too.
fn all<T>(parts: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    parts.collect::<Vec<_>>().into_iter().collect()
}

fn is_float(scalar: ScalarType) -> bool {
    use ScalarType::{Bf16, F16, F32, F64};
    matches!(scalar, Bf16 | F16 | F32 | F64)
}

impl Checker<'_, '_, '_> {
    fn fault<T>(&mut self, fault: DataError) -> Option<T> {
        self.faults.push(fault);
        None
    }

    fn plan(&mut self, ty: &Type, name: &str) -> Option<Plan> {
        match &ty.0 {
            Kind::AnyArray => self.any_array(name),
            Kind::AnyValue => self.any_value(name),
            Kind::Array(axes, element) => self.array(ty, axes, element, name),
            Kind::Record(fields) => {
                let field = |field: &Field| self.plan(&field.ty, &join(name, &field.name));
                all(fields.iter().map(field)).map(Plan::Record)
            }
            Kind::Sum(variants) => self.variant(variants, name),
            Kind::List(axis, item) => self.list(*axis, item, name),
            Kind::Scalar(_) => not_of_its_type(),
        }
    }

    fn any_array(&mut self, name: &str) -> Option<Plan> {
        let position = self.take(name, "an array")?;
        let entry = &self.entries[position];
        let Some(scalar) = entry.scalar_type() else {
            let expected = "an array of one of the scalar types";
            return self.fault(DataError::unsupported(expected, entry.type_text()).within(name));
        };
        let column = Column {
            position,
            scalar,
            variants: None,
        };
        Some(Plan::Array(entry.sizes().into(), vec![column]))
    }

    /// A `Value`: the one array of this name, or else a flat record of all at and below it.
    fn any_value(&mut self, name: &str) -> Option<Plan> {
        let any = Type(Kind::AnyArray);
        let (own, below) = (self.index.get(name), self.index.below(name));
        if own.is_some() && below.is_empty() {
            return Some(Plan::Typed(any, Box::new(self.any_array(name)?)));
        }
        let own = own.map(|position| ("", position));
        let parts: Vec<_> = own.into_iter().chain(below).collect();
        let fields = parts
            .iter()
            .map(|&(rest, _)| Field::new(rest.to_owned(), any.clone()));
        let (ty, entries) = (Type(Kind::Record(fields.collect())), self.entries);
        let arrays = (parts.iter()).map(|&(_, position)| self.any_array(entries[position].name()));
        Some(Plan::Typed(ty, Box::new(Plan::Record(all(arrays)?))))
    }

    fn variant(&mut self, variants: &[Variant], name: &str) -> Option<Plan> {
        let slot = Slot {
            name: name.into(),
            scalar: ScalarType::U8,
            inner: Vec::new(),
            variants: Some(variants.len()),
        };
        let index = match self.column(&[], &slot)?.read(self.entries, self.read) {
            Ok(tag) => usize::from(tag.bytes()[0]),
            Err(fault) => return self.fault(fault),
        };
        let variant = &variants[index];
        let payload = self.plan(&variant.payload, &join(name, &variant.name))?;
        Some(Plan::Variant(index, Box::new(payload)))
    }

    fn list(&mut self, axis: Axis, item: &Type, name: &str) -> Option<Plan> {
        let len = self.list_len(axis, name);
        let items = all((0..len).map(|index| {
            let outer = mem::take(&mut self.scope);
            let plan = self.plan(item, &join(name, &index.to_string()));
            let inner = mem::replace(&mut self.scope, outer);
            self.scope.items.push(inner);
            plan
        }));
        items.map(Plan::List)
    }

    /// A numbered array that the list would leave out is a fault, and not just an extra.
    fn list_len(&mut self, axis: Axis, name: &str) -> usize {
        let mut numbers = self.index.numbers(name);
        let mut len = 0;
        while len < axis.fixed().unwrap_or(usize::MAX) {
            if numbers.remove(len.to_string().as_str()).is_none() && axis.fixed().is_none() {
                break;
            }
            len += 1;
        }
        let stray = numbers.iter().min_by_key(|(number, _)| number.len());
        if let Some((_, &position)) = stray {
            let found = format!("`{}`", self.entries[position].name());
            let fault = match axis.fixed() {
                Some(len) => DataError::mismatch(format!("only {len} items"), found),
                None => DataError::mismatch(format!("item {len} or the end of the list"), found)
                    .note("a struct with fields renamed to numbers may have gaps"),
            };
            self.faults.push(fault.within(name));
        } else if let (Some(position), 0, None) = (self.index.get(name), len, axis.fixed()) {
            let found = self.entries[position].type_text();
            let fault = DataError::mismatch("a list of numbered items", found);
            self.faults.push(fault.within(name));
        }
        len
    }

    fn array(&mut self, ty: &Type, axes: &[Axis], element: &Type, name: &str) -> Option<Plan> {
        // The first column fixes the lengths that the others must have.
        let mut axes = axes.to_vec();
        let columns = all(slots(element, name, &[]).iter().map(|slot| {
            let column = self.column(&axes, slot)?;
            let sizes = self.entries[column.position].sizes();
            (axes.iter_mut().zip(sizes)).for_each(|(axis, &size)| *axis = Axis::Const(size));
            Some(column)
        }))?;
        match axes.iter().map(|axis| axis.fixed()).collect() {
            Some(sizes) => Some(Plan::Array(sizes, columns)),
            None => self.fault(has_no_arrays(ty, name)),
        }
    }

    fn column(&mut self, outer: &[Axis], slot: &Slot) -> Option<Column> {
        let inner = slot.inner.iter().copied().map(Axis::Const);
        let axes: Vec<_> = outer.iter().copied().chain(inner).collect();
        let expected = Type::tensor(axes.clone(), Type::scalar(slot.scalar));
        let position = self.take(&slot.name, &expected)?;

        let entry = &self.entries[position];
        let fits = |(axis, &size): (&Axis, _)| axis.fixed().is_none_or(|len| len == size);
        let shape_fits =
            entry.sizes().len() == axes.len() && axes.iter().zip(entry.sizes()).all(fits);
        let same = entry.scalar_type() == Some(slot.scalar);
        let convertible =
            !same && is_float(slot.scalar) && entry.scalar_type().is_some_and(is_float);
        if !(shape_fits && (same || convertible && self.rules.convert_floats)) {
            let fault = DataError::mismatch(expected, entry.type_text()).within(&slot.name);
            return self.fault(match self.rules.float_remedy {
                Some(remedy) if convertible && !self.rules.convert_floats => fault.note(remedy),
                _ => fault,
            });
        }
        if axes.iter().any(|axis| matches!(axis, Axis::Named(..))) {
            self.scope.arrays.push((axes, position, slot.scalar));
        }
        Some(Column {
            position,
            scalar: slot.scalar,
            variants: slot.variants,
        })
    }

    fn take(&mut self, name: &str, expected: impl Display) -> Option<usize> {
        let fault = match self.index.get(name) {
            Some(position) if !mem::replace(&mut self.used[position], true) => {
                return Some(position);
            }
            Some(_) => DataError::unsupported("one field of this name", "two"),
            None if name.is_empty() => DataError::mismatch(expected, "no array without a name")
                .note("a struct reads the arrays that its fields name"),
            None => {
                let fault = DataError::mismatch(expected, "no array of this name");
                // Each search passes over all the names, so only the faults that are shown get one.
                let search = self.faults.len() < SHOWN_FAULTS;
                let unused = |other: &&str| self.index.get(other).is_some_and(|at| !self.used[at]);
                match search
                    .then(|| self.index.similar(name).filter(unused))
                    .flatten()
                {
                    Some(other) => fault.note(format!("there is `{other}`")),
                    None => fault,
                }
            }
        };
        self.fault(fault.within(name))
    }

    /// Axes of one `dyn` name must agree. The items of lists wait for the names outside them.
    fn lengths(&mut self, scope: Scope, mut lengths: Lengths) {
        for (axes, position, scalar) in scope.arrays {
            let (entry, item) = (&self.entries[position], Type::scalar(scalar));
            if let Err(fault) = lengths.bind(&axes, entry.sizes(), &item, entry.name()) {
                self.faults.push(fault.within(entry.name()));
            }
        }
        for item in scope.items {
            self.lengths(item, lengths.clone());
        }
    }
}
