//! The references that keep a tensor's columns alive.

use super::block::{Foreign, MAX_BYTES, Run, RunBuilder, UniqueBlock};
use super::{Mark, OutOfMemory};
use std::ops::Range;

/// One owner for each column, in order.
///
/// A single owner for all columns would keep a whole record alive for the sake of one field.
/// Columns allocated together link to one another, so that listing them needs no allocation.
pub struct Owners {
    repr: Repr,
    pub(crate) mark: Mark,
}

enum Repr {
    Linked(Run),
    /// Runs of one block each.
    Gathered(Box<[Run]>),
}

impl Owners {
    #[inline(always)]
    pub(super) fn of_run(run: Run) -> Self {
        Self {
            repr: Repr::Linked(run),
            mark: Mark::NONE,
        }
    }

    /// The owner of the first column, without keeping it alive.
    #[cfg(feature = "grad")]
    #[inline]
    pub(crate) fn downgrade(&self) -> super::WeakOwner {
        self.runs().first().map(Run::downgrade).unwrap_or_default()
    }

    /// The owner of the one column in `block`.
    pub(super) fn of_block(block: UniqueBlock) -> Self {
        let mut run = RunBuilder::default();
        run.push(block);
        Self::of_run(run.finish())
    }

    /// The owner of one column that this crate did not allocate.
    pub(crate) fn foreign(owner: Foreign) -> Self {
        Self::of_block(UniqueBlock::new(0, false, Some(owner)).unwrap_or_else(OutOfMemory::abort))
    }

    #[inline]
    fn runs(&self) -> &[Run] {
        match &self.repr {
            Repr::Linked(run) => std::slice::from_ref(run),
            Repr::Gathered(runs) => runs,
        }
    }

    /// New references to the owners of some columns.
    pub(crate) fn select(&self, columns: Range<usize>) -> Self {
        let repr = match &self.repr {
            Repr::Linked(run) => Repr::Linked(run.select(columns)),
            Repr::Gathered(runs) => match &runs[columns.start..columns.end.min(runs.len())] {
                [run] => Repr::Linked(run.select(0..1)),
                runs => Repr::Gathered(runs.iter().map(|run| run.select(0..1)).collect()),
            },
        };
        Self {
            repr,
            mark: self.mark,
        }
    }

    /// The owners of all the columns of `parts`.
    pub(crate) fn gather(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut singles = Vec::new();
        for part in parts {
            singles.extend(part.runs().iter().flat_map(Run::singles));
        }
        match <[Run; 1]>::try_from(singles) {
            Ok([run]) => Self::of_run(run),
            Err(singles) => Self {
                repr: Repr::Gathered(singles.into()),
                mark: Mark::NONE,
            },
        }
    }

    /// The addresses that each column may use, if this crate allocated it and nothing else reaches it.
    #[inline]
    pub(crate) fn rooms(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.runs().iter().flat_map(Run::rooms)
    }

    /// Whether nothing else can reach any of the columns.
    pub(crate) fn is_unique(&self) -> bool {
        self.runs().iter().all(Run::is_unique)
    }
}

impl Clone for Owners {
    fn clone(&self) -> Self {
        self.select(0..usize::MAX)
    }
}

/// Allocates the columns of one tensor, and frees them if it is dropped before it finishes.
pub(crate) struct Allocator(RunBuilder);

impl Allocator {
    /// The most bytes in one column.
    pub(crate) const MAX_BYTES: usize = MAX_BYTES;

    #[inline]
    pub(crate) fn new() -> Self {
        Self(RunBuilder::default())
    }

    /// The start of a new column, on a multiple of 64 bytes.
    #[inline]
    pub(crate) fn column(&mut self, bytes: usize, zeroed: bool) -> *mut u8 {
        let block = UniqueBlock::new(bytes, zeroed, None);
        self.0.push(block.unwrap_or_else(OutOfMemory::abort))
    }

    /// An uninitialised [`column`](Self::column), unless memory runs out.
    pub(crate) fn try_column(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        Ok(self.0.push(UniqueBlock::new(bytes, false, None)?))
    }

    #[inline]
    pub(crate) fn finish(self) -> Owners {
        Owners::of_run(self.0.finish())
    }
}
