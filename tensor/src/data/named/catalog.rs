//! What a format tells of its arrays before any is read.

use crate::data::Entry;

/// The arrays that a type is compared with.
#[derive(Default)]
pub(crate) struct Catalog<'e> {
    pub(crate) entries: &'e [Entry],
    /// Pairs of names, of which the first may stand for the array that has the second.
    pub(crate) ties: Vec<(&'e str, &'e str)>,
    /// The type whose methods set the rules, such as `npz::Options`, for messages to suggest.
    pub(crate) options: Option<&'static str>,
    /// Whether a mismatch of scalar types names the option that would mend it.
    pub(crate) suggests_conversions: bool,
}

impl<'e> Catalog<'e> {
    pub(crate) fn new(entries: &'e [Entry]) -> Self {
        Self {
            entries,
            ..Self::default()
        }
    }
}
