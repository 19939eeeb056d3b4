//! A team of processes, on MPI's own collectives.

use super::transport::{Transport, timed_out};
use mpi::collective::SystemOperation;
use mpi::datatype::{Partition, PartitionMut};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Root};
use std::cell::OnceCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// What a process exits with when it panics.
pub(super) const FAILURE: i32 = 101;

pub(super) struct Mpi {
    /// A duplicate, so that our messages never meet the program's own. Only `drop` takes it.
    communicator: Option<SimpleCommunicator>,
    watch: OnceCell<Arc<Mutex<Watch>>>,
}

/// What the thread that enforces a time limit sees. A blocking MPI call cannot be interrupted.
struct Watch {
    limit: Duration,
    waiting_since: Option<Instant>,
}

fn lock(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mpi {
    pub(super) fn new(communicator: &impl Communicator) -> Self {
        Self {
            communicator: Some(communicator.duplicate()),
            watch: OnceCell::new(),
        }
    }

    fn communicator(&self) -> &SimpleCommunicator {
        self.communicator.as_ref().expect("the team is alive")
    }

    fn watched(&self, collective: impl FnOnce(&SimpleCommunicator)) {
        assert!(
            !mpi::environment::is_finalized(),
            "a `Team` was used after MPI had ended"
        );
        let mark = |since: fn() -> Option<Instant>| {
            self.watch
                .get()
                .map(|watch| lock(watch).waiting_since = since())
        };
        mark(|| Some(Instant::now()));
        collective(self.communicator());
        mark(|| None);
    }
}

impl Drop for Mpi {
    fn drop(&mut self) {
        if mpi::environment::is_finalized() {
            // Freeing it now would abort.
            std::mem::forget(self.communicator.take());
        } else if thread::panicking() {
            // The other ranks would wait for this one for ever.
            self.communicator().abort(FAILURE);
        }
    }
}

/// The length and the start of each part, as MPI takes them.
fn partition(lengths: &[usize]) -> (Vec<i32>, Vec<i32>) {
    let int = |bytes: usize| i32::try_from(bytes).expect("one round of messages is below 2 GiB");
    let part =
        |end: &mut usize, &len: &usize| Some((int(len), int(std::mem::replace(end, *end + len))));
    lengths.iter().scan(0, part).unzip()
}

impl Transport for Mpi {
    fn rank(&self) -> usize {
        self.communicator().rank() as usize
    }

    fn size(&self) -> usize {
        self.communicator().size() as usize
    }

    fn all_max(&self, numbers: [u64; 3]) -> [u64; 3] {
        // Some libraries compare unsigned numbers as signed.
        let (own, mut greatest) = (numbers.map(|number| number as i64), [0i64; 3]);
        self.watched(|all| {
            all.all_reduce_into(&own[..], &mut greatest[..], SystemOperation::max())
        });
        greatest.map(|number| number as u64)
    }

    fn all_gather(&self, own: &[u8], all: &mut [u8]) {
        self.watched(|team| team.all_gather_into(own, all));
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) {
        self.watched(|all| all.process_at_rank(root as i32).broadcast_into(bytes));
    }

    fn all_to_all(&self, sent: (&[u8], &[usize]), received: (&mut [u8], &[usize])) {
        let ((counts, starts), (lengths, places)) = (partition(sent.1), partition(received.1));
        // An empty `Vec` of bytes has the address 1, which Open MPI takes for `MPI_IN_PLACE`.
        let [nothing, nowhere] = &mut [[0]; 2];
        let sent = if sent.0.is_empty() { nothing } else { sent.0 };
        let received = if received.0.is_empty() {
            nowhere
        } else {
            received.0
        };
        let sent = Partition::new(sent, counts, starts);
        let mut received = PartitionMut::new(received, lengths, places);
        self.watched(|all| all.all_to_all_varcount_into(&sent, &mut received));
    }

    fn set_timeout(&self, limit: Duration) {
        let start = || {
            let watch = Arc::new(Mutex::new(Watch {
                limit,
                waiting_since: None,
            }));
            let (rank, weak) = (self.rank(), Arc::downgrade(&watch));
            thread::spawn(move || {
                while let Some(watch) = weak.upgrade() {
                    let Watch {
                        limit,
                        waiting_since,
                    } = *lock(&watch);
                    if waiting_since.is_some_and(|since| since.elapsed() > limit) {
                        // Only the team's own thread may call MPI. The launcher ends the other ranks.
                        eprintln!("error: {}", timed_out(rank, limit));
                        std::process::abort();
                    }
                    thread::sleep(Duration::from_millis(100));
                }
            });
            watch
        };
        lock(self.watch.get_or_init(start)).limit = limit;
    }
}
