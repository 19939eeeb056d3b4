//! The few collectives that everything else is made of. MPI has each of them, and so do threads.

use std::time::Duration;

/// MPI counts in an `int`, so longer data goes in pieces of at most this many bytes.
pub(super) const LONGEST_MESSAGE: usize = 1 << 26;

/// The ranks have agreed on each call and its lengths before they get here.
pub(super) trait Transport {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// The greatest of each number over all ranks. They are below `2^63`.
    fn all_max(&self, numbers: [u64; 3]) -> [u64; 3];

    /// Fills `all` with each rank's `own`, which are equally long.
    fn all_gather(&self, own: &[u8], all: &mut [u8]);

    fn broadcast(&self, root: usize, bytes: &mut [u8]);

    /// Each side has one part for each rank, one after another, with these lengths.
    fn all_to_all(&self, sent: (&[u8], &[usize]), received: (&mut [u8], &[usize]));

    /// From now on, a collective that takes longer ends the team.
    fn set_timeout(&self, limit: Duration);
}

pub(super) fn timed_out(rank: usize, limit: Duration) -> String {
    format!("rank {rank} has waited for the other ranks for more than {limit:?}")
}
