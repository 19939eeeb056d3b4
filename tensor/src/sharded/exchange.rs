//! The one way that cells move between ranks. It knows neither the element nor the shape's type.

use super::regions::{Region, Run};
use super::team::Team;
use super::transport::LONGEST_MESSAGE;
use crate::storage::{Buffer, OutOfMemory};
use std::fmt;

/// Smaller rounds would cost more in latency than they save in memory.
const SMALLEST_ROUND: usize = 1 << 20;
/// A round is this part of a shard. There is a buffer on each side, so they add an eighth of one.
const ROUNDS_FOR_A_SHARD: usize = 16;

/// Who has which cells, and who is to get which.
pub(super) struct Movement<'a> {
    pub(super) call: fmt::Arguments<'a>,
    /// The cells of the whole tensor.
    pub(super) cells: usize,
    pub(super) from: &'a dyn Fn(usize) -> Region,
    pub(super) to: &'a dyn Fn(usize) -> Vec<Region>,
}

/// One column: this rank's cells, those that it is to get, and the bytes in each cell.
pub(super) struct Column<'a> {
    pub(super) source: &'a [u8],
    pub(super) target: Buffer<u8>,
    pub(super) width: usize,
}

pub(super) fn zeroed(bytes: usize) -> Buffer<u8> {
    Buffer::zeroed(bytes).unwrap_or_else(|error: OutOfMemory| {
        panic!(
            "out of memory for {} bytes of a sharded tensor",
            error.bytes
        )
    })
}

/// The runs that go from one rank to another, which both work through in the same order.
struct Stream<'a> {
    runs: Box<dyn Iterator<Item = Run> + 'a>,
    cells: usize,
    /// What is left of a run that the last round cut.
    rest: Option<Run>,
}

impl Stream<'_> {
    fn new(from: Region, to: Vec<Region>) -> Self {
        let runs = to.into_iter().flat_map(move |to| from.common(to));
        Self {
            cells: runs.clone().map(|run| run.len).sum(),
            runs: Box::new(runs),
            rest: None,
        }
    }

    /// The cells of one of so many rounds.
    fn share(&self, round: usize, rounds: usize) -> usize {
        let quota = self.cells.div_ceil(rounds);
        quota.min(self.cells.saturating_sub(round * quota))
    }

    /// Shows `f` the next `count` cells, each run with the number of those before it.
    fn take(&mut self, count: usize, mut f: impl FnMut(Run, usize)) {
        let mut done = 0;
        while done < count {
            let run = self
                .rest
                .take()
                .or_else(|| self.runs.next())
                .expect("the cells were counted");
            let len = run.len.min(count - done);
            self.rest = (len < run.len).then_some(Run {
                from: run.from + len,
                to: run.to + len,
                len: run.len - len,
            });
            f(Run { len, ..run }, done);
            done += len;
        }
    }
}

impl Team {
    /// Fills the targets. It is collective. Cells go in rounds, each one call of `all_to_all`, so that
    /// the buffers stay small. A message has its cells of one column after those of another.
    #[track_caller]
    pub(super) fn exchange(
        &self,
        Movement {
            call,
            cells,
            from,
            to,
        }: Movement<'_>,
        columns: &mut [Column<'_>],
    ) {
        let (me, width) = (
            self.rank(),
            columns.iter().map(|column| column.width).sum::<usize>(),
        );
        if width == 0 {
            self.agree(call, 0);
            return;
        }
        let stream = |sender, receiver| {
            Stream::new(
                from(sender),
                if sender == receiver {
                    Vec::new()
                } else {
                    to(receiver)
                },
            )
        };
        let mut outgoing: Vec<_> = (0..self.size()).map(|peer| stream(me, peer)).collect();
        let mut incoming: Vec<_> = (0..self.size()).map(|peer| stream(peer, me)).collect();

        let bytes = |streams: &[Stream<'_>]| {
            streams
                .iter()
                .map(|stream| stream.cells)
                .sum::<usize>()
                .saturating_mul(width)
        };
        let shard = (cells / self.size()).saturating_mul(width);
        let budget = (shard / ROUNDS_FOR_A_SHARD).clamp(SMALLEST_ROUND, LONGEST_MESSAGE);
        let rounds = self.agree(
            call,
            bytes(&outgoing).max(bytes(&incoming)).div_ceil(budget),
        );

        for run in to(me).into_iter().flat_map(|to| from(me).common(to)) {
            for Column {
                source,
                target,
                width,
            } in &mut *columns
            {
                target[run.to * *width..][..run.len * *width]
                    .copy_from_slice(&source[run.from * *width..][..run.len * *width]);
            }
        }

        let (mut sent, mut received) = (Vec::new(), Vec::new());
        for round in 0..rounds {
            let lengths = |streams: &[Stream<'_>]| {
                Vec::from_iter(
                    streams
                        .iter()
                        .map(|stream| stream.share(round, rounds) * width),
                )
            };
            let (counts, lengths) = (lengths(&outgoing), lengths(&incoming));
            sent.resize(counts.iter().sum(), 0);
            received.resize(lengths.iter().sum(), 0);
            each_piece(&mut outgoing, &counts, columns, |column, run, at| {
                let cells = &column.source[run.from * column.width..][..run.len * column.width];
                sent[at..][..cells.len()].copy_from_slice(cells);
            });
            self.transport
                .all_to_all((&sent, &counts), (&mut received, &lengths));
            each_piece(&mut incoming, &lengths, columns, |column, run, at| {
                let cells = &received[at..][..run.len * column.width];
                column.target[run.to * column.width..][..cells.len()].copy_from_slice(cells);
            });
        }
    }
}

/// Shows `f` each run of each column in one round, with its place in the buffer.
fn each_piece(
    streams: &mut [Stream<'_>],
    lengths: &[usize],
    columns: &mut [Column<'_>],
    mut f: impl FnMut(&mut Column<'_>, Run, usize),
) {
    let (mut message, width) = (0, columns.iter().map(|column| column.width).sum::<usize>());
    for (stream, len) in streams.iter_mut().zip(lengths) {
        let count = len / width;
        stream.take(count, |run, before| {
            let mut start = message;
            for column in &mut *columns {
                f(column, run, start + before * column.width);
                start += count * column.width;
            }
        });
        message += len;
    }
}
