//! Finds the array of a name, checks its type and shape, and keeps the faults.

use super::index::Index;
use super::tags::TagMap;
use super::{Catalog, Rules};
use crate::data::error::SHOWN_FAULTS;
use crate::data::{DataError, Entry, Lengths, join};
use crate::element::{Axis, Type, Variant};
use crate::scalar::ScalarType;
use crate::storage::{OutOfMemory, memory};
use std::fmt::Display;

/// A method gives `None` only after it has recorded a fault, or that memory ran out.
pub(super) struct Matcher<'e> {
    pub(super) catalog: &'e Catalog<'e>,
    pub(super) rules: &'e Rules,
    pub(super) index: Index<'e>,
    /// How often each entry is taken. A tied weight is taken by several fields.
    pub(super) uses: Vec<usize>,
    pub(super) findings: Findings,
    /// Once this is set, the comparison is cut short and its findings mean nothing.
    pub(super) out_of_memory: Option<OutOfMemory>,
}

/// What one comparison of a type with the entries has found.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) faults: Vec<DataError>,
    pub(super) taken: Vec<usize>,
    pub(super) scope: Scope,
    /// Whether a list, an optional field or a `Value` found nothing, with no default to allow it.
    pub(super) left_empty: bool,
    /// Whether only the answer matters, so that the first fault ends the comparison.
    pub(super) is_trial: bool,
}

/// The arrays with `dyn` names in a value or in one item of a list, and the items of its lists.
#[derive(Default)]
pub(super) struct Scope {
    arrays: Vec<(Vec<Axis>, usize, ScalarType)>,
    pub(super) items: Vec<Scope>,
}

impl<'e> Matcher<'e> {
    pub(super) fn new(catalog: &'e Catalog<'e>, rules: &'e Rules) -> Result<Self, DataError> {
        Ok(Self {
            catalog,
            rules,
            index: Index::new(catalog)?,
            uses: vec![0; catalog.entries.len()],
            findings: Findings::default(),
            out_of_memory: None,
        })
    }

    pub(super) fn entry(&self, position: usize) -> &'e Entry {
        &self.catalog.entries[position]
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = &'e Entry> {
        let entries = self.catalog.entries.iter().zip(&self.uses);
        entries.filter_map(|(entry, &uses)| (uses == 0).then_some(entry))
    }

    pub(super) fn fault<T>(&mut self, fault: DataError) -> Option<T> {
        self.record(|findings| &mut findings.faults, fault);
        None
    }

    /// The result of a step that takes memory, unless memory ran out in it or before.
    pub(super) fn afford<T>(&mut self, step: impl FnOnce() -> Result<T, OutOfMemory>) -> Option<T> {
        if self.out_of_memory.is_some() {
            return None;
        }
        step()
            .map_err(|error| self.out_of_memory = Some(error))
            .ok()
    }

    /// Adds `item` to one of the lists of findings, if there is room.
    pub(super) fn record<T>(&mut self, list: fn(&mut Findings) -> &mut Vec<T>, item: T) {
        if self.out_of_memory.is_none() {
            self.out_of_memory = memory::push(list(&mut self.findings), item).err();
        }
    }

    /// The dotted name of the first of `names` in `outer` that has any array.
    pub(super) fn find<'n>(
        &self,
        outer: &str,
        names: impl Iterator<Item = &'n str>,
    ) -> Option<String> {
        (names.map(|name| join(outer, name))).find(|name| self.index.has(name))
    }

    /// Where the payload of `variant` is in the enum `outer`, if the file records no names.
    pub(super) fn payload_name(&self, outer: &str, variant: &Variant) -> String {
        (self.find(outer, variant.names())).unwrap_or_else(|| join(outer, &variant.name))
    }

    /// Counts the arrays at and below `name` as used, though nothing reads them.
    pub(super) fn excuse(&mut self, name: &str) {
        let below = self.index.below(name).map(|(_, position)| position);
        let positions = memory::collect(below.chain(self.index.get(name)).map(Ok));
        for position in self.afford(|| positions).unwrap_or_default() {
            self.mark(position);
        }
    }

    fn mark(&mut self, position: usize) {
        self.uses[position] += 1;
        self.record(|findings| &mut findings.taken, position);
    }

    /// The position of the array called `name`, of whatever type.
    pub(super) fn take(&mut self, name: &str, expected: impl Display) -> Option<usize> {
        if let Some(position) = self.index.get(name) {
            self.mark(position);
            return Some(position);
        }
        if name.is_empty() {
            let fault = DataError::mismatch(expected, "no array without a name");
            return self.fault(fault.note("a struct reads the arrays that its fields name"));
        }
        let fault = DataError::mismatch(expected, "no array of this name").within(name);
        // Each search passes over all the names, so only the faults that are shown get one.
        let search = !self.findings.is_trial && self.findings.faults.len() < SHOWN_FAULTS;
        let unused = |other: &&str| self.index.get(other).is_some_and(|at| self.uses[at] == 0);
        let similar = search.then(|| self.index.similar(name).filter(unused));
        self.fault(match similar.flatten() {
            Some(other) => fault.note(format!("there is `{other}`")),
            None => fault,
        })
    }

    /// The position of the array called `name`, which has these `axes` and can be read as `scalar`.
    pub(super) fn column(
        &mut self,
        name: &str,
        axes: &[Axis],
        scalar: ScalarType,
    ) -> Option<usize> {
        let expected = Type::tensor(axes.into(), Type::scalar(scalar));
        let position = self.take(name, &expected)?;

        let entry = self.entry(position);
        let fits = |(axis, &size): (&Axis, _)| axis.fixed().is_none_or(|len| len == size);
        let shape_fits =
            entry.sizes().len() == axes.len() && axes.iter().zip(entry.sizes()).all(fits);
        // The tags of an enum are no numbers to convert.
        let is_tags = entry
            .variants
            .as_ref()
            .is_some_and(|names| !names.is_empty());
        let stored = (entry.scalar_type()).filter(|&stored| stored == scalar || !is_tags);
        let converts = stored.is_some_and(|stored| self.rules.converts(stored, scalar));
        if !(shape_fits && converts) {
            let fault = DataError::mismatch(expected, entry.type_text()).within(name);
            let remedy = stored.filter(|_| !converts);
            return self.fault(
                match remedy.and_then(|stored| self.remedy(stored, scalar)) {
                    Some(remedy) => fault.note(remedy),
                    None => fault,
                },
            );
        }
        if axes.iter().any(|axis| matches!(axis, Axis::Named(..))) {
            let array = (axes.into(), position, scalar);
            self.record(|findings| &mut findings.scope.arrays, array);
        }
        Some(position)
    }

    fn remedy(&self, stored: ScalarType, wanted: ScalarType) -> Option<String> {
        let options = (self.catalog.options).filter(|_| self.catalog.suggests_conversions)?;
        let method = match stored.is_float() && wanted.is_float() {
            true => "convert_floats",
            false => stored.widens_to(wanted).then_some("widen")?,
        };
        Some(format!("`{options}::{method}` converts it"))
    }

    /// The position of the tags called `name`, and what they mean.
    pub(super) fn tags(
        &mut self,
        name: &str,
        axes: &[Axis],
        variants: &[Variant],
    ) -> Option<(usize, TagMap)> {
        let position = self.column(name, axes, ScalarType::U8)?;
        let entry = self.entry(position);
        let map = match entry.scalar_type() {
            Some(ScalarType::U8) => TagMap::new(entry, variants),
            _ => Err(DataError::mismatch(
                "tags of the type u8",
                entry.type_text(),
            )),
        };
        match map {
            Ok(map) => Some((position, map)),
            Err(fault) => self.fault(fault.within(name)),
        }
    }

    /// Axes of one `dyn` name must agree. The items of lists wait for the names outside them.
    pub(super) fn check_lengths(&mut self, scope: Scope, mut lengths: Lengths) {
        for (axes, position, scalar) in scope.arrays {
            let (entry, item) = (self.entry(position), Type::scalar(scalar));
            if let Err(fault) = lengths.bind(&axes, entry.sizes(), &item, entry.name()) {
                self.fault::<()>(fault.within(entry.name()));
            }
        }
        for item in scope.items {
            self.check_lengths(item, lengths.clone());
        }
    }
}
