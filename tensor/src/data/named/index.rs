//! Entries by their dotted names.

use super::Catalog;
use super::naming::{is_number, repeated};
use crate::data::DataError;
use crate::storage::{OutOfMemory, memory};
use std::collections::BTreeMap;
use std::ops::Bound;

/// The position of each name in a list of entries. A tied name has that of the array it stands for.
pub(super) struct Index<'e>(BTreeMap<&'e str, usize>);

impl<'e> Index<'e> {
    pub(super) fn new(catalog: &Catalog<'e>) -> Result<Self, DataError> {
        let mut positions = BTreeMap::new();
        for (position, entry) in catalog.entries.iter().enumerate() {
            if positions.insert(entry.name(), position).is_some() {
                return Err(repeated(entry.name()));
            }
        }
        let stored = |&(tied, name): &(&'e str, &str)| Some((tied, *positions.get(name)?));
        for (tied, position) in Vec::from_iter(catalog.ties.iter().filter_map(stored)) {
            positions.entry(tied).or_insert(position);
        }
        Ok(Self(positions))
    }

    pub(super) fn get(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }

    /// Whether there is an entry at or below `name`.
    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some() || self.below(name).next().is_some()
    }

    /// The entries below `name`, in order of name, each with the rest of its name.
    pub(super) fn below(&self, name: &str) -> impl Iterator<Item = (&'e str, usize)> + use<'_, 'e> {
        let prefix = match name {
            "" => String::new(),
            name => format!("{name}."),
        };
        let from = (Bound::Included(prefix.as_str()), Bound::Unbounded);
        (self.0.range::<str, _>(from))
            .filter(|(key, _)| !key.is_empty())
            .map_while(move |(&key, &position)| Some((key.strip_prefix(&prefix)?, position)))
    }

    /// The parts below `name` that consist of digits, each with the first entry in it.
    pub(super) fn numbers(&self, name: &str) -> Result<BTreeMap<&'e str, usize>, OutOfMemory> {
        let mut numbers = BTreeMap::new();
        for (rest, position) in self.below(name) {
            let part = rest.split_once('.').map_or(rest, |(part, _)| part);
            if is_number(part) {
                numbers.entry(part).or_insert(position);
                memory::keep_headroom(0)?;
            }
        }
        Ok(numbers)
    }

    /// A name that differs from `name` only in case or by a prefix, as those of checkpoints do.
    pub(super) fn similar(&self, name: &str) -> Option<&'e str> {
        let suffix = format!(".{name}");
        let similar = |key: &&str| key.eq_ignore_ascii_case(name) || key.ends_with(&suffix);
        self.0.keys().copied().find(similar)
    }
}
