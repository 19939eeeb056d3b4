//! Which cells a rank holds, and where. Cells are numbered in the row-major order of the whole tensor.

use crate::shape;
use std::ops::Range;

/// The positions that `rank` holds of an axis. Nothing else decides them.
pub(super) fn block(len: usize, ranks: usize, rank: usize) -> Range<usize> {
    let start = |rank: usize| len / ranks * rank + rank.min(len % ranks);
    start(rank)..start(rank + 1)
}

/// The cells at a range of positions along one axis: in each `period`, `len` from `start` on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Region {
    periods: usize,
    period: usize,
    start: usize,
    len: usize,
    /// Where the first run lies in the rank's own memory, and how far apart the runs lie there.
    place: usize,
    pitch: usize,
}

/// Cells that are adjacent on both sides.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) len: usize,
}

impl Region {
    /// The `positions` of an axis, as a dense tensor of their own.
    pub(super) fn new(sizes: &[usize], axis: usize, positions: Range<usize>) -> Self {
        let len = positions.len();
        Self::within(sizes, axis, positions, (0, len))
    }

    /// The `positions` of an axis, from position `at` on in a tensor where that axis has `len`.
    pub(super) fn within(
        sizes: &[usize],
        axis: usize,
        positions: Range<usize>,
        (at, len): (usize, usize),
    ) -> Self {
        if sizes.contains(&0) || positions.is_empty() {
            return Self::adjacent(0, 0, 0);
        }
        let [periods, _, inner] = shape::around(sizes, axis..axis + 1);
        let (period, start, run) = (
            sizes[axis] * inner,
            positions.start * inner,
            positions.len() * inner,
        );
        match periods {
            1 => Self::adjacent(start, run, at * inner),
            _ if positions.len() == sizes[axis] && len == sizes[axis] => {
                Self::adjacent(0, periods * period, 0)
            }
            _ => Self {
                periods,
                period,
                start,
                len: run,
                place: at * inner,
                pitch: len * inner,
            },
        }
    }

    /// One run. Equal runs get equal fields, whatever shape they come from.
    fn adjacent(start: usize, len: usize, place: usize) -> Self {
        Self {
            periods: usize::from(len > 0),
            period: start + len,
            start,
            len,
            place,
            pitch: len,
        }
    }

    /// The cells of each run, in order.
    pub(super) fn runs(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.periods)
            .map(move |index| index * self.period + self.start)
            .map(move |start| start..start + self.len)
    }

    /// Where each run lies in the rank's own memory.
    pub(super) fn places(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.periods)
            .map(move |index| index * self.pitch + self.place)
            .map(move |start| start..start + self.len)
    }

    /// The first of our cells from `cell` on: its number, its place, and where its run ends.
    fn next_from(self, cell: usize) -> Option<(usize, usize, usize)> {
        let (mut index, mut offset) = (cell.checked_div(self.period)?, cell % self.period);
        if offset >= self.start + self.len {
            (index, offset) = (index + 1, 0);
        }
        let (first, skipped) = (
            index * self.period + self.start,
            offset.saturating_sub(self.start),
        );
        (index < self.periods).then(|| {
            (
                first + skipped,
                self.place + index * self.pitch + skipped,
                first + self.len,
            )
        })
    }

    /// The cells that both have, in order. Each step skips all that the other lacks.
    pub(super) fn common(self, other: Self) -> impl Iterator<Item = Run> + Clone {
        let mut cell = 0;
        std::iter::from_fn(move || {
            loop {
                let (ours, from, our_end) = self.next_from(cell)?;
                let (theirs, to, their_end) = other.next_from(ours)?;
                cell = theirs;
                if theirs < our_end {
                    cell = our_end.min(their_end);
                    return Some(Run {
                        from: from + theirs - ours,
                        to,
                        len: cell - theirs,
                    });
                }
            }
        })
    }
}
