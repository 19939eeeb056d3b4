//! The brackets and commas of an array, and the shape that they give.

use crate::futhark::leaf::MAX_RANK;

/// Each step either succeeds or changes nothing, so the quick path can leave a fault for the
/// careful one to report.
#[derive(Default)]
pub(super) struct Nesting {
    /// The items so far inside each open bracket.
    counts: Vec<usize>,
    /// The length of each axis, once a row of it has ended.
    sizes: Vec<Option<usize>>,
    /// Known from the first scalar or empty row on.
    rank: Option<usize>,
    after_item: bool,
}

pub(super) enum Fault {
    /// The token cannot come here.
    Syntax,
    TooDeep,
    /// An item has another number of axes than those before it.
    Rank {
        expected: usize,
    },
    Ragged {
        expected: usize,
        found: usize,
    },
}

impl Nesting {
    pub(super) fn depth(&self) -> usize {
        self.counts.len()
    }

    pub(super) fn after_item(&self) -> bool {
        self.after_item
    }

    #[inline(always)]
    pub(super) fn is_complete(&self) -> bool {
        self.after_item && self.counts.is_empty()
    }

    /// The shape of a complete array.
    pub(super) fn sizes(&self) -> Vec<usize> {
        self.sizes.iter().flatten().copied().collect()
    }

    #[inline(always)]
    pub(super) fn open(&mut self) -> Result<(), Fault> {
        match self.depth() {
            _ if self.after_item => Err(Fault::Syntax),
            depth if self.rank == Some(depth) => Err(Fault::Rank { expected: 0 }),
            MAX_RANK => Err(Fault::TooDeep),
            _ => {
                self.counts.push(0);
                Ok(())
            }
        }
    }

    #[inline(always)]
    pub(super) fn close(&mut self) -> Result<(), Fault> {
        let (&found, outer) = self.counts.split_last().ok_or(Fault::Syntax)?;
        let axis = outer.len();
        if self.rank.is_none() {
            self.set_rank(axis + 1);
        }
        match *self.sizes[axis].get_or_insert(found) {
            expected if expected != found => Err(Fault::Ragged { expected, found }),
            _ => {
                self.counts.pop();
                self.count(1);
                Ok(())
            }
        }
    }

    #[inline(always)]
    pub(super) fn comma(&mut self) -> Result<(), Fault> {
        if !self.after_item {
            return Err(Fault::Syntax);
        }
        self.after_item = false;
        Ok(())
    }

    /// An item that is written without brackets: a scalar, a string or `empty(..)`.
    pub(super) fn item(&mut self, sizes: &[usize]) -> Result<(), Fault> {
        let (depth, rank) = (self.depth(), self.depth() + sizes.len());
        match self.rank {
            _ if self.after_item => return Err(Fault::Syntax),
            Some(known) if known != rank => {
                return Err(Fault::Rank {
                    expected: known - depth,
                });
            }
            Some(_) => {}
            None if rank > MAX_RANK => return Err(Fault::TooDeep),
            None => self.set_rank(rank),
        }
        // Either all of these lengths are known or none is, so a fault changes nothing.
        for (known, &found) in self.sizes[depth..].iter_mut().zip(sizes) {
            let expected = *known.get_or_insert(found);
            if expected != found {
                return Err(Fault::Ragged { expected, found });
            }
        }
        self.count(1);
        Ok(())
    }

    /// Whether a scalar that is not the first may come next.
    #[inline(always)]
    pub(super) fn wants_scalar(&self) -> bool {
        !self.after_item && self.rank == Some(self.depth())
    }

    /// Notes that so many items have ended, with commas between them.
    #[inline(always)]
    pub(super) fn count(&mut self, items: usize) {
        if let Some(count) = self.counts.last_mut() {
            *count += items;
        }
        self.after_item = true;
    }

    fn set_rank(&mut self, rank: usize) {
        (self.rank, self.sizes) = (Some(rank), vec![None; rank]);
    }
}
