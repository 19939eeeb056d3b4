//! Which variant of a type each stored tag stands for.

use crate::data::{DataError, Entry, VariantNames};
use crate::element::Variant;
use std::collections::HashMap;

/// Tags are matched by name if the file records names, and otherwise by position.
pub(super) struct TagMap {
    pub(super) stored: Option<VariantNames>,
    /// The position in the type of each stored variant.
    pub(super) order: Vec<Option<usize>>,
}

impl TagMap {
    pub(super) fn new(entry: &Entry, variants: &[Variant]) -> Result<Self, DataError> {
        let stored = entry.variants.clone();
        let order = match &stored {
            None => (0..variants.len()).map(Some).collect(),
            Some(names) if names.is_empty() => {
                let error = DataError::invalid("the names of its variants", "none");
                let why = "the file has names for an array that it lacks: was this one renamed?";
                return Err(error.note(why));
            }
            Some(names) => {
                let own = variants.iter().enumerate();
                let aliases = (own.clone())
                    .flat_map(|(at, one)| one.aliases.iter().map(move |&alias| (alias, at)));
                let positions: HashMap<_, _> = aliases
                    .chain(own.map(|(at, one)| (&*one.name, at)))
                    .collect();
                (names.iter().map(|name| positions.get(&**name).copied())).collect()
            }
        };
        Ok(Self { stored, order })
    }

    pub(super) fn is_identity(&self) -> bool {
        (self.order.iter().enumerate()).all(|(tag, &own)| own == Some(tag))
    }

    /// The stored names that stand for the variant at `position`, or for none.
    pub(super) fn names_of(&self, position: Option<usize>) -> impl Iterator<Item = &str> {
        let names = self.stored.iter().flat_map(|names| names.iter());
        (names.zip(&self.order))
            .filter(move |(_, own)| **own == position)
            .map(|(name, _)| &**name)
    }

    /// Fails unless each of `tags` is that of a stored variant.
    pub(super) fn check(&self, tags: &[u8]) -> Result<(), DataError> {
        let count = self.order.len();
        match tags.iter().position(|&tag| usize::from(tag) >= count) {
            Some(at) => Err(DataError::mismatch(
                format!("a tag below {count}"),
                format!("tag {} in cell {at}", tags[at]),
            )),
            None => Ok(()),
        }
    }

    /// The position in the type for a checked `tag`, which is in the cell `at`.
    #[inline]
    pub(super) fn position(&self, tag: u8, at: usize) -> Result<usize, DataError> {
        self.order[usize::from(tag)].ok_or_else(|| self.lacking(tag, at))
    }

    #[cold]
    fn lacking(&self, tag: u8, at: usize) -> DataError {
        let name = self
            .stored
            .as_ref()
            .map_or("", |names| &names[usize::from(tag)]);
        DataError::mismatch("a variant of the type", format!("`{name}` in cell {at}")).note(
            format!("if it was renamed, add `#[tensor(alias = {name:?})]`"),
        )
    }
}
