//! Judges the arrays that a type did not take. They are harmless unless the rules refuse them, or
//! they show that the type looked under the wrong name.

use super::Leftovers;
use super::check::Checker;
use super::naming::is_number;
use crate::data::{BYTES_TO_DESCRIBE_AN_ARRAY, DataError, Entry, Value};
use crate::element::Type;
use crate::storage::memory;
use std::collections::BTreeSet;
use std::mem;

/// Adds the faults of the arrays that are unused after `checker` has compared `ty`.
pub(super) fn check<'t>(checker: &mut Checker<'t, '_, '_, '_>, ty: &'t Type) {
    let count = checker.matcher.unused().count();
    let room = || memory::check_room_for_parts(count, BYTES_TO_DESCRIBE_AN_ARRAY);
    if count == 0 || checker.matcher.afford(room).is_none() {
        return;
    }
    let unused: Vec<_> = checker.matcher.unused().collect();
    let leftovers = checker.matcher.rules.leftovers;
    if leftovers != Leftovers::RefusedLast {
        check_empty_lists(checker, &unused);
        check_any_is_used(checker, ty, &unused);
    }
    let faults = &checker.matcher.findings.faults;
    if leftovers == Leftovers::Refused || leftovers == Leftovers::RefusedLast && faults.is_empty() {
        for entry in unused {
            let fault = DataError::mismatch("no array of this name", entry.type_text());
            checker.matcher.fault::<()>(fault.within(entry.name()));
        }
    }
}

/// The dotted name, and what is left of it without its last parts. No type nests any deeper.
fn beginnings(name: &str) -> impl Iterator<Item = &str> {
    let dots = name.match_indices('.').map(|(at, _)| &name[..at]);
    dots.chain([name]).take(Value::MAX_DEPTH)
}

/// `name` below `outer`, if it is there.
fn below<'n>(outer: &str, name: &'n str) -> Option<&'n str> {
    match outer {
        "" => Some(name),
        _ => name.strip_prefix(outer)?.strip_prefix('.'),
    }
}

/// A list that found no item is a fault if unused arrays would make one under another name.
fn check_empty_lists(checker: &mut Checker, unused: &[&Entry]) {
    if checker.empty_lists.is_empty() {
        return;
    }
    let prefix = &checker.matcher.rules.prefix;
    let names = (unused.iter().map(|entry| entry.name())).filter(|it| below(prefix, it).is_some());
    let items: BTreeSet<_> = (names.flat_map(beginnings))
        .filter(|item| item.rsplit('.').next().is_some_and(is_number))
        .collect();
    for (ty, name) in mem::take(&mut checker.empty_lists) {
        let Some(item) = items.iter().find(|item| checker.would_fit(ty, item)) else {
            continue;
        };
        let list = item.rsplit_once('.').map_or("", |(list, _)| list);
        let own = below(prefix, &name).unwrap_or_default();
        let lacking = match own {
            "" => Some(list),
            _ => list.strip_suffix(own).and_then(|it| it.strip_suffix('.')),
        };
        let remedy = match (lacking, checker.matcher.catalog.options) {
            (Some(prefix), Some(options)) => prefix_remedy(options, prefix),
            _ => format!("name the list `{list}` with `rename` or `alias`"),
        };
        let found = format!("none, though the unused `{item}` would fit");
        let fault = DataError::mismatch("the items of a list", found).note(format!(
            "{remedy}, or let it be empty with `#[tensor(default)]`"
        ));
        checker.matcher.fault::<()>(fault.within(name));
    }
}

/// A read that takes nothing is a fault, unless it asks for nothing that has no default.
fn check_any_is_used<'t>(checker: &mut Checker<'t, '_, '_, '_>, ty: &'t Type, unused: &[&Entry]) {
    let findings = &checker.matcher.findings;
    if !findings.left_empty || !findings.taken.is_empty() || !findings.faults.is_empty() {
        return;
    }
    let names = unused.iter().flat_map(|entry| beginnings(entry.name()));
    let prefixes: BTreeSet<_> = names.chain([""]).collect();
    let fitting = prefixes.iter().find(|prefix| checker.would_fit(ty, prefix));
    let found = match unused {
        [only] => format!("only `{only}`"),
        _ => format!("{} others, such as `{}`", unused.len(), unused[0]),
    };
    let fault = DataError::mismatch("an array that the type names", found);
    let fault = match (fitting, checker.matcher.catalog.options) {
        (Some(prefix), Some(options)) => fault.note(prefix_remedy(options, prefix)),
        (Some(prefix), None) => fault.note(format!("the type fits what is below `{prefix}`")),
        (None, _) => fault,
    };
    let prefix = &checker.matcher.rules.prefix;
    checker.matcher.fault::<()>(fault.within(prefix));
}

fn prefix_remedy(options: &str, prefix: &str) -> String {
    match prefix {
        "" => "read it with no prefix".into(),
        _ => format!(
            "read it with `{options}::prefix({:?})`",
            format!("{prefix}.")
        ),
    }
}
