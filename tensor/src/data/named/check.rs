//! Compares a whole type with the entries, and gathers every fault.

use super::matcher::{Findings, Matcher};
use super::plan::{ColumnPlan, Plan, Source, all};
use super::reader::Reader;
use super::{Catalog, Rules, elements};
use crate::data::{BYTES_TO_DESCRIBE_AN_ARRAY, DataError, Lengths, join, not_of_its_type, within};
use crate::element::{Absence, Axis, Field, Kind, Type, Variant};
use crate::scalar::ScalarType;
use crate::storage::memory;
use std::{mem, ptr};

/// A method gives `None` only after it has recorded a fault, or that memory ran out.
pub(super) struct Checker<'t, 'e, 'r, 'a> {
    pub(super) matcher: Matcher<'e>,
    pub(super) reader: Reader<'r, 'a>,
    /// The item and the name of each list that found nothing, once for each list in the type.
    pub(super) empty_lists: Vec<(&'t Type, String)>,
}

impl<'t, 'e, 'r, 'a> Checker<'t, 'e, 'r, 'a> {
    pub(super) fn new(
        catalog: &'e Catalog<'e>,
        rules: &'e Rules,
        reader: Reader<'r, 'a>,
    ) -> Result<Self, DataError> {
        Ok(Self {
            matcher: Matcher::new(catalog, rules)?,
            reader,
            empty_lists: Vec::new(),
        })
    }

    /// The plan of a value called `name`, whose `dyn` names must agree.
    pub(super) fn whole(&mut self, ty: &'t Type, name: &str) -> Option<Plan> {
        let plan = self.plan(ty, name);
        let scope = mem::take(&mut self.matcher.findings.scope);
        self.matcher.check_lengths(scope, Lengths::default());
        plan
    }

    /// Whether a value called `name` could be read from unused arrays alone, of which it takes any.
    pub(super) fn would_fit(&mut self, ty: &'t Type, name: &str) -> bool {
        let trial = Findings {
            is_trial: true,
            ..Findings::default()
        };
        let real = mem::replace(&mut self.matcher.findings, trial);
        self.whole(ty, name);
        let Findings { faults, taken, .. } = mem::replace(&mut self.matcher.findings, real);
        let uses = &mut self.matcher.uses;
        taken.iter().for_each(|&position| uses[position] -= 1);
        faults.is_empty() && !taken.is_empty() && taken.iter().all(|&position| uses[position] == 0)
    }

    fn plan(&mut self, ty: &'t Type, name: &str) -> Option<Plan> {
        if self.matcher.findings.is_trial && !self.matcher.findings.faults.is_empty() {
            return None;
        }
        // One array may stand for many parts, such as absent fields, so their count bounds nothing.
        self.matcher.afford(|| memory::keep_headroom(name.len()))?;
        match &ty.0 {
            Kind::AnyArray => self.any_array(name),
            Kind::AnyValue => self.any_value(name),
            Kind::Array(axes, element) => {
                elements::plan(&mut self.matcher, (ty, axes, element), name)
            }
            Kind::Record(fields) => {
                all(fields.iter().map(|field| self.field(field, name))).map(Plan::Record)
            }
            Kind::Sum(variants) => self.variant(variants, name),
            Kind::List(axis, item) => self.list(*axis, item, name),
            Kind::Scalar(_) => not_of_its_type(),
        }
    }

    fn any_array(&mut self, name: &str) -> Option<Plan> {
        let position = self.matcher.take(name, "an array")?;
        let entry = self.matcher.entry(position);
        let Some(scalar) = entry.scalar_type() else {
            let expected = "an array of one of the scalar types";
            let fault = DataError::unsupported(expected, entry.type_text());
            return self.matcher.fault(fault.within(name));
        };
        let column = ColumnPlan {
            scalar,
            source: Source::Entry(position),
            guards: Vec::new(),
        };
        Some(Plan::Array(entry.sizes().into(), vec![column]))
    }

    /// A `Value`: the one array of this name, or else a flat record of all at and below it. It
    /// shows the arrays that are stored, and no name that is tied to one.
    fn any_value(&mut self, name: &str) -> Option<Plan> {
        let count = self.matcher.index.below(name).count();
        (self.matcher)
            .afford(|| memory::check_room_for_parts(count, BYTES_TO_DESCRIBE_AN_ARRAY))?;
        let (any, matcher) = (Type(Kind::AnyArray), &self.matcher);
        let is_stored =
            |&(rest, position): &(&str, _)| matcher.entry(position).name() == join(name, rest);
        let below: Vec<_> = matcher.index.below(name).filter(is_stored).collect();
        let own = matcher.index.get(name).map(|position| ("", position));
        if own.is_some() && below.is_empty() {
            return Some(Plan::Typed(any, Box::new(self.any_array(name)?)));
        }
        let parts: Vec<_> = own.into_iter().chain(below).collect();
        self.matcher.findings.left_empty |= parts.is_empty();
        let fields = (parts.iter()).map(|&(rest, _)| Field::new(rest.to_owned(), any.clone()));
        let ty = Type(Kind::Record(fields.collect()));
        let arrays = (parts.iter()).map(|&(rest, _)| self.any_array(&join(name, rest)));
        Some(Plan::Typed(ty, Box::new(Plan::Record(all(arrays)?))))
    }

    fn field(&mut self, field: &'t Field, outer: &str) -> Option<Plan> {
        match (self.matcher.find(outer, field.names()), field.absence) {
            (Some(name), Absence::Optional) => self.optional(&field.ty, &name),
            (Some(name), _) => self.plan(&field.ty, &name),
            (None, Absence::Optional) => {
                self.matcher.findings.left_empty = true;
                Some(Plan::Absent)
            }
            (None, Absence::DefaultValue { .. }) => Some(Plan::Absent),
            (None, _) => self.plan(&field.ty, &join(outer, &field.name)),
        }
    }

    /// The payload of an optional field, which must not be taken from the tag of an `Option`.
    fn optional(&mut self, ty: &'t Type, name: &str) -> Option<Plan> {
        let matcher = &mut self.matcher;
        let is_tag = matcher.index.get(name).is_some_and(|position| {
            let entry = matcher.entry(position);
            match &entry.variants {
                Some(names) => names[..] == ["none", "some"],
                None => entry.sizes().is_empty() && matcher.index.has(&join(name, "some")),
            }
        });
        if is_tag && !ty.starts_with_tags() {
            matcher.excuse(name);
            let fault = DataError::mismatch(ty, "the tag of an `Option`");
            let why = "the field was saved without `#[tensor(optional)]`";
            return matcher.fault(fault.note(why).within(name));
        }
        self.plan(ty, name)
    }

    fn variant(&mut self, variants: &'t [Variant], name: &str) -> Option<Plan> {
        let Some((index, payload)) = self.present_variant(variants, name) else {
            // With no tag to tell, none of the payloads is known to be left over.
            for part in variants.iter().flat_map(Variant::names) {
                self.matcher.excuse(&join(name, part));
            }
            return None;
        };
        let payload = self.plan(&variants[index].payload, &payload)?;
        Some(Plan::Variant(index, Box::new(payload)))
    }

    /// Reads the tag called `name`, and gives the variant's position and the name of its payload.
    fn present_variant(&mut self, variants: &[Variant], name: &str) -> Option<(usize, String)> {
        let (position, map) = self.matcher.tags(name, &[], variants)?;
        let tags = self.reader.cells(position, ScalarType::U8, false);
        let found = tags.and_then(|tags| {
            within(name, || {
                map.check(tags.bytes())?;
                Ok((tags.bytes()[0], map.position(tags.bytes()[0], 0)?))
            })
        });
        match (found, &map.stored) {
            (Ok((tag, index)), Some(names)) => Some((index, join(name, &names[usize::from(tag)]))),
            (Ok((_, index)), None) => {
                Some((index, self.matcher.payload_name(name, &variants[index])))
            }
            (Err(fault), _) => self.matcher.fault(fault),
        }
    }

    fn list(&mut self, axis: Axis, item: &'t Type, name: &str) -> Option<Plan> {
        let faults = self.matcher.findings.faults.len();
        let len = self.list_len(axis, name)?;
        let findings = &mut self.matcher.findings;
        if len == 0 && axis.fixed().is_none() && findings.faults.len() == faults {
            findings.left_empty = true;
            let is_known = |(other, _): &(&Type, _)| ptr::eq(*other, item);
            if !findings.is_trial && !self.empty_lists.iter().any(is_known) {
                self.empty_lists.push((item, name.into()));
            }
        }
        let mut items = Vec::new();
        self.matcher.afford(|| memory::reserve(&mut items, len))?;
        for index in 0..len {
            let outer = mem::take(&mut self.matcher.findings.scope);
            items.extend(self.plan(item, &join(name, &index.to_string())));
            let inner = mem::replace(&mut self.matcher.findings.scope, outer);
            (self.matcher).record(|findings| &mut findings.scope.items, inner);
        }
        (items.len() == len).then_some(Plan::List(items))
    }

    /// A numbered array that the list would leave out is a fault, and not just an extra.
    fn list_len(&mut self, axis: Axis, name: &str) -> Option<usize> {
        let numbers = self.matcher.index.numbers(name);
        let mut numbers = self.matcher.afford(|| numbers)?;
        let mut len = 0;
        while len < axis.fixed().unwrap_or(usize::MAX) {
            if numbers.remove(len.to_string().as_str()).is_none() && axis.fixed().is_none() {
                break;
            }
            len += 1;
        }
        let stray = numbers.iter().min_by_key(|(number, _)| number.len());
        if let Some((_, &position)) = stray {
            let found = format!("`{}`", self.matcher.entry(position).name());
            let fault = match axis.fixed() {
                Some(len) => DataError::mismatch(format!("only {len} items"), found),
                None => DataError::mismatch(format!("item {len} or the end of the list"), found)
                    .note("a struct with fields renamed to numbers may have gaps"),
            };
            self.matcher.fault::<()>(fault.within(name));
        } else if let (Some(position), 0, None) = (self.matcher.index.get(name), len, axis.fixed())
        {
            let found = self.matcher.entry(position).type_text();
            let fault = DataError::mismatch("a list of numbered items", found);
            self.matcher.fault::<()>(fault.within(name));
        }
        Some(len)
    }
}
