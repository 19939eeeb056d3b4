//! Which values of one of Arrow's arrays become which cells.

use crate::data::DataError;
use crate::storage::{OutOfMemory, memory};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::DataType;
use std::fmt::Display;
use std::ops::Range;

/// A position in the array for each cell, or none where the cell is filler for an absent variant.
#[derive(Clone)]
pub(super) struct Picks {
    positions: Positions,
    /// The table's row that the first cell belongs to.
    first_row: usize,
    cells_per_row: usize,
}

#[derive(Clone)]
enum Positions {
    Run(Range<usize>),
    Each(Vec<usize>),
}

const FILLER: usize = usize::MAX;

impl Picks {
    /// The `len` rows of a batch.
    pub(super) fn rows(first_row: usize, len: usize) -> Self {
        Self {
            positions: Positions::Run(0..len),
            first_row,
            cells_per_row: 1,
        }
    }

    pub(super) fn len(&self) -> usize {
        match &self.positions {
            Positions::Run(run) => run.len(),
            Positions::Each(each) => each.len(),
        }
    }

    /// The positions, if they are consecutive.
    pub(super) fn as_run(&self) -> Option<Range<usize>> {
        match &self.positions {
            Positions::Run(run) => Some(run.clone()),
            Positions::Each(_) => None,
        }
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = Option<usize>> {
        (0..self.len()).map(|cell| match &self.positions {
            Positions::Run(run) => Some(run.start + cell),
            Positions::Each(each) => Some(each[cell]).filter(|&at| at != FILLER),
        })
    }

    /// Replaces each position by what `f` makes of it and of its cell's number.
    pub(super) fn and_then(&self, f: impl Fn(usize, usize) -> Option<usize>) -> Self {
        let each = (self.iter().enumerate())
            .map(|(cell, at)| at.and_then(|at| f(at, cell)).unwrap_or(FILLER));
        Self {
            positions: Positions::Each(each.collect()),
            ..*self
        }
    }

    /// An error about the cell with this number.
    pub(super) fn fault(
        &self,
        cell: usize,
        expected: impl Display,
        found: impl Display,
    ) -> DataError {
        let row = self.first_row + cell / self.cells_per_row;
        DataError::mismatch(expected, format!("{found} in row {row}"))
    }

    /// The items of the lists that are picked, which must all have `len`.
    pub(super) fn items(&self, lists: &Lists, len: usize) -> Result<Self, DataError> {
        let (mut start, mut next, mut is_run) = (None, None, true);
        for (cell, at) in self.iter().enumerate() {
            let items = at.map(&lists.range);
            if let Some(found) = items.as_ref().map(Range::len).filter(|&found| found != len) {
                return Err(self.fault(
                    cell,
                    format!("a list of {len}"),
                    format!("one of {found}"),
                ));
            }
            let Some(items) = items else {
                is_run = false;
                continue;
            };
            start.get_or_insert(items.start);
            is_run &= next
                .replace(items.end)
                .is_none_or(|next| next == items.start);
        }
        let positions = match is_run {
            true => Positions::Run(start.unwrap_or(0)..next.unwrap_or(0)),
            false => Positions::Each(self.each_item(lists, len)?),
        };
        Ok(Self {
            positions,
            first_row: self.first_row,
            cells_per_row: self.cells_per_row.saturating_mul(len),
        })
    }

    fn each_item(&self, lists: &Lists, len: usize) -> Result<Vec<usize>, OutOfMemory> {
        let mut each = Vec::new();
        memory::reserve(&mut each, self.len().saturating_mul(len))?;
        for at in self.iter() {
            match at {
                Some(at) => each.extend((lists.range)(at)),
                None => each.resize(each.len() + len, FILLER),
            }
        }
        Ok(each)
    }
}

/// An array of lists of any kind.
pub(super) struct Lists<'a> {
    pub(super) field: &'a arrow_schema::Field,
    pub(super) items: &'a dyn Array,
    /// Where each list is among the items.
    pub(super) range: Box<dyn Fn(usize) -> Range<usize> + 'a>,
}

impl<'a> Lists<'a> {
    pub(super) fn of(array: &'a dyn Array) -> Option<Self> {
        macro_rules! variable {
            ($field:ident, $offset:ty) => {{
                let lists = array.as_list::<$offset>();
                let offsets = lists.value_offsets();
                Self {
                    field: $field,
                    items: lists.values(),
                    range: Box::new(|at| offsets[at] as usize..offsets[at + 1] as usize),
                }
            }};
        }
        Some(match array.data_type() {
            DataType::List(field) => variable!(field, i32),
            DataType::LargeList(field) => variable!(field, i64),
            DataType::FixedSizeList(field, len) => Self {
                field,
                items: array.as_fixed_size_list().values(),
                range: Box::new(|at| at * *len as usize..(at + 1) * *len as usize),
            },
            _ => return None,
        })
    }
}

/// The text at each position, if the array is of any kind of string.
pub(super) fn strings<'a>(array: &'a dyn Array) -> Option<Box<dyn Fn(usize) -> &'a str + 'a>> {
    macro_rules! reader {
        ($strings:expr) => {{
            let strings = $strings;
            Box::new(move |at| strings.value(at))
        }};
    }
    Some(match array.data_type() {
        DataType::Utf8 => reader!(array.as_string::<i32>()),
        DataType::LargeUtf8 => reader!(array.as_string::<i64>()),
        DataType::Utf8View => reader!(array.as_string_view()),
        _ => return None,
    })
}
