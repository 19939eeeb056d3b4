//! The ranks that run a program, and how they stay in step.

use super::threads::{AnotherRankFailed, Mailboxes, Thread};
use super::transport::Transport;
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;
use std::{env, thread};

/// The ranks that run a program together, as one of them sees it. A clone is the same team.
///
/// It cannot be sent to another thread, and neither can a [`Sharded`](super::Sharded).
#[derive(Clone)]
pub struct Team {
    pub(super) transport: Rc<dyn Transport>,
    rank: usize,
    size: usize,
    /// Whether dropping the last clone is the team's end, since no closure marks that.
    #[cfg(feature = "mpi")]
    ends_on_drop: bool,
}

impl Team {
    /// Runs `program` on this process's rank. With the feature `mpi` it starts and ends MPI, so a
    /// process can call it only once. Otherwise the team has one rank.
    ///
    /// The end is collective. A rank that panics, or leaves while others go on, ends the whole job.
    ///
    /// # Errors
    ///
    /// What `program` gives on this rank.
    ///
    /// # Panics
    ///
    /// If a launcher started more processes than the team has: the feature is off, or the program was
    /// built for another MPI.
    ///
    /// ```standalone_crate
    /// use tensor::{prelude::*, sharded::{Sharded, Team}};
    ///
    /// Team::run(|team| {
    ///     assert_eq!(Sharded::<i32, Shape![100], 0>::full(team, 1).sum(), 100);
    ///     Ok::<(), ShapeError>(())
    /// })?;
    /// # Ok::<(), ShapeError>(())
    /// ```
    #[track_caller]
    pub fn run<E: Debug>(program: impl FnOnce(&Team) -> Result<(), E> + Send) -> Result<(), E> {
        let to_the_end = |team: Self| {
            check_launcher(team.size);
            let result = program(&team);
            team.end(result.as_ref().err().map(|error| error as _));
            result
        };
        #[cfg(feature = "mpi")]
        {
            use mpi::traits::Communicator;
            let Some((universe, _)) = mpi::initialize_with_threading(mpi::Threading::Funneled)
            else {
                panic!(
                    "MPI starts only once in a process: call `Team::run` once, or use `Team::on`"
                )
            };
            let result = catch_unwind(AssertUnwindSafe(|| {
                to_the_end(Self::new(super::mpi::Mpi::new(&universe.world())))
            }));
            result.unwrap_or_else(|_| universe.world().abort(super::mpi::FAILURE))
        }
        #[cfg(not(feature = "mpi"))]
        to_the_end(Self::new(Thread::new(0, Mailboxes::new(1))))
    }

    /// Runs `program` on a team of `size` threads, and gives each rank's result. It needs no MPI, so
    /// it is the way to test sharded code.
    ///
    /// # Panics
    ///
    /// If `size` is zero, or with the panic of the first rank that has one.
    ///
    /// ```
    /// let ranks = tensor::sharded::Team::threads(3, |team| (team.rank(), team.size()));
    /// assert_eq!(ranks, [(0, 3), (1, 3), (2, 3)]);
    /// ```
    #[track_caller]
    pub fn threads<R: Send>(size: usize, program: impl Fn(&Team) -> R + Sync) -> Vec<R> {
        assert!(size > 0, "a team needs at least one rank");
        let mailboxes = Mailboxes::new(size);
        let rank = |rank| {
            let result = catch_unwind(AssertUnwindSafe(|| {
                let team = Self::new(Thread::new(rank, mailboxes.clone()));
                (program(&team), team.end(None)).0
            }));
            result.inspect_err(|_| mailboxes.fail())
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let start = |number| {
                let thread = thread::Builder::new().name(format!("rank {number}"));
                let started = thread.spawn_scoped(scope, move || rank(number));
                started
                    .inspect_err(|_| mailboxes.fail())
                    .expect("cannot start a thread for each rank")
            };
            let threads: Vec<_> = (0..size).map(start).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(Err))
                .collect()
        });
        let is_cause = |result: &thread::Result<R>| {
            result
                .as_ref()
                .is_err_and(|panic| !panic.is::<AnotherRankFailed>())
        };
        if let Some(cause) = results.iter().position(is_cause) {
            results.swap(0, cause);
        }
        results
            .into_iter()
            .map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    }

    /// The ranks of `communicator`, for a program that uses MPI itself. It is collective, and so is
    /// dropping the team with the last of its tensors. If a panic drops it, the job ends.
    ///
    /// ```standalone_crate
    /// let universe = mpi::initialize().unwrap();
    /// assert_eq!(tensor::sharded::Team::on(&universe.world()).rank(), 0);
    /// ```
    #[cfg(feature = "mpi")]
    pub fn on(communicator: &impl mpi::traits::Communicator) -> Self {
        let mut team = Self::new(super::mpi::Mpi::new(communicator));
        team.ends_on_drop = true;
        team
    }

    fn new(transport: impl Transport + 'static) -> Self {
        Self {
            rank: transport.rank(),
            size: transport.size(),
            transport: Rc::new(transport),
            #[cfg(feature = "mpi")]
            ends_on_drop: false,
        }
    }

    /// This rank's number, from 0. See [`threads`](Self::threads) for an example.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Ends the job if this rank ever waits longer than `limit` for the others, as it would if one of
    /// them looped for ever. By default there is no limit. A thread cannot be stopped, so
    /// [`threads`](Self::threads) prints the panic at once, but returns only when every rank has.
    ///
    /// ```
    /// # use {std::time::Duration, tensor::sharded::Team};
    /// Team::threads(2, |team| {
    ///     team.set_timeout(Duration::from_secs(60));
    ///     assert_eq!(team.all_sum(1), 2);
    /// });
    /// ```
    pub fn set_timeout(&self, limit: Duration) {
        self.transport.set_timeout(limit);
    }

    #[track_caller]
    pub(super) fn check_is(&self, other: &Self) {
        assert!(
            Rc::ptr_eq(&self.transport, &other.transport),
            "the tensors belong to different teams"
        );
    }

    #[track_caller]
    pub(super) fn check_root(&self, root: usize, has_value: Option<bool>) {
        assert!(
            root < self.size,
            "expected a root below {}, found {root}",
            self.size
        );
        if has_value.is_some_and(|has_value| has_value != (self.rank == root)) {
            let (expected, found) = if self.rank == root {
                ("`Some`", "`None`")
            } else {
                ("`None`", "`Some`")
            };
            panic!(
                "rank {root} is the root, so on rank {} expected {expected}, found {found}",
                self.rank
            );
        }
    }

    /// Every collective starts here, so ranks that have parted ways still meet, and all panic. It gives
    /// the greatest `number` of any rank, which saves many collectives a step.
    #[track_caller]
    pub(super) fn agree(&self, call: fmt::Arguments<'_>, number: usize) -> usize {
        self.agree_with_note(&call.to_string(), "", number)
    }

    fn end(&self, error: Option<&dyn Debug>) {
        let note = error.map(|error| format!(", with the error {error:?}"));
        self.agree_with_note("the end of the program", &note.unwrap_or_default(), 0);
    }

    #[track_caller]
    fn agree_with_note(&self, call: &str, note: &str, number: usize) -> usize {
        const LARGEST: u64 = u64::MAX >> 1;
        let mut hasher = DefaultHasher::new();
        call.hash(&mut hasher);
        let hash = hasher.finish() & LARGEST;
        let [greatest, rest, number] =
            self.transport
                .all_max([hash, LARGEST - hash, number as u64]);
        if greatest != LARGEST - rest {
            self.disagree(hash, &format!("{call}{note}"));
        }
        number as usize
    }

    /// Shows the call of rank 0, and that of the first rank which differs from it.
    #[cold]
    #[track_caller]
    fn disagree(&self, hash: u64, call: &str) -> ! {
        const LEN: usize = 1024;
        let mut own = [&hash.to_ne_bytes(), call.as_bytes()].concat();
        own.resize(LEN, 0);
        let mut all = vec![0; LEN * self.size];
        self.transport.all_gather(&own, &mut all);
        let calls: Vec<_> = all.chunks(LEN).map(|bytes| bytes.split_at(8)).collect();
        let other = calls
            .iter()
            .position(|call| call.0 != calls[0].0)
            .unwrap_or(0);
        let text = |rank: usize| {
            String::from_utf8_lossy(calls[rank].1)
                .trim_end_matches('\0')
                .to_owned()
        };
        panic!(
            "the ranks disagree:\n  rank 0 is at {}\n  rank {other} is at {}",
            text(0),
            text(other)
        )
    }
}

#[cfg(feature = "mpi")]
impl Drop for Team {
    fn drop(&mut self) {
        let is_last = Rc::strong_count(&self.transport) == 1;
        if self.ends_on_drop && is_last && !thread::panicking() && !mpi::environment::is_finalized()
        {
            self.end(None);
        }
    }
}

/// Under the wrong launcher, each process would run alone and say nothing.
fn check_launcher(size: usize) {
    let remedy = match cfg!(feature = "mpi") {
        true => "use the `mpirun` of the MPI that the program was built with",
        false => "build it with tensor's feature `mpi`",
    };
    for variable in ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"] {
        if let Some(started) = env::var(variable)
            .ok()
            .and_then(|text| text.parse::<usize>().ok())
        {
            assert!(
                started <= size,
                "the launcher started {started} processes, but the team has {size}: {remedy}"
            );
        }
    }
}

impl Debug for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Team")
            .field("rank", &self.rank)
            .field("size", &self.size)
            .finish()
    }
}
