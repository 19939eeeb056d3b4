//! Reads each entry once, however many fields take it.

use crate::data::{Cells, DataError, Entry, within};
use crate::scalar::ScalarType;
use crate::storage::{OutOfMemory, Shared, memory};
use crate::tensor::Column;
use std::collections::HashMap;

/// Gives the cells of the entry at a position, in row-major order: as the scalar type asked for if
/// the format converts as it reads, and otherwise as they are stored.
///
/// No entry is read twice, and its name is added to an error.
pub(crate) type Read<'r, 'a> = dyn FnMut(usize, ScalarType) -> Result<Cells<'a>, DataError> + 'r;

pub(super) struct Reader<'r, 'a> {
    pub(super) entries: &'r [Entry],
    read: &'r mut Read<'r, 'a>,
    /// The cells, as they are stored, that may be asked for again.
    kept: HashMap<usize, Column<Shared>>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn new(entries: &'r [Entry], read: &'r mut Read<'r, 'a>) -> Self {
        let kept = HashMap::new();
        Self {
            entries,
            read,
            kept,
        }
    }

    /// The cells at `position` as `scalar`. Unless this is the last time, they stay in memory.
    pub(super) fn cells(
        &mut self,
        position: usize,
        scalar: ScalarType,
        is_last: bool,
    ) -> Result<Cells<'a>, DataError> {
        let entry = &self.entries[position];
        within(entry.name(), || {
            let mut cells = match self.kept.remove(&position) {
                Some(column) => Cells::Shared(column),
                None if is_last => (self.read)(position, scalar)?,
                None => (self.read)(position, entry.scalar_type().unwrap_or(scalar))?,
            };
            if !is_last {
                let column = cells.into_shared()?;
                let bytes = (self.kept.len() + 1) * size_of::<(usize, Column<Shared>)>();
                if self.kept.len() == self.kept.capacity() {
                    (self.kept.try_reserve(1)).map_err(|_| OutOfMemory { bytes })?;
                    memory::keep_headroom(bytes)?;
                }
                self.kept.insert(position, column.clone());
                cells = Cells::Shared(column);
            }
            Ok(match cells.scalar() == scalar {
                true => cells.with_variants(entry.variants.as_ref()),
                false => cells.to_scalar(scalar)?,
            })
        })
    }
}
