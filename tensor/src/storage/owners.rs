//! The counts that keep a tensor's columns alive.
#![allow(unsafe_code)]

use super::OutOfMemory;
use super::block::{Block, Foreign, MAX_BYTES};
use std::ops::Range;

/// One count on each of `len` blocks: `first`, and those that its links lead to.
struct Run {
    first: Option<Block>,
    len: usize,
}

impl Run {
    /// Each link is read before its block is yielded, so the caller may release the block.
    #[inline]
    fn blocks(&self) -> impl Iterator<Item = Block> {
        let mut at = self.first;
        (0..self.len).map_while(move |_| {
            let block = at?;
            // SAFETY: the run holds a count on its first `len` blocks.
            at = unsafe { block.next() };
            Some(block)
        })
    }

    fn select(&self, range: Range<usize>) -> Self {
        let mut run = Self {
            first: None,
            len: 0,
        };
        for block in self.blocks().take(range.end).skip(range.start) {
            // SAFETY: `self` holds a count.
            unsafe { block.retain() };
            run.first.get_or_insert(block);
            run.len += 1;
        }
        run
    }
}

impl Drop for Run {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the run holds one count on each block, and ends here.
        self.blocks().for_each(|block| unsafe { block.release() });
    }
}

/// One owner for each column, in order.
///
/// A single owner for all columns would keep a whole record alive for the sake of one field.
/// Columns allocated together link to one another, so that listing them needs no allocation.
pub struct Owners(Repr);

enum Repr {
    Linked(Run),
    /// Runs of one block each.
    Gathered(Box<[Run]>),
}

impl Owners {
    /// # Safety
    ///
    /// The caller hands over a count on `block`.
    pub(super) unsafe fn adopt(block: Block) -> Self {
        Self(Repr::Linked(Run {
            first: Some(block),
            len: 1,
        }))
    }

    /// The owner of one column that lives as long as `owner`. It is `exclusive` if nobody outside
    /// this crate can reach the memory, which may then be written.
    pub(crate) fn foreign(owner: impl Send + Sync + 'static, exclusive: bool) -> Self {
        let foreign = Foreign {
            _owner: Box::new(owner),
            exclusive,
        };
        // SAFETY: a new block comes with one count.
        unsafe { Self::adopt(Block::new(0, false, Some(foreign))) }
    }

    fn runs(&self) -> &[Run] {
        match &self.0 {
            Repr::Linked(run) => std::slice::from_ref(run),
            Repr::Gathered(runs) => runs,
        }
    }

    /// More counts on the owners of some columns.
    pub(crate) fn select(&self, columns: Range<usize>) -> Self {
        Self(match &self.0 {
            Repr::Linked(run) => Repr::Linked(run.select(columns)),
            Repr::Gathered(runs) => match &runs[columns.start..columns.end.min(runs.len())] {
                [run] => Repr::Linked(run.select(0..1)),
                runs => Repr::Gathered(runs.iter().map(|run| run.select(0..1)).collect()),
            },
        })
    }

    /// The owners of all the columns of `parts`.
    pub(crate) fn gather(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut singles = Vec::new();
        for part in parts {
            for block in part.runs().iter().flat_map(Run::blocks) {
                // SAFETY: `part` holds a count.
                unsafe { block.retain() };
                singles.push(Run {
                    first: Some(block),
                    len: 1,
                });
            }
        }
        Self(match <[Run; 1]>::try_from(singles) {
            Ok([run]) => Repr::Linked(run),
            Err(singles) => Repr::Gathered(singles.into()),
        })
    }

    /// Whether nothing else can reach any of the columns.
    pub(crate) fn is_unique(&self) -> bool {
        let mut blocks = self.runs().iter().flat_map(Run::blocks);
        // SAFETY: `self` holds a count on each.
        blocks.all(|block| unsafe { block.is_unique() })
    }
}

impl Clone for Owners {
    fn clone(&self) -> Self {
        self.select(0..usize::MAX)
    }
}

/// Allocates the columns of one tensor, and frees them if it is dropped before it finishes.
pub(crate) struct Allocator {
    run: Run,
    last: Option<Block>,
}

impl Allocator {
    /// The most bytes in one column.
    pub(crate) const MAX_BYTES: usize = MAX_BYTES;

    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            run: Run {
                first: None,
                len: 0,
            },
            last: None,
        }
    }

    /// The start of a new column, on a multiple of 64 bytes.
    #[inline]
    pub(crate) fn column(&mut self, bytes: usize, zeroed: bool) -> *mut u8 {
        self.push(Block::new(bytes, zeroed, None))
    }

    /// An uninitialised [`column`](Self::column), unless there is no room for it.
    pub(crate) fn try_column(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        Ok(self.push(Block::try_new(bytes, false, None)?))
    }

    /// Takes over the only count on `block`, which is new.
    #[inline]
    fn push(&mut self, block: Block) -> *mut u8 {
        match self.last.replace(block) {
            // SAFETY: the run holds the only count until `finish`.
            Some(last) => unsafe { last.link(block) },
            None => self.run.first = Some(block),
        }
        self.run.len += 1;
        block.data()
    }

    #[inline]
    pub(crate) fn finish(self) -> Owners {
        Owners(Repr::Linked(self.run))
    }
}
