//! Entries by their dotted names.

use super::naming::repeated;
use crate::data::{DataError, Entry};
use std::collections::BTreeMap;
use std::ops::Bound;

/// The position of each name in a list of entries.
pub(super) struct Index<'e>(BTreeMap<&'e str, usize>);

impl<'e> Index<'e> {
    pub(super) fn new(entries: &'e [Entry]) -> Result<Self, DataError> {
        let mut positions = BTreeMap::new();
        for (position, entry) in entries.iter().enumerate() {
            if positions.insert(entry.name(), position).is_some() {
                return Err(repeated(entry.name()));
            }
        }
        Ok(Self(positions))
    }

    pub(super) fn get(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }

    /// The entries below `name`, in order of name, each with the rest of its name.
    pub(super) fn below(&self, name: &str) -> Vec<(&'e str, usize)> {
        let prefix = match name {
            "" => String::new(),
            name => format!("{name}."),
        };
        let from = (Bound::Included(prefix.as_str()), Bound::Unbounded);
        (self.0.range::<str, _>(from))
            .filter(|(key, _)| !key.is_empty())
            .map_while(|(&key, &position)| Some((key.strip_prefix(&prefix)?, position)))
            .collect()
    }

    /// The parts below `name` that consist of digits, each with the first entry in it.
    pub(super) fn numbers(&self, name: &str) -> BTreeMap<&'e str, usize> {
        let mut numbers = BTreeMap::new();
        for (rest, position) in self.below(name) {
            let part = rest.split_once('.').map_or(rest, |(part, _)| part);
            if !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()) {
                numbers.entry(part).or_insert(position);
            }
        }
        numbers
    }

    /// A name that differs from `name` only in case or by a prefix, as those of checkpoints do.
    pub(super) fn similar(&self, name: &str) -> Option<&'e str> {
        let suffix = format!(".{name}");
        let similar = |key: &&str| key.eq_ignore_ascii_case(name) || key.ends_with(&suffix);
        self.0.keys().copied().find(similar)
    }
}
