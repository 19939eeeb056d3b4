//! A value whose cells have yet to be read.

use super::tags::TagMap;
use crate::element::Type;
use crate::scalar::ScalarType;

/// Like a `Node`, with the source of each column in place of its cells.
pub(super) enum Plan {
    Array(Vec<usize>, Vec<ColumnPlan>),
    Record(Vec<Plan>),
    Variant(usize, Box<Plan>),
    List(Vec<Plan>),
    Typed(Type, Box<Plan>),
    Absent,
}

pub(super) struct ColumnPlan {
    pub(super) scalar: ScalarType,
    pub(super) source: Source,
    /// The variants around the column in its element.
    pub(super) guards: Vec<Guard>,
}

pub(super) enum Source {
    /// The entry at this position.
    Entry(usize),
    /// The entry at this position, with its tags put in the type's order.
    Tags(usize, TagMap),
    /// No entry: `pattern` over and over, or zeros if it is empty. One cell has `width` scalars.
    Constant { pattern: Vec<u8>, width: usize },
}

/// A cell is live where the tags in the array's `column` are `tag`. The others are filler.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub(super) column: usize,
    pub(super) tag: usize,
}

/// Unlike `collect`, it goes on past a `None`, so that later faults are found too.
pub(super) fn all<T>(parts: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    parts.collect::<Vec<_>>().into_iter().collect()
}
